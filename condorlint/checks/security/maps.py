"""Lines of map files that HTCondor skips or misreads, and maps that a daemon uses and does not load."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from condorlint.analysis.maps import Map, Placed, identity_map, user_map
from condorlint.analysis.users import LOGIN_METHODS
from condorlint.checks import Evidence, Marked, Problem, Result, Unknown, check, config_check
from condorlint.condor.knobs import knob
from condorlint.condor.map_files import Field, MapLine, hidden_lines
from condorlint.condor.security.policy import METHODS
from condorlint.model.facts import FileKind
from condorlint.model.grouping import group_by
from condorlint.model.host import Basis, Host
from condorlint.model.report import Severity
from condorlint.model.secrets import is_redacted
from condorlint.model.settings import Setting, plain_name
from condorlint.model.spelling import closest

RULE = "map-file-invalid"
# The lists of methods take several spellings of these two, and a map only one.
_IN_A_MAP = {name: "IDTOKENS" if method == "TOKEN" else method for name, method in METHODS.items()}
_PATTERN_SIGNS = re.compile(r"^\^|\.[*+]|^\*$|^\*[@.]|[=@]\*$")
# A field or domain that is nothing but a star, as in OU=*/ and @*$.
_SHELL_WILDCARD = re.compile(r"[=@]\*(?:\\?[/,]|\$)")
_USER_MAP = re.compile(r'\buserMap\s*\(\s*"(\w+)', re.I)
_OF_THE_SCHEDD = ("JOB_TRANSFORM_", "SUBMIT_REQUIREMENT_", "SYSTEM_PERIODIC_")
_MOST_REPORTED = 5


class Flaw(NamedTuple):
    field: Field
    reason: str
    fix: str


@check(RULE, uses=Evidence.FILE_FACTS)
def map_lines(host: Host) -> Iterator[Result]:
    for setting, found in _maps_in_use(host).items():
        flaws = [(each, flaw) for each in found.lines if (flaw := _flaw(host, found, each))]
        flaws = flaws or list(_out_of_order(found))
        for each, flaw in flaws[:_MOST_REPORTED]:
            place = each.at(flaw.field)
            yield Problem(
                f"A line of the map {setting.name} does not work: {flaw.reason}. Those whom it is for are "
                "not mapped as intended.",
                blame=[place or Marked(setting, flaw.field.text)],
                context=[setting] if place else [],
                knobs=[setting.name],
                severity=Severity.INFO if _keeps_own_name(setting, each.line, flaw) else None,
                fix=flaw.fix,
                subject=each.line.text.strip()[:200],
            )
        fact = host.files.get(setting.value)
        is_missing = fact is not None and fact.kind is FileKind.MISSING
        if not (found.is_whole or flaws or is_missing) and host.basis is Basis.LIVE:
            yield Unknown(f"the map that {setting.name} names was not read whole")


def _keeps_own_name(setting: Setting, line: MapLine, flaw: Flaw) -> bool:
    """Whether the line only fails to match, for a method that then gives the name of the login."""
    is_of_identities = plain_name(setting.name) == "CERTIFICATE_MAPFILE"
    return is_of_identities and flaw.field == line.principal and line.method.text.upper() in LOGIN_METHODS


def _maps_in_use(host: Host) -> dict[Setting, Map]:
    maps = []
    for daemon in host.daemons.values():
        view = host.seen_by(daemon.name)
        if view["CERTIFICATE_MAPFILE"].raw:
            maps.append(identity_map(host, daemon.name))
        names = view[f"{daemon.subsystem}_CLASSAD_USER_MAP_NAMES"].known_items
        # A map of prefixes has paths for its keys.
        maps += (user_map(host, view, name) for name in names if not view[f"CLASSAD_USER_MAP_PREFIX_{name}"])
    return {each.setting: each for each in maps if each.setting}


def _flaw(host: Host, found: Map, placed: Placed) -> Flaw | None:
    line = placed.line
    if is_redacted(line.text):
        return None
    if line.is_include:
        return _of_include(host, placed)
    if not line.result.text.strip():
        return Flaw(line.method, "it lacks one of its three fields", "Write METHOD PRINCIPAL RESULT.")
    if plain_name(found.setting.name) == "CERTIFICATE_MAPFILE":
        method = line.method.text.upper()
        if _IN_A_MAP.get(method) != method:
            meant = _IN_A_MAP.get(method) or closest(method, _IN_A_MAP.values(), 0.6)
            fix = f"Write {meant or 'a method such as SSL'}."
            return Flaw(line.method, f"nothing is looked up under {method[:40]!a}", fix)
        if method == "GSI":
            return None
        if line.result.text.endswith("\r"):
            return Flaw(line.result, "a carriage return ends the identity", "Save it with Unix line ends.")
        if method == "SCITOKENS" and "," not in (line.only_name or ","):
            return Flaw(line.principal, "a token is looked up as issuer,subject", "Write /^ISSUER,/.")
    return _of_principal(line, found.hash_keys) or _of_result(line)


def _out_of_order(found: Map) -> Iterator[tuple[Placed, Flaw]]:
    # One file may override another on purpose.
    for of_file in group_by(found.lines, lambda each: each.file).values():
        hidden = hidden_lines(tuple(each.line for each in of_file if not is_redacted(each.line.text)))
        for each in of_file:
            if first := hidden.get(each.line):
                reason = "a wider pattern above it fits too, and the first line that fits counts"
                yield each, Flaw(each.line.method, reason, f"Move it above line {first.number}.")


def _of_include(host: Host, placed: Placed) -> Flaw | None:
    line = placed.line
    if placed.is_included:
        return Flaw(line.method, "an included file cannot include another", "Move it to the main file.")
    fact = host.files.get(line.included_path(placed.file or ""))
    if fact is not None and fact.kind is FileKind.MISSING and host.basis is Basis.LIVE:
        return Flaw(line.principal, "what it includes does not exist", "Correct the path.")
    return None


def _of_principal(line: MapLine, hash_keys: bool) -> Flaw | None:
    field = line.principal
    if field.delimiter == "/" and field.end == line.result.start:
        fix = "Write each slash inside a pattern as \\/, or put a plain name in double quotes."
        return Flaw(field, "its pattern ends at the second slash", fix)
    if line.has_invalid_pattern:
        return Flaw(field, "its pattern is no valid regular expression", "Correct the pattern.")
    if not hash_keys and (field.text.startswith("/^") or field.text.endswith("$/")):
        fix = "Set CERTIFICATE_MAPFILE_ASSUME_HASH_KEYS = True, or write the pattern in double quotes."
        return Flaw(field, "the slashes are taken as part of its pattern", fix)
    if line.is_pattern and _SHELL_WILDCARD.search(field.text):
        return Flaw(field, "a star in its pattern only repeats the sign before it", "Write .* for any text.")
    if not line.is_pattern and _PATTERN_SIGNS.search(field.text):
        return Flaw(field, "its pattern is compared as plain text", "Write it between slashes, as in /.*/.")
    return None


def _of_result(line: MapLine) -> Flaw | None:
    if line.rest.strip()[:1] not in ("", "#"):
        fix = "Put a field that has spaces in double quotes, and write a list without spaces."
        return Flaw(line.result, "a space ends a field early, and the rest is dropped", fix)
    groups = line.principal.text.count("(") if line.is_pattern else 0
    if any(int(number) > groups for number in re.findall(r"\\([1-9])", line.result.text)):
        return Flaw(line.result, "its result uses a group that the pattern lacks", "Add the parentheses.")
    if groups and (dollar := re.search(r"\$\{?([1-9])", line.result.text)):
        return Flaw(line.result, "a dollar sign in its result is plain text", f"Write \\{dollar[1]}.")
    return None


@config_check(RULE)
def map_not_loaded(host: Host) -> Iterator[Problem]:
    for _, setting in host.configured():
        for name in dict.fromkeys(_USER_MAP.findall(setting.expanded or "")):
            daemon = _reader(setting)
            if daemon is None or not host.runs(daemon) or not setting.is_site_written:
                continue
            view = host.seen_by(daemon)
            listing = view[f"{daemon}_CLASSAD_USER_MAP_NAMES"]
            if name.upper() not in map(str.upper, listing.items):
                lack, fix = f"{listing.name} does not list it", f"Add {name} to {listing.name}."
            elif not user_map(host, view, name).setting:
                lack, fix = "nothing defines it", f"Set CLASSAD_USER_MAPFILE_{name}."
            else:
                continue
            yield Problem(
                f"{setting.name} uses the map {name}, and {lack}, so userMap finds no one.",
                blame=[Marked(setting, name)],
                context=[listing],
                knobs=[setting.name, listing.name],
                fix=fix,
                subject=name.lower(),
            )


def _reader(setting: Setting) -> str | None:
    """The one daemon that evaluates the knob, if that is known."""
    name, facts = plain_name(setting.name), knob(setting.name)
    if name.startswith(_OF_THE_SCHEDD):
        return "SCHEDD"
    return next(iter(facts.read_by)) if facts and len(facts.read_by) == 1 else None
