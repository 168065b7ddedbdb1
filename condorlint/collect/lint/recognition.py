"""Which texts in a repository are HTCondor configuration."""

from __future__ import annotations

import os
import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache

from condorlint.collect.lint.embedded import (
    BrokenTemplate,
    Extract,
    as_template,
    embedded_in,
    without_template_suffix,
)
from condorlint.condor.knobs.tables import table
from condorlint.condor.source import Use, parse
from condorlint.condor.source.content import Content, content_of, is_knob, readable
from condorlint.condor.source.macros import PLACEHOLDER
from condorlint.model.spelling import near_words

_OWN_NAME = re.compile(r"condor[-_]config(?!_val)|condor[^/\s]*/config\.d/", re.I)
_CONFIG_NAME = re.compile(
    r"\.(conf|config|cfg|local)\b(?!\.d/)|(^|[/\s])[0-9]+[-_]?[A-Za-z][^./\s]*($|\s)", re.I
)
_DOCUMENT = re.compile(
    r"(\.(md|rst|adoc|tex|html?|ipynb|patch|diff|log|out|json)|/(readme|changelog)[^/]*)$", re.I
)
_ANOTHER_LANGUAGE = re.compile(
    r"(\.(sub|submit|jdl|job|dag|env|ini|toml|ya?ml|service|spec|properties|mk|am|tf|tfvars|ad|ads"
    r"|(ba|c|z)?sh|ps1|bat|py|p[lmp]|rb|go|js|ts|java|c|h|cpp)|(^|/)(makefile|dockerfile)[^/]*)($|[\s'\"])",
    re.I,
)
_FIRST_WORD = re.compile(r"""(?:^|["'}>]|line:)[ \t]*(?:([A-Z][A-Z0-9_.]+)[ \t]*[ =@]|use +\w+ *:)""", re.M)
_INI_SECTION = re.compile(r"^[ \t]*\[[\w .:-]+\][ \t\r]*$", re.M)
_WORD_END = re.compile(r"(?<![A-Z]).|.(?![A-Z])")
_SHORTEST_MISSPELT = 10
_TEMPLATE_CATEGORIES = ("ROLE", "FEATURE", "POLICY", "SECURITY")


@dataclass(frozen=True)
class Recognised:
    """The configuration in a file."""

    is_config_file: bool = False
    # The parts that are judged alone: what a script or YAML file holds, and a template's one-line branches.
    parts: tuple[Extract, ...] = ()


def recognise(path: str, text: str) -> Recognised:
    """Return the configuration in a file, or raise BrokenTemplate if it may hold some and cannot be read."""
    where = os.path.abspath(path).replace(os.sep, "/")
    name = without_template_suffix(where)
    near_htcondor = "condor" in name.lower() or "condor" in text.lower()
    is_hinted = near_htcondor and is_named_like_config(name)
    if _DOCUMENT.search(name) or not (is_hinted or _mentions_a_knob(readable(text))):
        return Recognised()
    try:
        return _configuration_in(path, text, name, near_htcondor)
    except BrokenTemplate:
        if near_htcondor:
            raise
        return Recognised()


def _configuration_in(path: str, text: str, name: str, near_htcondor: bool) -> Recognised:
    template = as_template(path, text)
    branches = template[1:]
    label = "/".join(name.split("/")[-3:]) if "/config.d/" in name else os.path.basename(name)
    is_config_file = _is_htcondors(template[0].text if template else readable(text), label, near_htcondor)
    candidates = branches if is_config_file else [*embedded_in(path, text), *branches]
    parts = (each for each in candidates if _is_htcondors(each.text, each.label, near_htcondor))
    return Recognised(is_config_file, tuple(parts))


def is_named_like_config(path: str) -> bool:
    return bool(_OWN_NAME.search(path) or _CONFIG_NAME.search(os.path.basename(path)))


def _mentions_a_knob(text: str) -> bool:
    """Whether a line starts with a knob, which spares most files of a repository from being parsed."""
    words = set(_FIRST_WORD.findall(text))
    return any(not word or is_knob(word) for word in words) or _are_misspelt_knobs(words)


def _are_misspelt_knobs(names: Collection[str]) -> bool:
    return bool(names) and all(map(_is_misspelt_knob, names))


@lru_cache(maxsize=4096)
def _is_misspelt_knob(name: str) -> bool:
    """Whether a long name is a knob's with one slip inside a word, unlike another program's MAIL_DOMAIN."""
    if len(name) < _SHORTEST_MISSPELT or "_" not in name:
        return False
    ends = _WORD_END.findall(name)
    near = near_words(name, table("generated/knobs").keys, 1)
    return any(_WORD_END.findall(meant) == ends for meant in near)


def _is_htcondors(text: str, label: str, near_htcondor: bool) -> bool:
    """Whether the text has enough knobs: none under an HTCondor name, some under a config name, else most."""
    content = content_of(text.lstrip())
    if not content.is_configuration or _ANOTHER_LANGUAGE.search(label):
        return False
    document = parse(text + "\n")
    settings = [each for each in document.assignments if not each.junk and each.name != PLACEHOLDER]
    faults = len(document.errors) + sum(bool(each.junk) for each in document.assignments)
    uses = sum(
        isinstance(each, Use) and each.category.upper() in _TEMPLATE_CATEGORIES
        for each in document.statements
    )
    knobs = [each for each in settings if is_knob(each.name)]
    if content is Content.MACROS and _are_misspelt_knobs([each.name for each in settings]):
        content, knobs = Content.CONFIGURATION, settings
    # Other programs have LOG and MEMORY too.
    proofs = uses + len({each.name for each in knobs if "_" in each.name and each.operator != ":"})
    is_mostly_knobs = 2 * (len(knobs) + uses) >= len(settings)
    if _INI_SECTION.search(text) and not (proofs > 2 or (proofs and is_mostly_knobs)):
        return False
    if _OWN_NAME.search(label):
        return content is Content.CONFIGURATION or bool(document.statements)
    # An environment file has NAME=value throughout, and often knobs' names for a container to read.
    is_like_environment = not uses and all(
        each.position()[1] == each.column + len(each.name) + 1 for each in settings
    )
    if _CONFIG_NAME.search(label) or label.split("/")[-2:-1] == ["config.d"]:
        if content is Content.MACROS:
            return near_htcondor and not is_like_environment and all(each.name.isupper() for each in settings)
        return is_mostly_knobs or proofs > 2 or (near_htcondor and not is_like_environment)
    if content is Content.MACROS or 2 * faults > len(settings) + uses + 1:
        return False
    if is_like_environment:
        return near_htcondor and proofs > 1 and is_mostly_knobs and not re.search(r"=[\"']|\$[{\w]", text)
    return proofs > 2 or ((is_mostly_knobs or not faults) and proofs + near_htcondor > 1)
