"""Reads each file in `rules/` when it is first needed."""

from __future__ import annotations

import fnmatch
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from condorlint.files.packaged import rules_folder
from condorlint.files.yaml_document import parse_document
from condorlint.model.errors import InputError
from condorlint.model.report import Severity
from condorlint.model.rule import FAMILIES, Example, Rule
from condorlint.model.spelling import did_you_mean

_EXAMPLES = "\nexamples:"


@cache
def rule_ids() -> tuple[str, ...]:
    ids = tuple(sorted(path.stem for path in rules_folder().glob("*.yml")))
    if not ids:
        raise RuntimeError(f"no rules in {rules_folder()}: the installation is broken")
    return ids


@cache
def rule(rule_id: str) -> Rule:
    data = _load(rule_id, _text(rule_id).partition(_EXAMPLES)[0])
    return Rule(
        rule_id,
        data["family"],
        Severity.named(data["severity"]),
        evidence=tuple(data["evidence"]),
        **{key: data[key].strip() for key in ("summary", "why", "fix", "versions")},
    )


def all_rules() -> list[Rule]:
    """All rules, by family and then by id."""
    return sorted(map(rule, rule_ids()), key=lambda each: list(FAMILIES).index(each.family))


def examples(rule_id: str) -> list[Example]:
    return [
        Example(
            entry["title"],
            "fires" in entry,
            (
                *((name, _described(host)) for name, host in entry["hosts"].items()),
                *(("inventory", "\n".join(_outline(entry[key]))) for key in ("inventory",) if key in entry),
            ),
        )
        for entry in _load(rule_id, _text(rule_id))["examples"]
    ]


def matching(patterns: Iterable[str]) -> frozenset[str]:
    """Rule ids for ids, globs and family names, also separated by commas."""
    found: set[str] = set()
    for pattern in filter(None, (word.strip().lower() for text in patterns for word in text.split(","))):
        if pattern in FAMILIES:
            found.update(each for each in rule_ids() if rule(each).family == pattern)
        else:
            found.update(fnmatch.filter(rule_ids(), pattern) or [_known(pattern)])
    return frozenset(found)


def _known(rule_id: str) -> str:
    if rule_id not in rule_ids():
        hint = did_you_mean(rule_id, (*rule_ids(), *FAMILIES)) or "; `condorlint rules` lists them"
        raise InputError(f"there is no rule {rule_id!r}{hint}")
    return rule_id


def _text(rule_id: str) -> str:
    return (rules_folder() / f"{_known(rule_id)}.yml").read_text(encoding="utf-8")


def _load(rule_id: str, text: str) -> Any:
    return parse_document(text.encode(), f"rules/{rule_id}.yml").raw


def _described(host: Any) -> str:
    """A host's config text, and the rest of its set-up as comments."""
    if not isinstance(host, dict):
        return str(host or "").rstrip()
    rest = {key: value for key, value in host.items() if key not in ("config", "files")}
    files = (f"# in {name}:\n{text or ''}".rstrip() for name, text in host.get("files", {}).items())
    return "\n".join(
        (*(f"# {line}" for line in _outline(rest)), host.get("config", "").rstrip(), *files)
    ).strip("\n")


def _outline(data: dict[str, Any]) -> Iterator[str]:
    return (f"{key}: {_inline(value)}" for key, value in data.items())


def _inline(data: Any) -> str:
    if isinstance(data, dict):
        return "{" + ", ".join(_outline(data)) + "}"
    if isinstance(data, list):
        return "[" + ", ".join(map(_inline, data)) + "]"
    return "null" if data is None else " ".join(str(data).split())
