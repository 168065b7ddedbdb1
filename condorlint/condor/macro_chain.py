"""Follows `$(...)` from a knob to the macros that give it its value."""

from __future__ import annotations

from collections.abc import Container, Iterator
from contextlib import suppress
from functools import lru_cache
from math import inf

from condorlint.condor.knobs import knob
from condorlint.condor.source.expansion import CharacterBudget, Lookup, Unknown, expand, substitute
from condorlint.condor.source.limits import MAX_CHARACTERS, MAX_EXPANSION_DEPTH
from condorlint.condor.source.macros import Reference, referenced_names, scan
from condorlint.model.settings import Config, Setting


def macros_in(raw: str, expanded: Lookup) -> tuple[str, ...]:
    """The upper-case names that a raw value looks up, with computed ones such as `$(POLICY_$(HOSTNAME))`."""
    if not _has_computed_name(raw):
        return referenced_names(raw)
    names = list(referenced_names(raw))

    def value_of(reference: Reference) -> str | None:
        if reference.kind not in ("macro", "function"):
            return None
        names.extend(reference.names)
        return expand(f"${reference.function}({reference.body})", expanded)

    with suppress(Unknown):
        substitute(raw, value_of, CharacterBudget(MAX_CHARACTERS))
    return tuple(dict.fromkeys(names))


@lru_cache(maxsize=16384)
def _has_computed_name(raw: str) -> bool:
    return any(reference.kind == "computed" for reference in scan(raw))


def macros_of(view: Config, setting: Setting) -> tuple[str, ...]:
    """The upper-case names of the macros that the setting itself looks up in this view."""
    return macros_in(setting.raw, lambda name: view[name].expanded)


def macro_chain(view: Config, setting: Setting, text: str) -> list[Setting]:
    """The settings from this one to the configured macro in which `text` was written."""
    chain = [setting]
    wanted = text.lower()
    while "$" in chain[-1].raw and not (wanted and wanted in chain[-1].raw.lower()):
        inner = (view[name] for name in macros_of(view, chain[-1]))
        holders = (each for each in inner if each not in chain and wanted in (each.expanded or "").lower())
        holder = next(holders, None)
        if holder is None:
            break
        chain.append(holder)
    while len(chain) > 1 and not chain[-1].is_configured:
        chain.pop()
    return chain


def site_macros_behind(view: Config, setting: Setting) -> list[Setting]:
    """The site's own macros of which `setting` is a mere copy, as UID_DOMAIN = $(DOMAIN) is."""
    chain = [setting]
    while (raw := chain[-1].raw.strip()).startswith("$(") and raw[2:-1].isidentifier():
        macro = view[raw[2:-1]]
        if (
            not macro.is_site_written
            or macro.expanded != setting.expanded
            or macro in chain
            or knob(macro.name)
        ):
            break
        chain.append(macro)
    return chain[1:]


def with_its_macros(
    view: Config, setting: Setting, without: Container[str] = (), deepest: float = MAX_EXPANSION_DEPTH
) -> Iterator[Setting]:
    """The setting, then each macro that it draws on, set or not, the nearest first."""
    seen = {setting.name.upper()}
    found = [(setting, 0)]
    for each, depth in found:
        yield each
        for name in macros_of(view, each) if depth < deepest else ():
            if name not in seen and name not in without:
                seen.add(name)
                found.append((view[name], depth + 1))


def rests_on_built_in(view: Config, setting: Setting, *prefixes: str) -> bool:
    """Whether the value draws on a built-in macro whose name has such a prefix, like `DETECTED_`."""
    macros = with_its_macros(view, setting, deepest=inf)
    return any(each.name.upper().startswith(prefixes) and not each.is_configured for each in macros)
