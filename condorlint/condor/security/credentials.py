"""What a host's daemons can prove themselves with, as far as the probe saw it."""

from __future__ import annotations

import ntpath
import re
from typing import NamedTuple

from condorlint.condor.values import as_flag
from condorlint.model.facts import FileKind, Token
from condorlint.model.host import Basis, Host
from condorlint.model.remembering import remembered
from condorlint.model.settings import Config, Setting, split_list

POOL_KEY = "POOL"


class Credentials(NamedTuple):
    """A host's tokens, signing keys (name and digest) and pool password, each None where it was not seen."""

    tokens: tuple[Token, ...] | None = None
    keys: tuple[tuple[str, str], ...] | None = None
    password: str | None = None
    lacks_certificate: bool = False


@remembered
def credentials_of(host: Host) -> Credentials:
    if host.basis is not Basis.LIVE or host.system is None:
        return Credentials()
    view, tokens = host.seen_by("MASTER"), _tokens(host, host.system.tokens)
    # On Windows the pool's password and key may be in the registry.
    if host.is_windows:
        return Credentials(tokens)
    password = host.files.get(_path(view, "SEC_PASSWORD_FILE"))
    lacks_certificate = any(_lacks(host, view, part) for part in ("CERTFILE", "KEYFILE"))
    return Credentials(tokens, _keys(host), password.digest if password else None, lacks_certificate)


def token_folder(host: Host) -> Setting:
    view = host.seen_by("MASTER")
    return view["SEC_TOKEN_DIRECTORY" if _path(view, "SEC_TOKEN_DIRECTORY") else "SEC_TOKEN_SYSTEM_DIRECTORY"]


def _tokens(host: Host, seen: tuple[Token, ...] | None) -> tuple[Token, ...] | None:
    """The tokens in the files that the daemons read, also those that have expired."""
    view = host.seen_by("MASTER")
    own_folder = _path(view, "SEC_TOKEN_DIRECTORY")
    # Other daemons look in their account's home, which the probe does not read.
    if not (own_folder in host.files if own_folder else host.runs_as_root) or seen is None:
        return None
    excluded = _path(view, "LOCAL_CONFIG_DIR_EXCLUDE_REGEXP")
    try:
        return tuple(
            each for each in seen if not (excluded and re.search(excluded, ntpath.basename(each.file)))
        )
    except re.error:
        return None


def key_paths(host: Host) -> dict[str, str] | None:
    """The signing keys' files by key name, or None when their folder could not be listed."""
    view = host.seen_by("MASTER")
    folder = _path(view, "SEC_PASSWORD_DIRECTORY")
    fact = host.files.get(folder)
    if fact is None or (fact.entries is None and fact.kind is not FileKind.MISSING):
        return None
    separator = "\\" if host.is_windows and not folder.startswith("/") else "/"
    paths = {name: folder + separator + name for name in fact.entries or () if name[:1] != "."}
    paths[POOL_KEY] = _path(view, "SEC_TOKEN_POOL_SIGNING_KEY_FILE") or f"{folder}/{POOL_KEY}"
    return paths


def _keys(host: Host) -> tuple[tuple[str, str], ...] | None:
    paths = key_paths(host)
    if paths is None:
        return None
    keys = []
    for name, path in sorted(paths.items()):
        fact = host.files.get(path)
        if fact is not None and fact.digest:
            keys.append((name, fact.digest))
        elif fact is None or fact.kind not in (FileKind.MISSING, FileKind.DIRECTORY):
            return None
    return tuple(keys)


def _lacks(host: Host, view: Config, part: str) -> bool:
    """Whether the host's certificate, or its key, is in none of the listed places."""
    knob = f"AUTH_SSL_SERVER_{part}"
    listed = _path(view, knob)
    paths = split_list(listed)
    if not all(path in host.files and host.files[path].kind is FileKind.MISSING for path in paths):
        return False
    if not paths or any(_path(host.seen_by(name), knob) != listed for name in host.daemons):
        return False
    # A collector may make itself one as it starts.
    bootstraps = host.runs("COLLECTOR") and as_flag(view["COLLECTOR_BOOTSTRAP_SSL_CERTIFICATE"]) is not False
    return not (bootstraps and _path(view, f"AUTH_SSL_AUTOGENERATE_{part}") in paths)


def _path(view: Config, knob: str) -> str:
    return (view[knob].expanded or "").strip()
