"""The snapshot file: gzip over JSON lines, a header and then one line a host."""

from __future__ import annotations

import gzip
import io
import json
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from condorlint.files.atomic import write_atomically
from condorlint.model.errors import InputError
from condorlint.model.gaps import Gap
from condorlint.model.host import Host
from condorlint.model.hostnames import natural_key
from condorlint.model.inventory import Policy
from condorlint.model.pool import Snapshot
from condorlint.storage import format_1
from condorlint.storage.codecs import DECODING_ERRORS, Codecs, Schema
from condorlint.storage.format_1_secrets import redacted_snapshot
from condorlint.storage.limits import MAX_LINE_BYTES, SizeLimits
from condorlint.version import __version__

FORMAT = 2

_KIND = "condorlint-snapshot"
_GZIP_MAGIC = b"\x1f\x8b"


def is_snapshot(path: Path) -> bool:
    """Whether the file can be read and is meant as a snapshot."""
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return file.read(2) == _GZIP_MAGIC or path.suffix.lower() in (".gz", ".snapshot")
    except OSError:
        return False


def write_snapshot(path: Path, snapshot: Snapshot) -> None:
    write_atomically(path, encode_snapshot(snapshot))


def encode_snapshot(snapshot: Snapshot) -> bytes:
    buffer = io.BytesIO()
    with gzip.GzipFile(fileobj=buffer, mode="wb", compresslevel=6, mtime=0) as file:
        for line in _lines_of(snapshot):
            file.write(json.dumps(line, separators=(",", ":")).encode("ascii") + b"\n")
    return buffer.getvalue()


def read_snapshot(path: Path) -> Snapshot:
    try:
        with path.open("rb") as packed, gzip.open(packed, "rb") as file:
            if not packed.peek(2).startswith(_GZIP_MAGIC):
                raise InputError(f"{path}: not a condorlint snapshot; `condorlint collect` makes one")
            limits = SizeLimits(path, path.stat().st_size)
            return _snapshot_from(_lines_in(file, limits), limits, path)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{path}: not a whole snapshot; it is cut off or damaged ({error})") from None
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror or error}") from None
    except RecursionError:
        raise InputError(f"{path}: the snapshot is damaged (it is nested too deeply)") from None
    except MemoryError:
        raise InputError(f"{path}: too large for the memory that this process may use") from None
    except DECODING_ERRORS as error:
        raise InputError(f"{path}: the snapshot is damaged ({str(error)[:200]})") from None


def _lines_of(snapshot: Snapshot) -> Iterator[dict[str, Any]]:
    codecs = Codecs()
    yield {
        "kind": _KIND,
        "format": FORMAT,
        "written_by": __version__,
        "hosts": len(snapshot.hosts),
        "policy": codecs.of(Policy).encode(snapshot.policy),
        "omitted": dict(snapshot.omitted),
    }
    for host in snapshot.hosts:
        encoded = codecs.of(Host).encode(host)
        yield {name: table.unwritten for name, table in codecs.tables.items() if table.unwritten} | {
            "host": encoded
        }
        for table in codecs.tables.values():
            table.unwritten = []


def _lines_in(file: gzip.GzipFile, limits: SizeLimits) -> Iterator[Any]:
    while line := file.readline(MAX_LINE_BYTES + 1):
        limits.admit_line(line)
        yield json.loads(line)


def _snapshot_from(lines: Iterator[Any], limits: SizeLimits, path: Path) -> Snapshot:
    header = _header(lines, path)
    limits.admit_count(header["hosts"])
    codecs = Codecs()
    decode_host = codecs.of(Host).decode
    hosts: dict[str, Host] = {}
    for line in lines:
        for name, table in codecs.tables.items():
            table.values.extend(map(table.row.decode, line.get(name, ())))
        if header["format"] == 1:
            gaps = map(format_1.gap_of, line["host"].get("gaps", ()))
            line["host"]["gaps"] = list(map(codecs.of(Gap).encode, gaps))
        host = decode_host(line["host"])
        if header["format"] == 1:
            host = format_1.with_queue_gaps(host)
        if hosts.setdefault(host.name, host) is not host:
            raise ValueError(f"{host.name} is in it twice")
        if len(hosts) > header["hosts"]:
            raise ValueError(f"it should hold {header['hosts']} hosts and holds more")
        limits.admit_host(host)
    if len(hosts) != header["hosts"] or not hosts:
        raise ValueError(f"it should hold {header['hosts']} hosts and holds {len(hosts)}")
    snapshot = Snapshot(
        tuple(hosts[name] for name in sorted(hosts, key=natural_key)),
        codecs.of(Policy).decode(header["policy"]),
        codecs.of(Mapping[str, str]).decode(header["omitted"]),
    )
    return redacted_snapshot(snapshot) if header["format"] == 1 else snapshot


def _header(lines: Iterator[Any], path: Path) -> dict[str, Any]:
    try:
        header = next(lines, None)
    except ValueError:
        header = None
    if not isinstance(header, dict) or header.get("kind") != _KIND:
        raise InputError(f"{path}: not a condorlint snapshot")
    if header["format"] > FORMAT:
        raise InputError(
            f"{path}: a newer condorlint wrote this snapshot (format {header['format']}); upgrade"
        )
    return header


def line_schema() -> Schema:
    """The published JSON Schema, which each line of the unpacked file satisfies."""
    codecs = Codecs()
    header = {
        "kind": {"const": _KIND},
        "format": {"const": FORMAT},
        "written_by": {"type": "string"},
        "hosts": {"type": "integer"},
        "policy": codecs.of(Policy).schema,
        "omitted": codecs.of(Mapping[str, str]).schema,
    }
    rows = {name: {"type": "array", "items": table.row.schema} for name, table in codecs.tables.items()}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "A line of a condorlint snapshot",
        "description": (
            "The first line is the header. Each further line appends rows to the file's shared tables, "
            "then gives one host. An integer in place of a value is a position in the table of that kind."
        ),
        "oneOf": [
            {"type": "object", "required": list(header), "properties": header},
            {"type": "object", "required": ["host"], "properties": rows | {"host": codecs.of(Host).schema}},
        ],
    }
