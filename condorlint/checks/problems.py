"""What a check yields."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from condorlint.model.evidence import Evidence
from condorlint.model.host import TOOL_VIEW, Host
from condorlint.model.report import Location, Severity
from condorlint.model.settings import Setting
from condorlint.model.text_edits import TextEdit

# A problem with this subject says that its knobs were not read as the daemons see them.
MISREAD = "misread"
# The subject of a symptom starts with its name in the table. With this word after it, the fault may as well be a
# user's own, so it counts only where another finding explains it.
UNPROVEN = "unproven"
# The name of a symptom's rows that go to the finding which explains it.
SYMPTOM_ROW = "symptom"
# The same for a daemon's fatal line, which a finding about any knob in that line explains.
LAST_WORDS_ROW = "last words"


@dataclass(frozen=True)
class Marked:
    """A setting, with the caret under the first occurrence of `text` in its source."""

    setting: Setting
    text: str


@dataclass(frozen=True)
class On:
    """A knob as each of these hosts has it in one view, for a pool check to cite."""

    hosts: Sequence[Host]
    knob: str
    view: str = TOOL_VIEW


@dataclass(frozen=True)
class Observed:
    """A value that is not in the files, such as one from an ad, on the problem's hosts or on those given."""

    name: str
    value: str | None
    origin: str = ""
    hosts: Sequence[Host] = ()


Citation = Setting | Marked | Location | On | Observed


@dataclass(frozen=True)
class Problem:
    """A fault that a check found, which joins equal ones on other hosts in one finding."""

    # What happens to jobs. It does not name the host at fault, or equal problems would not join.
    message: str
    # What is at fault, and what it is measured against. Blamed settings name the finding's knobs.
    blame: Sequence[Citation] = ()
    context: Sequence[Citation] = ()
    # For pool checks: the hosts at fault. By default those of the blamed evidence.
    hosts: Sequence[Host] = ()
    knobs: Sequence[str] = ()
    # These two default to the catalogue's.
    severity: Severity | None = None
    fix: str | None = None
    subject: str = ""
    drift: str | None = None
    members: Collection[str] = ()
    # What `lint --fix` does about it: all of these, or none.
    edits: Sequence[TextEdit] = ()


@dataclass(frozen=True)
class Unknown:
    """Missing evidence, which leaves the rule not evaluated on the hosts given, or else on all that were checked."""

    reason: str
    hosts: Sequence[Host] = ()
    # The source that is missing. Where a host cannot have it, the rule does not apply.
    lacks: Evidence = Evidence.NONE


Result = Problem | Unknown
