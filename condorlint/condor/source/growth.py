"""How much work the expansion of a macro is, found without expanding it."""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache

from condorlint.condor.source.macros import scan


def first_to_exceed(raw_by_name: Mapping[str, str], limit: int) -> list[str]:
    """Return the macros that take more than `limit` substitutions, although none that they use does."""
    uses = {name: _uses(raw) for name, raw in raw_by_name.items()}
    counts: dict[str, int] = {}
    found = []
    # Each macro is taken twice: to queue those that it uses, and then to add up their counts.
    pending = [(name, False) for name in reversed(uses)]
    while pending:
        name, is_ready = pending.pop()
        if is_ready:
            inner = [counts.get(used, 0) for used in uses[name]]
            counts[name] = min(len(inner) + sum(inner), limit + 1)
            if counts[name] > limit >= max(inner, default=0):
                found.append(name)
        elif name in uses and name not in counts:
            counts[name] = 0
            pending += [(name, True), *((used, False) for used in uses[name])]
    return found


@lru_cache(maxsize=16384)
def _uses(raw: str) -> tuple[str, ...]:
    """Return the macros that a value names, once for each time that it names them."""
    return tuple(each.name.upper() for each in scan(raw, nested=False) if each.kind == "macro")
