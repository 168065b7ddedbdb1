"""Settings that nothing reads: misspelt knobs, and those of other releases."""

from __future__ import annotations

import re
from collections.abc import Iterator

from condorlint.analysis.assignments import defined_names, lines_by_name, used_names
from condorlint.analysis.site_attributes import advertised_names
from condorlint.checks import Problem, Result, Unknown, config_check
from condorlint.checks.edits import renaming, replacing
from condorlint.condor.knobs import fits_pattern, knob, newer_than_facts, suggest
from condorlint.condor.knobs.patterns import matches, placeholders
from condorlint.condor.knobs.suggestions import may_name_a_daemon
from condorlint.condor.knobs.tables import table
from condorlint.condor.security.policy import GSI_KNOB
from condorlint.model.host import Host, Version
from condorlint.model.report import Severity
from condorlint.model.settings import Setting, plain_name
from condorlint.model.spelling import within
from condorlint.model.text_edits import TextEdit

# Linux packages still set these in the root file, which a site is not meant to edit.
_PACKAGED = ("CRED_STORE_DIR",)
# Nothing reads it, but HTCondor's example for a credd host sets it, and every Windows pool copies that.
_FROM_EXAMPLES = ("SEC_CREDD_SESSION_TIMEOUT",)


def _unused(host: Host) -> Iterator[Setting]:
    """The site's own settings to which no other refers."""
    settings = {setting.name.upper(): setting for _, setting in host.configured() if setting.is_site_written}
    for key, setting in settings.items():
        if plain_name(key) not in used_names(host) and plain_name(key) not in advertised_names(host):
            yield setting


@config_check("unknown-knob", lint=True)
def unknown_knob(host: Host) -> Iterator[Result]:
    def listed(name: str) -> list[str] | None:
        setting = host.config[name]
        return None if host.is_fragment or setting.expanded is None else setting.known_items

    for setting in _unused(host):
        name, facts = setting.name, knob(setting.name)
        meant = _with_right_prefix(host, name) if facts else None
        # HTCondor's own table on the host, which gives the default, knows more than the facts do.
        if meant is None and setting.default is None and (facts is None or facts.pattern):
            meant = None if _belongs_to_the_site(host, name) else suggest(name)
            if meant and fits_pattern(name, listed):
                continue
        if meant and newer_than_facts(host.version):
            yield Unknown("the host's HTCondor is newer than condorlint's list of knobs")
        elif meant:
            is_set = plain_name(meant) in defined_names(host)
            yield Problem(
                f"HTCondor has no knob {name}, and nothing refers to it, so the setting has no effect. "
                f"Did you mean {meant}?",
                blame=[setting],
                severity=Severity.INFO if _is_so_by_default(host, setting, meant) else None,
                fix=f"Write {meant}." + (" It is set as well, so compare the values." if is_set else ""),
                edits=renaming(host, name, meant),
            )


def _is_so_by_default(host: Host, setting: Setting, meant: str) -> bool:
    """Whether the knob that was meant is a switch that already stands as the setting wants it."""
    real = host.config[meant]
    wanted = setting.raw.strip().upper()
    return (
        not host.is_fragment
        and not real.is_configured
        and wanted in ("TRUE", "FALSE")
        and real.raw.upper() == wanted
    )


def _belongs_to_the_site(host: Host, name: str) -> bool:
    """Whether the name is a daemon of the site's own, one of its knobs, or an attribute of one slot."""
    key = plain_name(name)
    if key in _FROM_EXAMPLES or key in host.daemons:
        return True
    daemons = {text for match in matches(key) for each, text in match.chosen if each.name == "S"} - {key}
    if any(map(may_name_a_daemon, daemons & defined_names(host))):
        return True
    endings = (key[at + 1 :] for at, sign in enumerate(key[:200]) if sign == "_")
    return key.startswith("SLOT") and not advertised_names(host).isdisjoint(endings)


def _with_right_prefix(host: Host, name: str) -> str | None:
    prefix, dot, rest = name.partition(".")
    prefix, subsystems = prefix.upper(), placeholders()["S"].words
    if not dot or prefix in subsystems or prefix in defined_names(host) or prefix in host.daemons:
        return None
    if any(prefix == daemon.local_name for daemon in host.daemons.values()):
        return None
    # SCHEDD2 and COLLECTORB are local names.
    near = (word for word in sorted(subsystems) if len(word) > 5 and not prefix.startswith(word))
    return next((f"{word}.{rest}" for word in near if within(prefix, word, 1)), None)


@config_check("removed-knob", lint=True)
def removed_knob(host: Host) -> Iterator[Problem]:
    for setting in _unused(host):
        facts = knob(setting.name)
        removed = facts and facts.removed_in
        if not removed or (host.version and host.version < removed) or not setting.raw.strip():
            continue
        if GSI_KNOB.fullmatch(setting.name):
            continue  # `gsi-removed` says whether that matters.
        if setting.name in _PACKAGED and setting.origin.source.endswith("condor_config"):
            continue
        written = lines_by_name(host).get(setting.name.upper(), [])
        if host.version is None and any(line.assignment.branches for line in written):
            continue  # The condition may test the version.
        yield _removal(host, setting, removed)
    view = host.seen_by("STARTD")
    old, new = view["STARTD_EXPRS"], view["STARTD_ATTRS"]
    if old.is_site_written and new.is_configured and new.known_items:
        lost = {name.upper() for name in old.known_items} - {name.upper() for name in new.known_items}
        if lost and "STARTD_EXPRS" not in used_names(host):
            yield Problem(
                "STARTD_EXPRS is obsolete, and beside STARTD_ATTRS the startd ignores it in part: its "
                "attributes get no values for single slots.",
                blame=[old],
                context=[new],
                fix="Move its members to STARTD_ATTRS.",
                edits=_into_startd_attrs(host),
            )


def _removal(host: Host, setting: Setting, removed: Version) -> Problem:
    _, successor, loss = table("curated/removals").row(plain_name(setting.name))
    if successor:
        successor = setting.name[: setting.name.rfind(".") + 1] + successor
        matters = not host.config[successor].is_site_written
    else:
        matters = bool(loss) and setting.raw.strip().upper() not in ("FALSE", "NONE")
    effect = loss if matters and loss else "the setting has no effect"
    return Problem(
        f"HTCondor {removed[0]}.{removed[1]} and later do not read {setting.name}, so {effect}"
        + ("." if host.version else " there."),
        blame=[setting],
        # Without a version to go by, the files may be meant for a release that has it.
        severity=None if host.version and matters else Severity.INFO,
        fix=f"Write {successor}, which replaces it." if successor else None,
        edits=renaming(host, setting.name, successor) if successor and host.version else (),
    )


def _into_startd_attrs(host: Host) -> list[TextEdit]:
    """Edits that turn each STARTD_EXPRS into an addition to STARTD_ATTRS."""
    edits = []
    for line in lines_by_name(host).get("STARTD_EXPRS", []):
        members = re.sub(r"(?i)\$\(STARTD_EXPRS\)[\s,]*", "", line.value)
        edits += replacing(line.start, line.name, "STARTD_ATTRS")
        edits += replacing(line.at(0), line.value, f"$(STARTD_ATTRS) {members}")
    return edits
