"""The expanded text of each configured knob, as the daemon that reads it sees it."""

from __future__ import annotations

from typing import NamedTuple

from condorlint.analysis.assignments import lines_by_name, used_names
from condorlint.condor.classad import Expr, tree_of
from condorlint.condor.knobs import Kind, Knob, knob
from condorlint.condor.knobs.patterns import firm_match
from condorlint.condor.macro_chain import with_its_macros
from condorlint.condor.source.expansion import expand
from condorlint.condor.source.macros import scan
from condorlint.model.host import Basis, Host, Version
from condorlint.model.remembering import remembered
from condorlint.model.settings import UNSET, Config, Setting, plain_name

# This stands for a macro that `lint` cannot know, and parses as an attribute.
UNKNOWN_MACRO = "_unknown_macro_"


class Value(NamedTuple):
    """A setting as the daemon that reads it sees it."""

    view: Config
    setting: Setting
    text: str
    facts: Knob | None

    @property
    def name(self) -> str:
        return self.setting.name

    @property
    def is_expression(self) -> bool:
        return self.facts is not None and self.facts.kind is Kind.EXPRESSION

    @property
    def is_number_or_boolean(self) -> bool:
        return self.facts is not None and (self.facts.kind.is_number or self.facts.kind.is_boolean)

    def tree(self, version: Version | None) -> Expr | None:
        return tree_of(self.text, version)


def value_of(host: Host, view: Config, setting: Setting) -> Value | None:
    """The setting's value, or None when it is empty, secret or cannot be expanded."""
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
        return UNKNOWN_MACRO
    return _as_written(host, setting) if setting.expanded is None else setting.expanded


def _as_written(host: Host, setting: Setting) -> str:
    """The setting's last assignment, with UNKNOWN_MACRO for the value that it had before."""
    written = lines_by_name(host).get(setting.name.upper())
    if not written or not setting.is_site_written or written[-1].assignment.appends:
        return UNKNOWN_MACRO
    text = written[-1].value
    for reference in reversed(list(scan(text, nested=False))):
        if reference.kind == "function" or plain_name(reference.name) == plain_name(setting.name):
            text = text[: reference.start] + UNKNOWN_MACRO + text[reference.end :]
    return text


@remembered
def knob_values(host: Host) -> list[Value]:
    """The configured knobs that HTCondor knows, each in the view of a daemon that reads it."""
    found = []
    for view, setting in host.configured():
        facts = knob(setting.name)
        if facts is None or not facts.exists_in(host.version) or _is_own_macro(host, view, facts):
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


def _is_own_macro(host: Host, view: Config, facts: Knob) -> bool:
    """Whether the name only looks like a member of a list: the list lacks it, and another value uses it."""
    match = firm_match(facts.name) if facts.pattern and facts.name in used_names(host) else None
    return match is not None and match.is_listed(lambda name: view[name].known_items) is False


def _lacks_a_macro_of(host: Host, readers: list[str], view: Config, setting: Setting) -> bool:
    """Whether the value uses an unset macro that a shared file leaves to the hosts that run the daemon."""
    if host.basis is Basis.LINT or any(map(host.runs, readers)):
        return False
    return any(each.origin == UNSET for each in with_its_macros(view, setting))
