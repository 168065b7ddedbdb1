"""Keys, passwords and tokens that other accounts can read."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from condorlint.checks import Evidence, Observed, Problem, Result, Unknown, check
from condorlint.condor.security.credentials import key_paths
from condorlint.condor.security.policy import version_of
from condorlint.model.facts import FileFact, FileKind
from condorlint.model.host import Host
from condorlint.model.report import Severity

_TOKENS_CHECKED_SINCE = (23, 7, 1)


@check("secret-file-permissions", needs=Evidence.FILE_FACTS)
def secrets_exposed(host: Host) -> Iterator[Result]:
    if host.is_windows:
        return
    view = host.seen_by("MASTER")
    folder = view["SEC_TOKEN_SYSTEM_DIRECTORY"].value
    tokens, keys = host.files.get(folder), key_paths(host)
    if keys is None or tokens is None or (tokens.entries is None and tokens.kind is not FileKind.MISSING):
        yield Unknown("the folders of the keys and tokens could not be listed")
    password = view["SEC_PASSWORD_FILE"].value
    for path in dict.fromkeys((password, *(keys or {}).values())):
        knob = "SEC_PASSWORD_FILE" if path == password else "SEC_PASSWORD_DIRECTORY"
        yield from _refused_file(host, path, knob, is_refused=True)
    if tokens is None or tokens.kind is not FileKind.DIRECTORY:
        return
    names = [name for name in tokens.entries or () if not name.startswith(".")]
    for name in names:
        is_refused = version_of(host) >= _TOKENS_CHECKED_SINCE
        yield from _refused_file(host, f"{folder}/{name}", "SEC_TOKEN_SYSTEM_DIRECTORY", is_refused)
    if names and (tokens.mode or 0) & 0o077:
        yield Problem(
            "Other accounts have access to the folder of the daemons' tokens.",
            blame=_described(folder, tokens),
            knobs=["SEC_TOKEN_SYSTEM_DIRECTORY"],
            severity=Severity.WARNING,
            fix=f"Set the mode of {folder} to 700.",
            subject=folder,
        )


def _refused_file(host: Host, path: str, knob: str, is_refused: bool) -> Iterator[Problem]:
    fact = host.files.get(path)
    if fact is None or fact.kind is not FileKind.FILE or fact.mode is None:
        return
    faults = ["is open to other accounts"] if fact.mode & 0o077 else []
    if fact.uid and host.runs_as_root:
        faults.append("does not belong to root")
    if faults:
        effect = "HTCondor refuses it" if is_refused else "HTCondor 23.7.1 and later will refuse it"
        yield Problem(
            f"{path} {' and '.join(faults)}, so {effect}, and authentication with it fails.",
            blame=_described(path, fact),
            knobs=[knob],
            severity=None if is_refused else Severity.WARNING,
            subject=path,
        )


def _described(path: str, fact: FileFact) -> Sequence[Observed]:
    return [Observed(path, f"mode {fact.mode or 0:04o}, owner {fact.owner or fact.uid}")]
