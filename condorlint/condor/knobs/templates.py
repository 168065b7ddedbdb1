"""The templates of `use CATEGORY : Name`."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache

from condorlint.condor.knobs.series import Lifetime, lifetime
from condorlint.condor.knobs.tables import table
from condorlint.model.host import Version
from condorlint.model.spelling import near_words


@dataclass(frozen=True)
class Template:
    """A `use` template, with the upper-case knobs that it and the templates it uses touch in any release."""

    category: str
    name: str
    sets: frozenset[str]
    refers_to: frozenset[str]
    daemons: tuple[str, ...]  # added to DAEMON_LIST
    replaces_daemons: bool  # in the place of what the list held
    lifetime: Lifetime

    def exists_in(self, version: Version | None) -> bool:
        return self.lifetime.includes(version)


def template(category: str, name: str) -> Template | None:
    row = table("generated/templates").row(f"{category}:{name}".upper())
    key, first, last, daemons, sets, refers_to = row
    if not key:
        return None
    category, name = key.split(":")
    return Template(
        category,
        name,
        frozenset(sets.split()),
        frozenset(refers_to.split()),
        tuple(daemons.lstrip("=").split()),
        daemons.startswith("="),
        lifetime(first, last),
    )


@cache
def all_templates() -> tuple[Template, ...]:
    return tuple(filter(None, (template(*key.split(":")) for key in table("generated/templates").keys)))


@cache
def _names() -> frozenset[str]:
    return frozenset(name for each in all_templates() for name in each.sets | each.refers_to)


def is_template_name(name: str) -> bool:
    """Whether some template sets or refers to this macro."""
    return name.upper() in _names()


def suggest_template(category: str, name: str) -> Template | None:
    """The template of this name in another category, or one that is spelt nearly so."""
    if template(category, name):
        return None
    by_key = {f"{each.category}:{each.name}".upper(): each for each in all_templates()}
    key = f"{category}:{name}".upper()
    moved = [other for other, each in by_key.items() if each.name.upper() == name.upper()]
    found = moved or near_words(key, by_key, 1) or near_words(key, by_key, 2)
    return by_key[found[0]] if found else None
