"""The baseline file: JSON that reads well in a code review."""

from __future__ import annotations

import json
from pathlib import Path

from condorlint.files.atomic import usual_mode, write_atomically
from condorlint.files.schema_check import conform, load_schema
from condorlint.files.text import read_bytes
from condorlint.model.baseline import Baseline, KnownFinding
from condorlint.model.errors import InputError
from condorlint.model.report import Severity

FORMAT = 1
MAX_BYTES = 64 * 1024 * 1024
_KIND = "condorlint-baseline"


def read_baseline(path: Path) -> Baseline:
    try:
        data = json.loads(read_bytes(path, MAX_BYTES))
    except json.JSONDecodeError as error:
        raise InputError(f"{path}:{error.lineno}: not a condorlint baseline: {error.msg}") from None
    except UnicodeDecodeError:
        raise InputError(
            f"{path}: not a condorlint baseline: it is compressed, as a snapshot is, or not UTF-8 text"
        ) from None
    except (RecursionError, ValueError):
        data = None
    if not isinstance(data, dict) or data.get("kind") != _KIND:
        raise InputError(f"{path}: not a condorlint baseline; --write-baseline makes one")
    if isinstance(data.get("format"), int) and data["format"] > FORMAT:
        raise InputError(f"{path}: a newer condorlint wrote this baseline (format {data['format']}); upgrade")
    data, problems = conform(data, load_schema("baseline"))
    if problems:
        raise InputError(
            f"{path}: {'.'.join(map(str, problems[0].keys)) or 'the baseline'}: {problems[0].text}"
        )
    return tuple(
        KnownFinding(
            entry["id"].lower(),
            entry["rule"],
            Severity.named(entry["severity"]),
            tuple(entry.get("knobs", ())),
            tuple(host.lower() for host in entry["hosts"]),
            entry.get("values", ""),
        )
        for entry in data["findings"]
    )


def write_baseline(path: Path, baseline: Baseline) -> None:
    entries = [
        {
            "id": each.identity,
            "rule": each.rule,
            "severity": str(each.severity),
            "knobs": each.knobs,
            "hosts": each.hosts,
            **({"values": each.values} if each.values else {}),
        }
        for each in baseline
    ]
    text = json.dumps({"kind": _KIND, "format": FORMAT, "findings": entries}, indent=1) + "\n"
    write_atomically(path, text.encode("ascii"), usual_mode(path))
