"""Redacts again what format 1 stored, since it knew fewer forms of secrets."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace

from condorlint.condor.secrets.finding import without_secret
from condorlint.condor.secrets.redaction import Redactor
from condorlint.model.ads import Ad
from condorlint.model.changes import Change, Difference
from condorlint.model.facts import Daemon
from condorlint.model.host import Host
from condorlint.model.notices import OpenFinding, Outage
from condorlint.model.pool import Snapshot
from condorlint.model.report import Finding
from condorlint.model.secrets import DigestKey, without_digests
from condorlint.model.settings import Config, Layer, Origin, Setting

# The key that marked the file is not at hand. Under this one, a secret is not known to differ from any later one.
_KEY = DigestKey(os.urandom(32))
_PROGRAM_OUTPUT = "output of "
# These quoted lines of any file, and their subject or message named a program with its arguments.
_QUOTING_RULES = ("config-parse-error", "pseudo-assignment", "non-ascii-character")
_PROGRAM_RULES = ("config-from-program", "config-cache-stale")
# `export DB_PASSWORD=x` sets `export`, and a record does not keep the name that was meant.
_SHELL_WORDS = ("EXPORT", "SET", "SETX", "ENV")
_QUOTATION = re.compile(r"(?<!\w)'.*'|(?<!\w)\".*\"")


def redacted_snapshot(snapshot: Snapshot) -> Snapshot:
    expectations = tuple(
        replace(each, values=tuple(without_secret(each.knob, each.test, value) for value in each.values))
        for each in snapshot.policy.expectations
    )
    return replace(
        snapshot,
        hosts=tuple(map(_redacted_host, snapshot.hosts)),
        policy=replace(snapshot.policy, expectations=expectations),
    )


def redacted_finding(stored: OpenFinding) -> OpenFinding:
    finding = _without_quotations(stored.finding) if stored.finding.rule in _QUOTING_RULES else stored.finding
    commands = [finding.subject] if finding.rule in _PROGRAM_RULES else []
    texts = _Texts(
        [(fact.name, fact.value, fact.value) for fact in finding.facts],
        [*commands, *_programs_in(fact.origin for fact in finding.facts)],
    )
    facts = tuple(
        replace(fact, value=texts.value(fact.name, fact.value, fact.value), origin=texts.text(fact.origin))
        for fact in finding.facts
    )
    locations = tuple(
        replace(at, file=texts.text(at.file), text=at.text and texts.line(at.text))
        for at in finding.locations
    )
    message, fix, subject = map(texts.text, (finding.message, finding.fix, finding.subject))
    return replace(
        stored,
        finding=replace(finding, message=message, fix=fix, subject=subject, facts=facts, locations=locations),
    )


def redacted_outage(outage: Outage) -> Outage:
    return replace(outage, reasons=tuple(map(_Texts([], []).text, outage.reasons)))


def redacted_difference(difference: Difference) -> Difference:
    changes = (*difference.changes, *difference.defaults)
    texts = _Texts(
        [
            side
            for each in changes
            for side in ((each.knob, each.old_raw, each.old), (each.knob, each.new_raw, each.new))
        ],
        _programs_in(origin for each in changes for origin in (each.old_origin, each.new_origin)),
    )

    def redacted(change: Change) -> Change:
        return replace(
            change,
            old=texts.value(change.knob, change.old_raw, change.old),
            new=texts.value(change.knob, change.new_raw, change.new),
            old_raw=texts.value(change.knob, change.old_raw, change.old_raw),
            new_raw=texts.value(change.knob, change.new_raw, change.new_raw),
            old_origin=texts.text(change.old_origin),
            new_origin=texts.text(change.new_origin),
        )

    return replace(
        difference,
        changes=tuple(map(redacted, difference.changes)),
        defaults=tuple(map(redacted, difference.defaults)),
    )


def _redacted_host(host: Host) -> Host:
    layers = {id(layer): layer for view in host.views.values() for layer in (view.own, view.overrides)}
    tables = [*map(_table, layers.values()), *(daemon.settings for daemon in host.daemons.values())]
    texts = {source.name: source.text for source in host.sources if source.text is not None}
    redactor = Redactor(_KEY, tables, texts)
    redacted = {key: _redacted_layer(layer, redactor) for key, layer in layers.items()}
    return replace(
        host,
        failure=host.failure and redactor.text(host.failure),
        gaps=tuple(
            replace(gap, reason=redactor.text(gap.reason), subject=redactor.text(gap.subject))
            for gap in host.gaps
        ),
        sources=tuple(redactor.source(source.name, source.text) for source in host.sources),
        config_error=host.config_error and redactor.error(host.config_error),
        views={
            name: Config(
                view.defaults,
                redacted[id(view.own)],
                redacted[id(view.overrides)],
                view.subsystem,
                view.local_name,
            )
            for name, view in host.views.items()
        },
        aborts={name: redactor.text(message) for name, message in host.aborts.items()},
        daemons={name: _redacted_daemon(daemon, redactor) for name, daemon in host.daemons.items()},
        files={redactor.text(path): fact for path, fact in host.files.items()},
    )


def _table(layer: Layer) -> Mapping[str, Setting]:
    return {key: setting for key, setting in layer.items() if setting is not None}


def _redacted_layer(layer: Layer, redactor: Redactor) -> Layer:
    """The layer without its secrets, or the same shared object if it has none."""
    hidden = {key: None for key, setting in layer.items() if setting is None}
    redacted = {**hidden, **redactor.table(_table(layer))}
    return layer if redacted == layer else redacted


def _redacted_daemon(daemon: Daemon, redactor: Redactor) -> Daemon:
    def redacted(ads: tuple[Ad, ...] | None) -> tuple[Ad, ...] | None:
        return ads and tuple(
            Ad({name: redactor.attribute(name, value) for name, value in ad.attributes.items()}) for ad in ads
        )

    return replace(
        daemon,
        settings=redactor.table(daemon.settings),
        ads=redacted(daemon.ads),
        pool_ads=redacted(daemon.pool_ads),
        jobs=redacted(daemon.jobs),
    )


def _without_quotations(finding: Finding) -> Finding:
    """The finding without text from its file, which may not have been configuration."""
    return replace(
        finding,
        message=_QUOTATION.sub("<redacted>", finding.message),
        facts=(),
        locations=tuple(replace(at, text=None) for at in finding.locations),
    )


def _programs_in(origins: Iterable[str]) -> list[str]:
    return [origin.removeprefix(_PROGRAM_OUTPUT) for origin in origins if origin.startswith(_PROGRAM_OUTPUT)]


class _Texts:
    """Redacts what was written for people, given the knobs (name, raw, expanded) and programs that it shows."""

    def __init__(self, knobs: Iterable[tuple[str, str | None, str | None]], commands: Iterable[str]) -> None:
        tables = ({name.upper(): _setting(name, raw, expanded)} for name, raw, expanded in knobs)
        includes = "".join(f"include command : {command}\n" for command in commands)
        self._redactor = Redactor(_KEY, tables, {"": includes})

    def text(self, text: str) -> str:
        return without_digests(self._redactor.text(text))

    def line(self, line: str) -> str:
        return without_digests(self._redactor.lines(line))

    def value(self, name: str, raw: str | None, expanded: str | None) -> str | None:
        if expanded and name.upper() in _SHELL_WORDS:
            return "<redacted>"
        return expanded and without_digests(self._redactor.setting(_setting(name, raw, expanded)).value)


def _setting(name: str, raw: str | None, expanded: str | None) -> Setting:
    return Setting(name, raw or expanded or "", expanded, None, Origin("a stored record"))
