"""Give text the types that a JSON Schema asks for, and say in plain words where it does not fit."""

# A schema may have `errorMessage`, which editors know too, beside a `pattern`, `not` or `const`.

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from datetime import date, datetime
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

from condorlint.files.packaged import schema_file
from condorlint.model.spelling import did_you_mean

if TYPE_CHECKING:
    from jsonschema import ValidationError

Keys = tuple[str | int, ...]
Schema = dict[str, Any]

_BOOLEANS = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(
    ("false", "no", "off", "0"), False
)
_INTEGER = re.compile(r"[-+]?[0-9]{1,18}")
_DECIMAL = re.compile(r"[-+]?[0-9]{1,18}\.[0-9]{1,18}")
_OTHER_SCHEMA = re.compile(r"(\w+)\.schema\.json#/properties/(\w+)")
_TYPE_NAMES = {
    "object": "a mapping (key: value)",
    "array": "a list",
    "string": "text",
    "integer": "a whole number",
    "number": "a number",
    "boolean": "true or false",
}


class Problem(NamedTuple):
    keys: Keys
    text: str


@cache
def load_schema(name: str) -> Schema:
    """Return the packaged schema with its references written out, which makes validation faster."""
    root = json.loads(schema_file(name).read_text(encoding="utf-8"))

    def written_out(node: Any, within: tuple[str, ...]) -> Any:
        if isinstance(node, list):
            return [written_out(item, within) for item in node]
        if not isinstance(node, dict):
            return node
        reference = node.get("$ref", "")
        beside = {key: value for key, value in node.items() if key != "$ref"}
        if other := _OTHER_SCHEMA.fullmatch(reference):
            return load_schema(other[1])["properties"][other[2]] | beside
        if reference.startswith("#/$defs/") and reference not in within:
            return written_out(
                root["$defs"][reference.removeprefix("#/$defs/")] | beside, (*within, reference)
            )
        return {key: written_out(value, within) for key, value in node.items()}

    return dict(written_out(root, ()))


def conform(raw: Any, schema: Schema) -> tuple[Any, list[Problem]]:
    """Return a typed copy of `raw`, whose scalars are text, and all that is wrong with it."""
    from jsonschema import Draft202012Validator

    dates: list[tuple[Any, Keys]] = []
    top = [raw]
    _give_types(top, 0, schema, (), dates)
    errors = Draft202012Validator(schema).iter_errors(top[0])
    problems = list(dict.fromkeys(problem for error in errors for problem in _explain(error)))
    # JSON Schema knows dates only as text, so they are made last.
    for parent, keys in dates:
        day = _date(parent[keys[-1]])
        if day is None:
            problems.append(Problem(keys, f"{parent[keys[-1]]!r} is not a date such as 2027-06-30"))
        parent[keys[-1]] = day
    return top[0], problems


def _give_types(parent: Any, key: str | int, schema: Any, keys: Keys, dates: list[tuple[Any, Keys]]) -> None:
    value = parent[key]
    schema = _branch_for(value, schema)
    if isinstance(value, dict):
        parent[key] = mapping = dict(value)
        for name in mapping:
            _give_types(mapping, name, _property(schema, name), (*keys, name), dates)
    elif isinstance(value, list):
        parent[key] = items = list(value)
        for index in range(len(items)):
            _give_types(items, index, schema.get("items"), (*keys, index), dates)
    elif isinstance(value, str):
        parent[key] = _typed(value, schema)
        if schema.get("format") == "date":
            dates.append((parent, keys))


def _types(schema: Schema) -> list[str]:
    types = schema.get("type", [])
    return [types] if isinstance(types, str) else types


def _branch_for(value: Any, schema: Any) -> Schema:
    if not isinstance(schema, dict):
        return {}
    shape = {"object"} if isinstance(value, dict) else {"array"}
    if isinstance(value, str):
        shape = {"string", "integer", "number", "boolean"}
    for branch in schema.get("anyOf") or schema.get("oneOf") or ():
        if shape.intersection(_types(branch)):
            return dict(schema | branch)
    return schema


def _property(schema: Schema, name: str) -> Any:
    if name in schema.get("properties", ()):
        return schema["properties"][name]
    for pattern, found in schema.get("patternProperties", {}).items():
        if re.search(pattern, name):
            return found
    return schema.get("additionalProperties")


def _typed(text: str, schema: Schema) -> Any:
    types, word = _types(schema), text.strip().lower()
    for choice in [schema["const"]] if "const" in schema else schema.get("enum", ()):
        if str(choice).lower() == word:
            return choice
    if "string" in types:
        return text
    if "null" in types and word in ("~", "null"):
        return None
    if ("integer" in types or "number" in types) and _INTEGER.fullmatch(word):
        return int(word)
    if "number" in types and _DECIMAL.fullmatch(word):
        return float(word)
    return _BOOLEANS.get(word, text) if "boolean" in types else text


def _date(text: str) -> date | None:
    try:
        return datetime.strptime(text.strip(), "%Y-%m-%d").date()
    except ValueError:
        return None


def _explain(error: ValidationError) -> Iterator[Problem]:
    keys = tuple(error.absolute_path)
    schema: Any = error.schema
    value: Any = error.instance
    if error.validator == "additionalProperties":
        known = [
            key for key, rule in schema.get("properties", {}).items() if rule is True or "not" not in rule
        ]
        for key in value:
            if _property(schema, key) is False:
                hint = did_you_mean(key, known) or f"; the keys here are {', '.join(known)}"
                if re.search(r":\S", key):
                    key, hint = key.partition(":")[0], "; a colon needs a space after it"
                yield Problem((*keys, key), f"unknown key{hint}")
    elif error.validator == "required":
        yield from (Problem(keys, f"{key!r} is missing") for key in schema["required"] if key not in value)
    elif error.context:
        # Of several alternatives, speak of the one that has the value's shape.
        misfits = {
            inner.schema_path[0] for inner in error.context if inner.validator == "type" and not inner.path
        }
        fitting = [inner for inner in error.context if inner.schema_path[0] not in misfits]
        for inner in fitting[:1] or error.context[:1]:
            yield from _explain(inner)
    else:
        yield Problem(keys, _complaint(error, schema, value))


def _complaint(error: ValidationError, schema: Schema, value: Any) -> str:
    """Return the error in words, quoting only a failed choice, since other values may be passwords."""
    rule, bound = error.validator, error.validator_value
    if value is None and rule != "not":
        return "has no value"
    if rule == "type":
        types = _types(schema)
        # Numbers and booleans beside text are listed for editors; here they stay text.
        kinds = [kind for kind in types if "string" not in types or kind in ("string", "array", "object")]
        return "must be " + " or ".join(_TYPE_NAMES[kind] for kind in kinds if kind != "null")
    if "errorMessage" in schema:
        return str(schema["errorMessage"])
    if rule == "enum":
        choices = [str(choice) for choice in schema["enum"]]
        if not isinstance(value, str):
            return f"must be one of {', '.join(choices)}"
        return f"{value[:80]!r} is not one of {', '.join(choices)}{did_you_mean(value, choices)}"
    if rule in ("minLength", "minItems", "minProperties") and bound == 1:
        return "is empty"
    wording = {"minimum": "be at least", "maximum": "be at most", "pattern": "match", "const": "be"}
    return f"must {wording[str(rule)]} {bound}" if rule in wording else error.message[:200]
