"""Why an account cannot use a path in the way that a knob needs."""

from __future__ import annotations

import ntpath
import posixpath
import stat
from collections.abc import Iterator
from typing import NamedTuple

from condorlint.condor.file_contents import interpreter_paths
from condorlint.condor.knobs.paths import Account, PathKind, PathKnob
from condorlint.model.errors import UnknownEvidence
from condorlint.model.facts import FileFact, FileKind
from condorlint.model.host import Basis, Host
from condorlint.model.remembering import remembered

_READ, _WRITE, _RUN = stat.S_IROTH, stat.S_IWOTH, stat.S_IXOTH
_OWN_STREAMS = ("/dev/std", "/dev/fd/", "/dev/console", "/proc/")
_WHO = {Account.ROOT: "root", Account.CONDOR: "HTCondor's account", Account.USER: "the users' accounts"}


class PathFault(NamedTuple):
    # The words after the path, such as "does not exist".
    text: str
    fix: str
    # False where something that the probe does not see may put it right.
    is_certain: bool = True


def is_full_path(host: Host, path: str) -> bool:
    """Whether the path is the same for every process. A Windows share may be open to the service alone."""
    return path[1:3] in (":\\", ":/") if host.is_windows else path.startswith("/")


def path_fault(host: Host, path: str, knob: PathKnob) -> PathFault | None:
    """The first fault of a full path. Raises UnknownEvidence if the probe could not see it."""
    # Such as /dev/stdout, which is another file for the daemon than for the probe.
    if knob.kind is PathKind.OUTPUT and path.startswith(_OWN_STREAMS):
        return None
    return next(_faults(host, path, knob), None)


def belongs_to_condor(host: Host, fact: FileFact) -> bool | None:
    """Whether HTCondor's account owns the file, or None if its owner is unknown."""
    uid = _condor_uid(host)
    if uid and fact.uid is not None:
        return str(fact.uid) == uid
    if fact.owner in (None, "UNKNOWN") or uid:
        return False if fact.uid is not None else None
    return fact.owner == "condor"


@remembered
def _condor_uid(host: Host) -> str:
    """The uid of HTCondor's account, or "" where that is the account named condor."""
    uids = (daemon.settings.get("REAL_UID") for daemon in host.daemons.values())
    running = next((uid.expanded for uid in uids if uid is not None and uid.expanded), None)
    if running not in (None, "0"):
        return str(running)
    # A personal pool that is not running shows itself only by who owns its configuration.
    root = host.files.get(host.sources[0].name) if host.sources and running is None else None
    given = (host.seen_by("MASTER")["CONDOR_IDS"].expanded or "").strip().partition(".")[0]
    return given or str(root.uid if root and root.uid else "")


def _faults(host: Host, path: str, knob: PathKnob) -> Iterator[PathFault]:
    fact, above = _seen(host, path), _above(host, path)
    if host.basis is Basis.LIVE:
        yield from _closed_folders(host, above, knob.account)
    if fact.kind is FileKind.MISSING:
        yield from _missing(host, path, above, knob)
    elif knob.kind is PathKind.FOLDER:
        if fact.kind is not FileKind.DIRECTORY:
            yield PathFault("is not a directory", "Name a folder.")
        elif "writes" in knob.traits and _denies(host, fact, knob.account, _WRITE):
            yield _closed("is not writable", path, fact, knob.account)
        elif _denies(host, fact, knob.account, _RUN):
            yield _closed("cannot be entered", path, fact, knob.account)
    elif fact.kind is FileKind.DIRECTORY:
        yield PathFault("is a folder", "Name a file.")
    elif knob.kind.is_run:
        yield from _program_faults(host, path, fact, knob)
    elif knob.kind is PathKind.OUTPUT:
        if _denies(host, fact, knob.account, _WRITE):
            yield _closed("is not writable", path, fact, knob.account)
    elif _denies(host, fact, knob.account, _READ):
        yield _closed("is not readable", path, fact, knob.account)


def _missing(host: Host, path: str, above: list[str], knob: PathKnob) -> Iterator[PathFault]:
    if knob.kind is PathKind.OUTPUT or ("made" in knob.traits and not host.is_windows):
        yield from _cannot_be_made(host, above[0], knob)
    elif knob.kind is PathKind.FOLDER:
        yield PathFault("does not exist", "Create the folder for HTCondor's account, or correct the path.")
    elif knob.kind.is_run and " " in path and not host.is_windows:
        yield PathFault("does not exist", "Name the program alone: this knob takes no arguments.")
    # Windows finds a program without its ending.
    elif not (host.is_windows and knob.kind.is_run and not ntpath.splitext(path)[1]):
        yield PathFault("does not exist", "Install it on the host, or correct the path.")


def _cannot_be_made(host: Host, folder: str, knob: PathKnob) -> Iterator[PathFault]:
    fact = _seen(host, folder)
    if fact.kind is not FileKind.DIRECTORY:
        if not _master_makes(host, folder):
            fix = f"Create {folder} for HTCondor's account."
            yield PathFault(f"is in {folder}, a folder that does not exist", fix)
    elif knob.kind is PathKind.OUTPUT and _denies(host, fact, knob.account, _WRITE):
        # A schedd takes over its spool.
        is_spool = host.runs("SCHEDD") and folder == host.seen_by("SCHEDD")["SPOOL"].value
        if not is_spool:
            yield _closed("is in a folder that is not writable", folder, fact, knob.account)


def _master_makes(host: Host, folder: str) -> bool:
    """Whether the master makes the folder as it starts, in time for what goes into it."""
    view = host.seen_by("MASTER")
    is_named = folder in (view[name].value.rstrip("/") for name in ("LOCAL_DIR", "SPOOL", "LOCK", "RUN"))
    parent = host.files.get(posixpath.dirname(folder))
    is_in_time = not host.is_windows and folder != view["LOG"].value.rstrip("/")
    return is_named and is_in_time and parent is not None and parent.kind is FileKind.DIRECTORY


def _program_faults(host: Host, path: str, fact: FileFact, knob: PathKnob) -> Iterator[PathFault]:
    if host.is_windows:
        return
    if fact.mode is not None and not fact.mode & 0o111:
        yield PathFault("is not executable", f"Run chmod 755 {path}")
    if _denies(host, fact, knob.account, _RUN):
        yield _closed("is not executable", path, fact, knob.account)
    if fact.interpreter and _denies(host, fact, knob.account, _READ):
        yield _closed("is a script that is not readable", path, fact, knob.account)
    if knob.kind is PathKind.HOOK and host.basis is Basis.LIVE:
        for place, text in ((path, "is"), (posixpath.dirname(path), "is in a folder that is")):
            if place in host.files and (host.files[place].mode or 0) & _WRITE:
                text += " writable by every account, which HTCondor refuses in a hook"
                yield PathFault(text, f"Run chmod o-w {place}, or move the hook.")
    if fact.has_carriage_return:
        yield PathFault("has Windows line ends, which spoil its #! line", "Save it with Unix line ends.")
    if fact.interpreter == "" and knob.kind is not PathKind.COMMAND:
        yield PathFault(
            "does not start with a #! line", "Make #!/bin/sh, or its interpreter, the very first bytes."
        )
    if fact.interpreter and host.basis is Basis.LIVE:
        places = interpreter_paths(fact.interpreter)
        if all(place in host.files and host.files[place].kind is FileKind.MISSING for place in places):
            text = f"needs the interpreter {fact.interpreter}, which is not installed"
            yield PathFault(text, "Install it, or correct the #! line.", is_certain=len(places) == 1)


def _closed_folders(host: Host, above: list[str], account: Account) -> Iterator[PathFault]:
    # Whoever keeps the whole installation in a private folder runs it as that folder's owner.
    private = _above(host, host.sources[0].name) if host.sources else []
    for folder in above:
        fact = None if folder in private else host.files.get(folder)
        if fact and fact.kind is FileKind.DIRECTORY and _denies(host, fact, account, _RUN):
            yield _closed(f"is below {folder}, which cannot be entered", folder, fact, account)


def _denies(host: Host, fact: FileFact, account: Account, right: int) -> bool:
    """Whether the mode surely withholds the right. The account may be in any group but root's."""
    if account is Account.ROOT or host.basis is not Basis.LIVE or fact.mode is None:
        return False
    is_condors = belongs_to_condor(host, fact)
    if is_condors is None:
        return not fact.mode & (right | right << 3 | right << 6)
    # In a personal pool the jobs run under HTCondor's account.
    if is_condors and (account is Account.CONDOR or _is_personal(host)):
        return not fact.mode & right << 6
    if account is Account.USER and not is_condors and fact.uid != 0 and fact.mode & right << 6:
        return False
    closed_groups = ("root", "condor") if account is Account.USER else ("root",)
    return not fact.mode & right and not (fact.mode & right << 3 and fact.group not in closed_groups)


def _is_personal(host: Host) -> bool:
    return not host.runs_as_root or bool(_condor_uid(host) and not host.seen_by("MASTER")["CONDOR_IDS"].raw)


def _closed(text: str, path: str, fact: FileFact, account: Account) -> PathFault:
    described = f"mode {fact.mode or 0:04o}" + (f" and belongs to {fact.owner}" if fact.owner else "")
    return PathFault(
        f"{text} by {_WHO[account]}", f"Change the owner or mode of {path}, which has {described}."
    )


def _seen(host: Host, path: str) -> FileFact:
    fact = host.files.get(path)
    if fact is None or fact.kind is FileKind.HIDDEN:
        raise UnknownEvidence("a path that a setting names could not be examined")
    return fact


def _above(host: Host, path: str) -> list[str]:
    """The folders above a full path, the nearest first, spelt as the probe spells them."""
    separators = "\\/" if host.is_windows else "/"
    path = path.rstrip(separators) or path
    ends = [at for at, letter in enumerate(path) if letter in separators] or [len(path)]
    return [path[: at + (at == ends[0])] for at in reversed(ends)]
