"""HTCondor's own table of defaults and templates, param_info.in."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

_REFERENCE = re.compile(r"\$[A-Za-z]*\(([A-Za-z]\w*)[):,]|^\s*(?:el)?if\s+!?\s*defined\s+([A-Za-z]\w*)", re.M)
_ASSIGNMENT = re.compile(r"^\s*(?:\w+\.)?([A-Za-z]\w*)\s*@?=(?![=?!])(.*)", re.M)
_BLOCK = re.compile(r"@=(\w+)\n.*?@\1", re.S)
_USE = re.compile(r"^\s*use\s+(\w+)\s*:\s*(\w+)", re.M | re.I)


@dataclass
class TemplateFacts:
    name: str
    sets: set[str] = field(default_factory=set)
    refers_to: set[str] = field(default_factory=set)
    daemons: list[str] = field(default_factory=list)
    replaces_daemons: bool = False


def sections(text: str) -> dict[str, dict[str, str]]:
    found: dict[str, dict[str, str]] = {}
    keys: dict[str, str] = {}
    lines = iter(text.replace("\\\n", "").split("\n"))
    for line in lines:
        if heading := re.match(r"\s*\[([^\]]+)\]", line):
            keys = found.setdefault(heading[1].strip(), {})
        elif block := re.match(r"\s*(\w+)\s*:\s*(@\w*)\s*$", line):
            body = []
            for inner in lines:
                if inner.strip() == block[2]:
                    break
                if not inner.lstrip().startswith("#"):
                    body.append(inner.strip())
            keys[block[1]] = "\n".join(body).strip()
        elif pair := re.match(r"\s*(\w+)\s*=(.*)", line):
            keys[pair[1]] = pair[2].strip()
    return found


def references(value: str) -> set[str]:
    value = re.sub(r"\$(?:ENV|RANDOM_\w+|\$)\(", "(", value)
    return {(macro or tested).upper() for macro, tested in _REFERENCE.findall(value)}


def templates(table: dict[str, dict[str, str]]) -> dict[str, TemplateFacts]:
    """By `CATEGORY:NAME`, each with the effects of the templates that it uses."""
    names = {name[1:].replace(".", ":", 1).upper(): name for name in table if name.startswith("$")}

    def body(key: str, seen: frozenset[str]) -> str:
        if key not in names or key in seen:
            return ""
        text = table[names[key]].get("default", "")
        return _USE.sub(lambda use: body(f"{use[1]}:{use[2]}".upper(), seen | {key}) + "\n", text)

    found = {}
    for key, name in names.items():
        text = body(key, frozenset())
        facts = found[key] = TemplateFacts(name[1:].replace(".", ":", 1), refers_to=references(text))
        for knob, value in _ASSIGNMENT.findall(_BLOCK.sub("=", text)):
            facts.sets.add(knob.upper())
            if knob.upper() == "DAEMON_LIST":
                if "$(DAEMON_LIST" not in value.upper():
                    facts.daemons, facts.replaces_daemons = [], True
                words = re.split(r"[\s,]+", value.upper())
                facts.daemons += [word for word in words if re.fullmatch(r"\w+", word)]
    return found
