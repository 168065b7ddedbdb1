"""The accounts of jobs that do not run as their owner."""

from __future__ import annotations

import re
from collections.abc import Iterator

from condorlint.analysis.slots import slot_names
from condorlint.checks import Evidence, Observed, Problem, check
from condorlint.checks.citing import listed
from condorlint.model.host import Host
from condorlint.model.settings import Config, Setting

FALLBACK = "NOBODY_SLOT_USER"
_SLOT_USER = re.compile(r"(?:\w+\.)?((SLOT[0-9]+(?:_[0-9]+)?)_USER)")
_SLOT_NAME_MACRO = re.compile(r"\$\(STARTER_SLOT_NAME\)", re.I)


def slot_users(view: Config) -> dict[str, Setting]:
    """The SLOT<name>_USER settings, by the slot's name in lower case."""
    matches = (_SLOT_USER.fullmatch(key) for key in view.configured if key.endswith("_USER"))
    return {match[2].lower(): view[match[1]] for match in matches if match and view[match[1]].raw.strip()}


def is_per_slot(setting: Setting) -> bool:
    """Whether the value holds the slot's name, which only a running starter can expand."""
    return "STARTER_SLOT_NAME" in setting.raw.upper()


@check("slot-user-invalid", role="STARTD", uses=Evidence.SYSTEM | Evidence.ADS)
def slot_user_invalid(host: Host) -> Iterator[Problem]:
    view = host.seen_by("STARTER")
    users, fallback = slot_users(view), view[FALLBACK]
    has_fallback = bool(fallback.raw.strip())
    if not (users or has_fallback) or not host.runs_as_root:
        return
    uncovered = [name for name in slot_names(host) if name not in users]
    if host.is_windows and has_fallback:
        yield Problem(
            f"Windows ignores {FALLBACK}, so jobs run under the accounts that HTCondor generates.",
            blame=[fallback],
            fix="Set SLOT<name>_USER for each slot instead, or remove the knob.",
        )
    elif users and uncovered and not has_fallback:
        effect = "use generated accounts" if host.is_windows else "all run as nobody"
        dynamic = " A dynamic slot does not inherit the user of its parent." if "_" in uncovered[0] else ""
        yield Problem(
            f"Only some slots have a slot user. On the others, jobs that do not run as their owner {effect}.{dynamic}",
            blame=[next(iter(users.values()))],
            context=[Observed("slots without a user", listed(uncovered))],
            subject="some slots",
        )
    if not host.is_windows:
        yield from _unusable_accounts(host, [*users.values(), fallback], uncovered)


def _unusable_accounts(host: Host, settings: list[Setting], uncovered: list[str]) -> Iterator[Problem]:
    fixed = [each for each in settings if not is_per_slot(each)]
    if as_root := [each for each in fixed if each.value == "root"]:
        yield Problem(
            "HTCondor refuses root as a slot user, and runs these jobs as nobody.", as_root, subject="root"
        )
    system = host.system
    if system is None:
        return
    missing = {each: [each.value] for each in fixed if each.value in system.missing_accounts}
    fallback = settings[-1]
    if is_per_slot(fallback) and system.accounts_complete:
        wanted = (_SLOT_NAME_MACRO.sub(slot, fallback.raw.strip()) for slot in uncovered)
        if absent := [name for name in wanted if "$" not in name and name not in system.accounts]:
            missing[fallback] = absent
    if missing:
        accounts = sorted({name for names in missing.values() for name in names})
        yield Problem(
            "Slot users have no account on this host, so jobs that do not run as their owner fail to start.",
            blame=list(missing),
            context=[Observed("missing accounts", listed(accounts))],
            fix="Create the accounts.",
            subject="no account",
        )
