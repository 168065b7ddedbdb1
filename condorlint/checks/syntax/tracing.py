"""A knob's expanded text, and the way back from a place in it to the line that someone wrote."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from condorlint.checks import Citation, Location, Observed, Problem
from condorlint.checks.syntax.written import Line, configured, lines_by_name, per_host
from condorlint.condor.classad import Expr, ExpressionError, ExpressionLimitError, parse
from condorlint.condor.knobs import Knob, knob
from condorlint.condor.macro_chain import with_its_macros
from condorlint.condor.source.expansion import expand
from condorlint.condor.source.macros import scan
from condorlint.model.host import Basis, Host, Version
from condorlint.model.report import Severity
from condorlint.model.settings import UNSET, Config, Setting, plain_name

# Stands for a macro that `lint` cannot know. It parses as an attribute.
HOLE = "_unknown_macro_"


class Value(NamedTuple):
    """A setting as the daemon that reads it sees it."""

    view: Config
    setting: Setting
    text: str
    facts: Knob | None

    @property
    def name(self) -> str:
        return self.setting.name

    def tree(self, version: Version | None) -> Expr | None:
        try:
            return parse(self.text, version)
        except (ExpressionError, ExpressionLimitError):
            return None


class Spot(NamedTuple):
    """Where a part of a value was written. Without a place, a template, default or program supplied it."""

    setting: Setting
    place: Location | None = None

    @property
    def is_the_sites(self) -> bool:
        return self.place is not None


def value_of(host: Host, view: Config, setting: Setting) -> Value | None:
    """None when it is empty, secret or cannot be expanded."""
    text = setting.expanded
    prefix, dot, _ = setting.name.upper().partition(".")
    if dot and prefix not in (view.subsystem, view.local_name):
        view = view.as_seen_by(prefix)
        if any("." in each.name for each in with_its_macros(view, setting) if each is not setting):
            text = expand(setting.raw, lambda name: view[name].raw)
    if text is None and host.basis is Basis.LINT:
        text = expand(_as_written(host, setting), lambda name: _known_text(host, view[name]))
    if not text or not text.strip() or setting.is_redacted:
        return None
    return Value(view, setting, text.strip(" \t\r\n"), knob(setting.name))


def _known_text(host: Host, setting: Setting) -> str:
    if setting.origin == UNSET:
        return HOLE
    return _as_written(host, setting) if setting.expanded is None else setting.expanded


def _as_written(host: Host, setting: Setting) -> str:
    """Its last assignment, with a hole for the value that it had before."""
    written = lines_by_name(host).get(setting.name.upper())
    if not written or not setting.is_site_written or written[-1].assignment.appends:
        return HOLE
    text = written[-1].value
    for reference in reversed(list(scan(text, nested=False))):
        if reference.kind == "function" or plain_name(reference.name) == plain_name(setting.name):
            text = text[: reference.start] + HOLE + text[reference.end :]
    return text


@per_host
def knob_values(host: Host) -> list[Value]:
    """The configured knobs that HTCondor knows, without the readings that no daemon makes."""
    found = []
    for view, setting in configured(host):
        facts = knob(setting.name)
        if facts is None or not facts.exists_in(host.version):
            continue
        key = setting.name.upper()
        readers = [key.partition(".")[0]] if "." in key else sorted(facts.read_by)
        views = [host.views[name] for name in readers if name in host.views]
        if not views and readers and _lacks_a_macro_of(host, readers, view, setting):
            continue
        reader = next((each for each in views or [view] if each.exact(key) == setting), None)
        if reader is not None and (value := value_of(host, reader, setting)):
            found.append(value)
    return found


def _lacks_a_macro_of(host: Host, readers: list[str], view: Config, setting: Setting) -> bool:
    """A shared file may leave a macro to the hosts that run the daemon."""
    if host.basis is Basis.LINT or any(map(host.runs, readers)):
        return False
    return any(each.origin == UNSET for each in with_its_macros(view, setting))


def spot_of(host: Host, value: Value, offset: int, length: int = 1) -> Spot:
    """The longest stretch of written text that appears in the value and covers the offset."""
    best, longest = Spot(value.setting), 0
    for setting in with_its_macros(value.view, value.setting):
        written = lines_by_name(host).get(setting.name.upper(), [])
        if not written and setting.is_configured and setting.origin.template is None:
            size = max(
                (len(p) for _, p in _stretches(setting.raw) if _covers(value, p, offset) >= 0), default=0
            )
            if size > longest:
                best, longest = Spot(setting, Location(setting.origin.source, setting.origin.line)), size
        for line in reversed(written):
            for start, piece in _stretches(line.value):
                if len(piece) > longest and (at := _covers(value, piece, offset)) >= 0:
                    best, longest = Spot(setting, line.at(start + offset - at, length)), len(piece)
    return best


def _covers(value: Value, piece: str, offset: int) -> int:
    return value.text.find(piece, max(offset - len(piece) + 1, 0), offset + len(piece))


def _stretches(raw: str) -> Iterator[tuple[int, str]]:
    """The literal text between references, and the defaults inside them."""
    spans, at = [], 0
    for reference in scan(raw, nested=False):
        if reference.kind in ("macro", "function"):
            spans.append((at, reference.start))
            at = reference.end
            if reference.default:
                spans.append((at - 1 - len(reference.default), at - 1))
    for start, end in (*spans, (at, len(raw))):
        piece = raw[start:end].lstrip()
        if piece:
            yield end - len(piece), piece.rstrip()


class Fault(NamedTuple):
    """Something wrong at a place in a value. `message` follows the knob's name."""

    value: Value
    spot: Spot
    message: str
    fix: str | None = None
    severity: Severity | None = None
    subject: str = ""
    # Further macros that the finding names.
    also: tuple[str, ...] = ()


def problems(faults: Iterable[Fault], hosts: Sequence[Host] = ()) -> Iterator[Problem]:
    """A fault in a macro is reported once, however many knobs use it."""
    groups: dict[object, list[Fault]] = {}
    for fault in faults:
        groups.setdefault((fault.spot.place or fault.value.name, fault.subject), []).append(fault)
    for group in groups.values():
        first = max(group, key=lambda fault: fault.severity or Severity.ERROR)
        setting, place = first.spot
        users = {each.value.name: each.value.setting for each in group if each.value.name != setting.name}
        message = f"{first.value.name} {first.message}"
        if setting.name != first.value.name:
            message += f" The fault comes in through $({setting.name})."
        blame: list[Citation] = [setting]
        if place is not None and place.column is not None:
            blame = [place, Observed(setting.name, setting.raw.strip(), f"{place.file}:{place.line}")]
        yield Problem(
            message,
            blame=blame,
            context=list(users.values()),
            hosts=hosts,
            knobs=[*users, setting.name, *first.also],
            severity=first.severity,
            fix=first.fix,
            subject=first.subject,
        )


def line_problem(
    line: Line,
    place: Location,
    message: str,
    *,
    also: Sequence[str] = (),
    severity: Severity | None = None,
    fix: str | None = None,
    subject: str = "",
) -> Problem:
    knobs = [line.name, *also]
    return Problem(message, blame=[place, line.row], knobs=knobs, severity=severity, fix=fix, subject=subject)
