"""Ads and expressions that remember the hosts and settings that they come from."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from condorlint.analysis.equal_hosts import equal_hosts
from condorlint.analysis.rehearsal.verdicts import Cause, Source
from condorlint.analysis.slots import host_layout
from condorlint.condor import classad
from condorlint.condor.classad.nodes import Attribute, Select
from condorlint.condor.knobs import knob
from condorlint.condor.macro_chain import rests_on_built_in
from condorlint.condor.slots import Layout
from condorlint.condor.traced import Span, Traced
from condorlint.condor.values import as_flag, as_number
from condorlint.condor.versions import dotted
from condorlint.model.facts import Daemon
from condorlint.model.host import Basis, Host, Version
from condorlint.model.pool import Pool
from condorlint.model.settings import Config, Setting

# Stands among the names that an expression reads for a call of time().
TIME = "currenttime"


class DaemonConfig(NamedTuple):
    """The configuration of one daemon on some equal hosts."""

    hosts: tuple[Host, ...]
    daemon: str

    @property
    def host(self) -> Host:
        return self.hosts[0]

    @property
    def view(self) -> Config:
        return self.host.seen_by(self.daemon)

    @property
    def version(self) -> Version | None:
        return self.host.version

    @property
    def facts(self) -> Daemon:
        return self.host.daemons[self.daemon]

    @property
    def layout(self) -> Layout:
        return host_layout(self.host, self.daemon)

    def knows(self, setting: Setting) -> bool:
        """Whether the value is the one that the daemon gets."""
        if setting.expanded is None or setting.is_redacted or "$RANDOM_" in setting.raw:
            return False
        # A config tree has the controller's hardware.
        is_live = self.host.basis is Basis.LIVE
        return is_live or not rests_on_built_in(self.view, setting, "DETECTED_", "OPSYS")

    def setting(self, *names: str) -> Setting | None:
        """The first of these knobs that is set, and that the daemon's version has."""
        for name in names:
            setting = self.view[name]
            if setting.raw and setting.expanded != "":
                facts = knob(name)
                if facts is None or facts.exists_in(self.host.version):
                    return setting
        return None

    def items(self, name: str) -> list[str]:
        setting = self.setting(name)
        return [] if setting is None else setting.known_items

    def number(self, setting: Setting | None) -> float | None:
        return as_number(setting) if setting is not None and self.knows(setting) else None

    def flag(self, *names: str, default: bool = False) -> bool | None:
        setting = self.setting(*names)
        if setting is None:
            return default
        return as_flag(setting) if self.knows(setting) else None

    def policy(self, *names: str) -> Written | None:
        """The expression of the first of these knobs that is set."""
        setting = self.setting(*names)
        if setting is None:
            return None
        if not self.knows(setting):
            return Written(self, setting.name, Traced.raw(setting), is_known=False)
        return Written(self, setting.name, Traced.expanded(setting))

    def sources(self, spans: Iterable[Span | None]) -> tuple[Source, ...]:
        """Those of the spans that the site configured."""
        return tuple(Source(*self, span) for span in spans if span and span.setting.is_configured)

    def blame(self, *settings: Setting) -> Cause:
        """The cause that is a whole setting, such as a limit."""
        spans = (Traced.expanded(each).span for each in settings)
        return Cause(settings[0].name, (settings[0].expanded or "").strip(), sources=self.sources(spans))


def daemons_in(pool: Pool, subsystem: str) -> Iterator[DaemonConfig]:
    """Each such daemon, once for each group of equal hosts."""
    for hosts in equal_hosts(pool):
        for daemon in hosts[0].daemons_of(subsystem):
            yield DaemonConfig(tuple(hosts), daemon.name)


class Written(NamedTuple):
    """An expression, and the knob or attribute that it is the value of."""

    author: DaemonConfig
    name: str
    text: Traced
    is_known: bool = True

    @property
    def sources(self) -> tuple[Source, ...]:
        return self.author.sources(self.text.spans)

    @property
    def reads(self) -> frozenset[str]:
        return names_in(self.text.text, self.author.version)

    @property
    def tree(self) -> classad.Expr | None:
        return classad.tree_of(self.text.text, self.author.version) if self.is_known else None

    def becomes(self, text: str) -> Written:
        """Another expression that was computed from this one."""
        return self._replace(text=self.text.becomes(text))


class TracedAd(classad.OpenAd):
    """A job's, slot's or daemon's ad."""

    def __init__(
        self, title: str, author: DaemonConfig, hides: Callable[[str], bool] = lambda name: False
    ) -> None:
        super().__init__()
        self.title = title
        self.author = author
        self._hides = hides
        self._written: dict[str, Written] = {}

    def hides(self, name: str) -> bool:
        return self._hides(name)

    def write(self, name: str, written: Written) -> None:
        self[name.lower()] = written.text.text if written.is_known else classad.ANYTHING
        self._written[name.lower()] = written

    def written(self, name: str) -> Written:
        """An attribute that the ad has."""
        written, expression = self._written.get(name.lower()), self[name.lower()]
        is_known = isinstance(expression, str)
        if written and (not is_known or written.text.text == expression):
            return written._replace(is_known=is_known)
        return Written(self.author, name, Traced.of(expression if is_known else name), is_known)

    def changed(self, attributes: Mapping[str, object], without: Iterable[str] = ()) -> TracedAd:
        """A copy with these attributes and without those, all named in lower case."""
        copy = TracedAd(self.title, self.author, self._hides)
        copy.update(self)
        copy.update(attributes)
        copy._written = dict(self._written)
        for name in without:
            copy.pop(name, None)
        return copy

    def reach(self, names: Iterable[str], other: TracedAd | None = None) -> frozenset[str]:
        """The names, and all that they refer to in this ad and the other."""
        found = set(names)
        pending = list(found)
        while pending:
            name = pending.pop()
            for ad in (self,) if other is None else (self, other):
                if isinstance(text := ad.get(name), str):
                    new = names_in(text, self.author.version) - found
                    found |= new
                    pending += new
        return frozenset(found)


def quoted(text: str) -> str | classad.Special:
    return classad.literal(text) or classad.UNKNOWN


def version_string(author: DaemonConfig) -> str | classad.Special:
    """The daemon's CondorVersion, if it was seen to advertise the release that is installed."""
    text = next((ad.text("CondorVersion") or "" for ad in author.facts.ads or ()), "")
    return quoted(text) if author.version and f" {dotted(author.version)} " in text else classad.UNKNOWN


@lru_cache(maxsize=8192)
def names_in(text: str, version: Version | None) -> frozenset[str]:
    """The attributes of any ad that an expression names, in lower case."""
    tree = classad.tree_of(text, version)
    if tree is None:
        return frozenset()
    names = {node.name.lower() for node in classad.walk(tree) if isinstance(node, Attribute | Select)}
    if any(call.name.lower() == "time" for call in classad.function_calls(tree)):
        names.add(TIME)
    return frozenset(names - {"my", "target"})
