"""One check for every knob of curated/paths.tsv: the daemon can use what the knob names."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator

from condorlint.analysis.named_paths import NamedPath, named_paths
from condorlint.analysis.path_faults import PathFault, is_full_path, path_fault
from condorlint.checks import Evidence, Problem, Result, Unknown, check
from condorlint.checks.declaration import Check
from condorlint.condor.knobs.paths import PathKind, PathKnob
from condorlint.model.errors import UnknownEvidence
from condorlint.model.facts import FileKind
from condorlint.model.host import Basis, Host
from condorlint.model.report import Severity

_MACRO = re.compile(r"\$\((\w+)\)")
_NOT_A_FULL_PATH = PathFault("is not a full path", "Give the program's full path: the PATH is not searched.")
_WITH_ARGUMENTS = PathFault(
    "is taken as one file name, spaces and all",
    "Name the program alone. Put its arguments in the _ARGS knob if there is one, or else in a script.",
)
# A folder's name may have spaces, and on Windows a program's too.
_ARGUMENTS = re.compile(r"\s--?\w|\s/\S|^/(?!/)(?:.*/)?[^/]*\s[^/]*$")
_RELATIVE = re.compile(r"[\w~][^:\\]*")
_REMOVED = PathFault(
    "does not exist any more", "Create the folder again, or restart HTCondor, which makes it."
)


def _check_of(rule: str, role: str | None = None) -> Check:
    """The check of the knobs whose facts lead to this rule."""

    @check(rule, role=role, uses=Evidence.FILE_FACTS | Evidence.RUNNING_VALUES)
    def path_unusable(host: Host) -> Iterator[Result]:
        for named in named_paths(host):
            if _rule_of(named.facts) == rule and not named.setting.is_redacted:
                try:
                    yield from _judged(host, named)
                except UnknownEvidence as missing:
                    yield Unknown(str(missing))

    return path_unusable


programs = _check_of("program-unusable")
files = _check_of("file-unusable")
folders = _check_of("folder-unusable")
cron_programs = _check_of("named-list-incomplete")
execute_folders = _check_of("execute-directory-invalid", role="STARTD")


def _rule_of(facts: PathKnob) -> str:
    if facts.rule:
        return facts.rule
    if facts.kind.is_run:
        return "program-unusable"
    return "file-unusable" if facts.kind is PathKind.FILE else "folder-unusable"


def _judged(host: Host, named: NamedPath) -> Iterator[Result]:
    setting, facts = named.setting, named.facts
    paths = facts.paths_in(setting.value)
    if "list" in facts.traits:
        # A default list also names what only some packages install.
        stock = _MACRO.sub(lambda macro: named.view[macro[1]].value, setting.default or "")
        paths = [path for path in paths if path not in facts.paths_in(stock)]
    if host.basis is Basis.LIVE or all(_is_in_tree(host, path, facts) for path in paths):
        faults = {path: fault for path in paths if (fault := _fault(host, path, named))}
    else:
        faults = {path: fault for path in paths if (fault := _fault_of_text(host, path, named))}
        if not faults:
            yield Unknown("a config tree has only its own files", lacks=Evidence.FILE_FACTS)
    if "any" in facts.traits and len(faults) < len(paths):
        return
    for path, fault in faults.items():
        yield Problem(
            f"{setting.name} names {path}, which {fault.text}, so {named.effect}.",
            blame=[setting],
            severity=facts.severity if fault.is_certain else min(facts.severity, Severity.WARNING),
            fix=fault.fix,
            subject=path if "list" in facts.traits else "",
        )


def _fault(host: Host, path: str, named: NamedPath) -> PathFault | None:
    if host.basis is Basis.LIVE and not is_full_path(host, path):
        fact = host.files.get(path)
        is_lost = fact is not None and fact.kind is FileKind.MISSING and not host.is_windows
        return _NOT_A_FULL_PATH if is_lost and named.facts.kind in (PathKind.PROGRAM, PathKind.HOOK) else None
    fault = path_fault(host, path, named.facts)
    if fault is None and "made" in named.facts.traits and host.files[path].kind is FileKind.MISSING:
        # The master makes it only as it starts.
        running = (daemon.settings.get(named.facts.name) for daemon in host.answering(named.view.subsystem))
        return _REMOVED if any(each is not None and each.expanded == path for each in running) else None
    return fault and (_fault_of_text(host, path, named) or fault)


def _fault_of_text(host: Host, path: str, named: NamedPath) -> PathFault | None:
    """What is wrong with a program's path, whichever files the host has."""
    if named.facts.kind not in (PathKind.PROGRAM, PathKind.HOOK) or "$" in path:
        return None
    if _ARGUMENTS.search(path):
        return _WITH_ARGUMENTS
    has_folder = named.view[named.setting.name.upper().removesuffix("_EXECUTABLE") + "_CWD"].raw
    return _NOT_A_FULL_PATH if _RELATIVE.fullmatch(path) and not (host.is_windows or has_folder) else None


def _is_in_tree(host: Host, path: str, facts: PathKnob) -> bool:
    """Whether the tree itself holds such a file. It has no empty folders, and nothing that a daemon writes."""
    root = (host.config["CONFIG_ROOT"].expanded or "").strip()
    is_read = facts.kind not in (PathKind.FOLDER, PathKind.OUTPUT)
    return is_read and bool(root) and os.path.normpath(path).startswith(root + os.sep) and path in host.files
