"""The programs, files and folders that a host's settings name, and that its daemons will use."""

from __future__ import annotations

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple

from condorlint.condor.knobs.paths import PathKnob, path_facts, path_knobs
from condorlint.condor.values import as_flag
from condorlint.model.host import Host
from condorlint.model.remembering import remembered
from condorlint.model.settings import Config, Setting, plain_name

# Processes that are no daemons, each with the daemon that brings it.
_STARTED_BY = {"STARTER": "STARTD", "SHADOW": "SCHEDD", "SUBMIT": "SCHEDD"}
_ALWAYS = tuple(knob.name for knob in path_knobs() if "always" in knob.traits)


class NamedPath(NamedTuple):
    setting: Setting
    facts: PathKnob
    # What happens if the path cannot be used.
    effect: str
    view: Config


@remembered
def named_paths(host: Host) -> list[NamedPath]:
    names = dict.fromkeys((*_ALWAYS, *(plain_name(setting.name) for _, setting in host.configured())))
    found: dict[Setting, NamedPath] = {}
    for name in names:
        for facts, part in path_facts(name):
            for view in _users(host, facts, part):
                setting = view[name]
                is_judged = setting.is_configured or "always" in facts.traits
                if setting not in found and is_judged and _is_used(view, facts, part):
                    effect = facts.effect.replace("*", part).replace("<s>", view.subsystem.lower())
                    found[setting] = NamedPath(setting, facts, effect, view)
    # LOCK is LOG by default, and one folder is one fault.
    log = host.config["LOG"].expanded
    return [each for each in found.values() if each.facts.name != "LOCK" or each.setting.expanded != log]


def _users(host: Host, facts: PathKnob, part: str) -> Iterator[Config]:
    for user in [part] if "<S>" in facts.name else facts.used_by:
        if user not in _STARTED_BY:
            yield from (host.seen_by(daemon.name) for daemon in host.daemons_of(user))
        elif host.runs(_STARTED_BY[user]):
            yield host.seen_by(user)


def _is_used(view: Config, facts: PathKnob, part: str) -> bool:
    return not facts.when or any(_holds(view, condition, part) for condition in facts.when)


def _holds(view: Config, condition: str, part: str) -> bool:
    """Whether `KNOB` is on, `!KNOB` was not set, or `KNOB=WORD` lists the word."""
    name, _, word = condition.replace("<S>", view.subsystem).partition("=")
    if name.startswith("!"):
        return not (view[name[1:]].is_configured and view[name[1:]].raw)
    if not word:
        return bool(view[name].expanded) and as_flag(view[name]) is not False
    names = (
        [key for key in map(plain_name, view.configured) if fnmatchcase(key, name)] if "*" in name else [name]
    )
    listed = (re.sub(r'^"|"$', "", item).upper() for each in names for item in view[each].known_items)
    return word.replace("*", part) in listed
