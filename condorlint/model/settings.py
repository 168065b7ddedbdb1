"""Knobs, their values and where those come from."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from condorlint.model.errors import UnknownEvidence
from condorlint.model.secrets import is_redacted


def split_list(text: str) -> list[str]:
    """The items of one of HTCondor's lists, which commas and white space separate."""
    return text.replace(",", " ").split()


def plain_name(name: str) -> str:
    """The name in upper case without `SUBSYSTEM.` or `LOCALNAME.`, such as START for Startd.Start."""
    return name.upper().rpartition(".")[2]


class Origin(NamedTuple):
    """A file or command and the *last* line of the assignment, or a `<Name>` such as `<Default>`."""

    source: str
    line: int | None = None
    template: str | None = None

    @property
    def is_file(self) -> bool:
        return not self.source.startswith("<")

    def __str__(self) -> str:
        if not self.is_file:
            return self.source.strip("<>").lower()
        if self.source.endswith("|"):
            return f"output of {self.source[:-1].strip()}"
        place = self.source if self.line is None else f"{self.source}:{self.line}"
        return f"{place} (use {self.template})" if self.template else place


DEFAULT = Origin("<Default>")
DETECTED = Origin("<Detected>")
ENVIRONMENT = Origin("<Environment>")
UNSET = Origin("<Unset>")
# Of a host that is known only by its ads. While it drains, those do not show its own START.
ADVERTISED = Origin("<Advertised>")
DRAINING = Origin("<Hidden by draining>")


class Setting(NamedTuple):
    """One knob, which is false when empty, as in HTCondor."""

    # A tuple, because millions are hashed and compared.

    name: str
    raw: str
    expanded: str | None
    default: str | None
    origin: Origin

    @classmethod
    def unset(cls, name: str) -> Setting:
        return cls(name, "", "", None, UNSET)

    @property
    def value(self) -> str:
        if self.expanded is None:
            raise UnknownEvidence(f"the value of {self.name} could not be expanded")
        return self.expanded.strip()

    @property
    def items(self) -> list[str]:
        return split_list(self.value)

    @property
    def known_items(self) -> list[str]:
        """The items of a list, without those that depend on a macro which could not be expanded."""
        text = self.raw if self.expanded is None else self.expanded
        return [item for item in split_list(text) if "$" not in item]

    @property
    def is_configured(self) -> bool:
        """Whether a file, template, program or the environment set it, rather than HTCondor itself."""
        return self.origin.source not in _BUILT_IN

    @property
    def is_site_written(self) -> bool:
        """Whether someone typed it in a file, rather than a `use` template bringing it in."""
        return self.origin.is_file and self.origin.template is None

    @property
    def is_redacted(self) -> bool:
        return is_redacted(self.raw) or is_redacted(self.expanded or "")

    def __bool__(self) -> bool:
        return bool(self.value)


_BUILT_IN = frozenset(origin.source for origin in (DEFAULT, DETECTED, UNSET))

# Keys are upper case. None hides an entry of the layer below.
Layer = Mapping[str, Setting | None]


@lru_cache(maxsize=16384)
def _look_up(prefixes: tuple[str, ...], knob: str) -> tuple[tuple[str, ...], Setting]:
    return tuple(prefix + knob.upper() for prefix in prefixes), Setting.unset(knob)


class Config:
    """A host's settings as one kind of process sees them."""

    # Three layers keep a large pool small: `defaults` is shared by every host of one version, `own` by all
    # views of one host, and `overrides` holds the few settings that this view sees differently.

    __slots__ = ("_configured", "_prefixes", "defaults", "local_name", "overrides", "own", "subsystem")

    def __init__(
        self,
        defaults: Layer,
        own: Layer,
        overrides: Layer,
        subsystem: str = "TOOL",
        local_name: str | None = None,
    ) -> None:
        self.defaults = defaults
        self.own = own
        self.overrides = overrides
        self.subsystem = subsystem
        self.local_name = local_name
        self._prefixes = (f"{local_name}.", f"{subsystem}.", "") if local_name else (f"{subsystem}.", "")
        self._configured: dict[str, Setting] | None = None

    def __getitem__(self, knob: str) -> Setting:
        """The setting in effect: `LOCALNAME.KNOB`, then `SUBSYSTEM.KNOB`, then `KNOB`; else an unset one."""
        keys, unset = _look_up(self._prefixes, knob)
        overrides, own = self.overrides, self.own
        # This is `exact`, written out because it runs hundreds of times a host.
        for key in keys:
            setting = (
                overrides[key] if key in overrides else own[key] if key in own else self.defaults.get(key)
            )
            if setting is not None:
                return setting
        return unset

    def __contains__(self, knob: str) -> bool:
        return self[knob].origin != UNSET

    def exact(self, key: str) -> Setting | None:
        """The setting of exactly this upper-case name."""
        if key in self.overrides:
            return self.overrides[key]
        if key in self.own:
            return self.own[key]
        return self.defaults.get(key)

    def __iter__(self) -> Iterator[Setting]:
        """All of the thousand and more settings, where `configured` gives only the site's."""
        merged = {**self.defaults, **self.own, **self.overrides}
        return (setting for setting in merged.values() if setting is not None)

    @property
    def configured(self) -> Mapping[str, Setting]:
        """The settings that do not come from HTCondor itself, by upper-case name with any prefix."""
        if self._configured is None:
            merged = {**self.own, **self.overrides}
            self._configured = {
                key: setting
                for key, setting in merged.items()
                if setting is not None and setting.origin.source not in _BUILT_IN
            }
        return self._configured

    def as_seen_by(self, subsystem: str) -> Config:
        return Config(self.defaults, self.own, self.overrides, subsystem)


NO_CONFIG = Config({}, {}, {})
