"""Knobs for a group, cron job or other member of a list, whose name is a slip from a listed one."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from condorlint.analysis.assignments import used_names
from condorlint.checks import Problem, config_check
from condorlint.condor.knobs.patterns import Placeholder, matches, without_prefixes
from condorlint.condor.knobs.tables import table
from condorlint.model.host import Host
from condorlint.model.settings import Config, Setting
from condorlint.model.spelling import differ_in_digits_only, within

_SHORTEST_MEMBER = 4
_MOST_MEMBERS = 500


@config_check("unknown-knob", lint=True)
def member_misspelt(host: Host) -> Iterator[Problem]:
    found = [each for view, setting in host.configured() if (each := _unlisted(host, view, setting))]
    # Several knobs for one name are a member of its own, which is switched off or misspelt in the list.
    counts = Counter(member for _, member, _, _ in found)
    for setting, member, listing, listed in found:
        start = setting.name.upper().rindex(member)
        meant = setting.name[:start] + listed + setting.name[start + len(member) :]
        if counts[member] == 1 and not host.config[meant].raw:
            yield Problem(
                f"{setting.name} has no effect, since {listing.name} has no such member. Did you mean {meant}?",
                blame=[setting],
                context=[listing],
                knobs=[setting.name, listing.name],
                fix=f"Write {meant}.",
            )


def _unlisted(host: Host, view: Config, setting: Setting) -> tuple[Setting, str, Setting, str] | None:
    """The setting with the member that it is for, if that is not listed, and the list and its nearest member."""
    forms = without_prefixes(setting.name)
    if not setting.is_site_written or any(form in table("generated/knobs").keys for form in forms):
        return None
    chosen = [
        (placeholder, member)
        for form in forms
        for match in matches(form)
        for placeholder, member in match.chosen
        if placeholder.lists and not placeholder.words
    ]
    if not chosen or forms[0] in used_names(host):
        return None
    if any(member == listed.upper() for each, member in chosen for _, listed in _members(view, each)):
        return None
    placeholder, member = chosen[0]
    # named-list-incomplete compares a list with the knobs that define its members.
    if placeholder.name != "group" and forms[0].endswith((member, "_EXECUTABLE")):
        return None
    for listing, listed in _members(view, placeholder)[:_MOST_MEMBERS]:
        is_slip = within(member, listed.upper(), 1) and not differ_in_digits_only(member, listed.upper())
        is_same_group = placeholder.name == "group" and _is_same_group(member, listed.upper())
        if is_same_group or (is_slip and len(listed) >= _SHORTEST_MEMBER):
            return setting, member, listing, listed
    return None


def _is_same_group(written: str, listed: str) -> bool:
    """Whether the names differ only in the customary `group_`, or the written one lacks its parents."""
    written, listed = written.removeprefix("GROUP_"), listed.removeprefix("GROUP_")
    return written == listed or listed.endswith(f".{written}")


def _members(view: Config, placeholder: Placeholder) -> list[tuple[Setting, str]]:
    return [(view[name], member) for name in placeholder.lists for member in view[name].known_items]
