"""Read a YAML file with its line numbers, then type and check it by a schema."""

# YAML's own typing would turn the version 24.10 into 24.1 and the umask 0022 into 22, so a scalar stays
# text unless the schema asks for a number, a boolean or a date.

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from condorlint.files.schema_check import Keys, conform, load_schema
from condorlint.files.text import decode_text, not_text, read_bytes
from condorlint.model.errors import InputError

MAX_BYTES = 8 * 1024 * 1024
MAX_DEPTH = 40
MAX_VALUES = 1_000_000  # with every alias written out

_MAX_PROBLEMS_SHOWN = 10
# What pasting from a web page leaves in an indent or after a colon.
_ODD_SPACE = re.compile(r"(?:^|(?<=[ :-]))[\u00a0\u2000-\u200b\u202f\u3000]", re.MULTILINE)
_HARMLESS_TAGS = {
    None,
    *(f"tag:yaml.org,2002:{name}" for name in ("str", "int", "bool", "map", "seq", "null")),
}


class _Mapping(dict[str, Any]):
    def __init__(self) -> None:
        self.lines: dict[str, int] = {}


class _Sequence(list[Any]):
    def __init__(self) -> None:
        self.lines: list[int] = []


@dataclass(frozen=True)
class YamlDocument:
    """A YAML file whose `raw` data is unchecked dicts, lists, text and None."""

    name: str
    raw: Any
    # Duplicate keys and tags are reported only by `validated`, since the file may be another program's.
    flaws: tuple[str, ...] = ()

    def validated(self, schema: str) -> Any:
        """Return the data typed by the packaged schema of this name, or raise InputError."""
        if self.flaws:
            raise InputError(self.flaws[0])
        data, problems = conform(self.raw, load_schema(schema))
        if problems:
            problems.sort(key=lambda problem: self.line(*problem.keys))
            lines = [str(self.error(*problem)) for problem in problems[:_MAX_PROBLEMS_SHOWN]]
            if len(problems) > len(lines):
                lines.append(f"and {len(problems) - len(lines):,} more")
            raise InputError("\n".join(lines))
        return data

    def line(self, *keys: str | int) -> int:
        """Return the line of the value at these keys, or of the nearest one above it that exists."""
        line, node = 1, self.raw
        for key in keys:
            try:
                line, node = node.lines[key], node[key]
            except (AttributeError, LookupError, TypeError):
                break
        return line

    def place(self, *keys: str | int) -> str:
        return f"{self.name}:{self.line(*keys)}"

    def error(self, keys: Keys, problem: str) -> InputError:
        """Return an error that reads `file:line: key: problem`."""
        names = [key if key.isprintable() else repr(key) for key in keys if isinstance(key, str)]
        return InputError(": ".join([self.place(*keys), *names[-1:], problem]))


def load_document(path: Path) -> YamlDocument:
    return parse_document(read_bytes(path, MAX_BYTES), str(path))


def parse_document(data: bytes, name: str) -> YamlDocument:
    from ruamel.yaml import YAML
    from ruamel.yaml.error import MarkedYAMLError
    from ruamel.yaml.reader import ReaderError

    try:
        builder = _Builder(YAML(typ="base", pure=True).parse(data), name)
        return YamlDocument(name, builder.only_document(), tuple(builder.flaws))
    except MarkedYAMLError as error:
        raise InputError(_syntax_error(error, decode_text(data, name), name)) from None
    except ReaderError as error:
        if error.encoding != "unicode":
            raise not_text(name, data[: error.position], error.encoding) from None
        line = decode_text(data, name).count("\n", 0, error.position) + 1
        problem = f"the control character U+{error.character:04X} is not allowed; save the file as UTF-8 text"
        raise InputError(f"{name}:{line}: {problem}") from None
    except (AssertionError, OverflowError, ValueError):
        # ruamel.yaml lets these out for an unknown %YAML version and for an escape beyond Unicode.
        raise InputError(f"{name}: not valid YAML: a bad %YAML directive or \\U escape") from None


def _syntax_error(error: Any, text: str, name: str) -> str:
    """Return the error's place and advice, without quoting the line, which may hold a secret."""
    index = (error.problem_mark or error.context_mark).line
    source = "".join(text.split("\n")[index : index + 1])
    problem = f"not valid YAML: {error.problem}"
    if error.context_mark and error.context_mark.line != index:
        problem += f" ({error.context} from line {error.context_mark.line + 1})"
    if "\t" in source:
        problem = "a tab; YAML takes only spaces here"
    elif odd := _ODD_SPACE.search(text):
        line = text.count("\n", 0, odd.start()) + 1
        problem += f"; line {line} has a no-break or wide space (U+{ord(odd.group()):04X}) for a plain one"
    elif "escape" in problem:
        problem += "; put a value with backslashes in single quotes"
    elif re.search(r"\w\[", source):
        problem += "; inside {...} or [...], put a value with brackets in quotes"
    elif "alias" in str(error.context):
        problem += "; put a value that starts with * in quotes"
    return f"{name}:{index + 1}: {problem}"


class _Builder:
    """Builds the data from the parser's events, so that the limits act before anything large exists."""

    def __init__(self, events: Iterator[Any], name: str) -> None:
        self._events = events
        self._name = name
        self._anchors: dict[str, Any] = {}
        self._values = 0
        self.flaws: list[str] = []

    def only_document(self) -> Any:
        value = None
        for event in self._events:
            if type(event).__name__ == "DocumentStartEvent":
                found = self._value(next(self._events), 0)
                if found is not None and value is not None:
                    raise InputError(self._at(event, "a second YAML document; the file must hold one"))
                value = value if found is None else found
        return value

    def _at(self, event: Any, problem: str) -> str:
        return f"{self._name}:{event.start_mark.line + 1}: {problem}"

    def _value(self, event: Any, depth: int) -> Any:
        kind = type(event).__name__
        if kind == "AliasEvent":
            if event.anchor not in self._anchors:
                problem = (
                    "an alias with no complete anchor before it; put a value that starts with * in quotes"
                )
                raise InputError(self._at(event, problem))
            self._count(event, self._anchors[event.anchor], depth)
            return self._anchors[event.anchor]
        self._count(event, None, depth)
        if event.tag not in _HARMLESS_TAGS:
            self.flaws.append(self._at(event, "a YAML tag; put a value that starts with ! in quotes"))
        if kind == "ScalarEvent":
            value = event.value if event.value or event.style else None
        else:
            value = self._sequence(depth + 1) if kind == "SequenceStartEvent" else self._mapping(depth + 1)
        if event.anchor:
            self._anchors[event.anchor] = value
        return value

    def _count(self, event: Any, value: Any, depth: int) -> None:
        """Hold a value, and all that is inside it, against the limits."""
        self._values += 1
        if depth > MAX_DEPTH:
            raise InputError(self._at(event, f"nested deeper than the limit of {MAX_DEPTH} levels"))
        if self._values > MAX_VALUES:
            problem = f"more than the limit of {MAX_VALUES:,} values, counting what aliases stand for"
            raise InputError(self._at(event, problem))
        if isinstance(value, dict | list):
            for inner in value.values() if isinstance(value, dict) else value:
                self._count(event, inner, depth + 1)

    def _sequence(self, depth: int) -> _Sequence:
        items = _Sequence()
        while type(event := next(self._events)).__name__ != "SequenceEndEvent":
            items.append(self._value(event, depth))
            items.lines.append(event.start_mark.line + 1)
        return items

    def _mapping(self, depth: int) -> _Mapping:
        mapping = _Mapping()
        own: set[str] = set()
        while type(event := next(self._events)).__name__ != "MappingEndEvent":
            key = self._value(event, depth)
            self._values -= 1  # A key is no value.
            if not isinstance(key, str):
                problem = "a key must be text; put one that starts with a bracket or a brace in quotes"
                raise InputError(self._at(event, problem))
            value = self._value(next(self._events), depth)
            if key == "<<" and not getattr(event, "style", None):
                self._merge(event, value, mapping)
                continue
            if key in own:
                self.flaws.append(
                    self._at(event, f"{key}: duplicate; the first is on line {mapping.lines[key]}")
                )
            own.add(key)
            mapping[key], mapping.lines[key] = value, event.start_mark.line + 1
        return mapping

    def _merge(self, event: Any, value: Any, mapping: _Mapping) -> None:
        for source in value if isinstance(value, list) else [value]:
            if not isinstance(source, _Mapping):
                raise InputError(self._at(event, "<<: only mappings can be merged"))
            for key in source:
                if key not in mapping:
                    mapping[key], mapping.lines[key] = source[key], source.lines[key]
