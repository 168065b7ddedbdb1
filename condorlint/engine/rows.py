"""The rows of a table of values, where hosts with the same value from the same line share one."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterator
from functools import lru_cache
from typing import Generic, TypeVar

from condorlint.engine.locating import ShownOrigin
from condorlint.model.hostnames import in_natural_order

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value", bound=Hashable)
Origins = tuple[str, ...]

# Past this many, a macro such as $(FULL_HOSTNAME) says more than each host's own expansion of it.
_MOST_EXPANSIONS = 3


class Rows(Generic[Key, Value]):
    """Rows by a key of the caller's, with one row for a line that is in more than `most_trees` config trees."""

    def __init__(self, most_trees: int = 1) -> None:
        self._most_trees = most_trees
        self._lines: dict[tuple[Key, Value, Origins], list[tuple[Value, Origins, Collection[str]]]] = {}

    def add(
        self, key: Key, hosts: Collection[str], raw: Value, expanded: Value, *origins: ShownOrigin
    ) -> None:
        line = key, raw, tuple(origin.in_any_tree for origin in origins)
        self._lines.setdefault(line, []).append((expanded, tuple(origin.exact for origin in origins), hosts))

    def __iter__(self) -> Iterator[tuple[Key, tuple[str, ...], Value, Origins]]:
        """Each row's key, hosts, value and origins."""
        for (key, raw, in_any_tree), entries in self._lines.items():
            shows_raw = len({expanded for expanded, _, _ in entries}) > _MOST_EXPANSIONS
            by_value: dict[Value, dict[Origins, set[str]]] = {}
            for expanded, origins, hosts in entries:
                value = raw if shows_raw else expanded
                by_value.setdefault(value, {}).setdefault(origins, set()).update(hosts)
            for value, by_origins in by_value.items():
                if len(by_origins) > self._most_trees:
                    by_origins = {in_any_tree: set().union(*by_origins.values())}
                for origins, hosts in by_origins.items():
                    yield key, _in_order(frozenset(hosts)), value, origins


# Most rows of a large pool have the same few sets of hosts.
_in_order = lru_cache(maxsize=64)(in_natural_order)
