"""What ssh_config says about a host, as the system's `ssh -G` reports it."""

from __future__ import annotations

import getpass
import glob
import os
import re
import threading
from contextlib import closing
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from condorlint.model.inventory import Target
from condorlint.transport.attempts import Attempt, raise_if_shortage
from condorlint.transport.base import TransportError
from condorlint.transport.conversation import last_words
from condorlint.transport.process import Process
from condorlint.transport.ssh.algorithms import Algorithms

Options = dict[str, list[str]]

# Any other keyword in ssh_config makes `auto` use the system's ssh.
_GIVEN_TO_PARAMIKO = (
    r"host|hostname|user|port|identityfile|identitiesonly|(user|global)knownhostsfile"
    r"|ciphers|macs|kexalgorithms|hostkeyalgorithms|pubkeyacceptedalgorithms|requiredrsasize"
)
# These apply to host certificates and to logins without a key, which always go to the system's ssh.
_LEFT_TO_OPENSSH = r"gssapi.*|casignaturealgorithms|hostbasedaccepted.*"
# The inventory and the time limit decide these, or they do nothing for one short command without a terminal.
_WITHOUT_EFFECT = (
    r"hashknownhosts|stricthostkeychecking|updatehostkeys|visualhostkey|sendenv|forward.*|xauthlocation"
    r"|serveralive.*|tcpkeepalive|connecttimeout|compression|loglevel|addkeystoagent|batchmode|requesttty"
    r"|ignoreunknown|canonicalizepermittedcnames"
)
_ORDINARY = re.compile("|".join((_GIVEN_TO_PARAMIKO, _LEFT_TO_OPENSSH, _WITHOUT_EFFECT)), re.IGNORECASE)
# To ignore one of these would take a route, or trust a key, that ssh_config forbids.
_NEVER_IGNORED = ("ProxyJump", "ProxyCommand", "RevokedHostKeys")
# OpenSSH renamed this keyword in 8.5.
_RENAMED = {"pubkeyacceptedkeytypes": "pubkeyacceptedalgorithms"}
_STRUCTURE = re.compile(r"^[ \t]*(host|match|include)[ \t=]+(.*)$", re.IGNORECASE | re.MULTILINE)
_WORD = re.compile(r'"([^"]*)"|(\S+)')
# ssh puts both into the shell command of a proxy.
_ADDRESS = re.compile(r"[\w:][\w.:%-]*")
_USER = re.compile(r"[^-\x00-\x20'`\";&<>|(){}$][^\x00-\x1f'`\";&<>|(){}$]*\$?")
_WITHOUT_SSH = {
    "identityfile": ["~/.ssh/id_rsa", "~/.ssh/id_ecdsa", "~/.ssh/id_ed25519"],
    "userknownhostsfile": ["~/.ssh/known_hosts"],
    "globalknownhostsfile": ["/etc/ssh/ssh_known_hosts"],
}


@dataclass(frozen=True)
class SshSettings:
    address: str
    port: int
    user: str
    key_files: tuple[Path, ...]
    only_these_keys: bool
    known_hosts: tuple[Path, ...]
    algorithms: Algorithms
    # The keywords that paramiko cannot honour, and those of them that must not be ignored.
    unsupported: tuple[str, ...]
    essential: tuple[str, ...]


def address_of(target: Target) -> str:
    return (target.address or target.name).removeprefix("[").removesuffix("]")


def check_names(target: Target) -> None:
    if not _ADDRESS.fullmatch(address_of(target)):
        raise TransportError(f"{address_of(target)!r} is not a host name or address")
    if target.user is not None and not _USER.fullmatch(target.user):
        raise TransportError(f"{target.user!r} is not a user name")


def destination_args(target: Target) -> list[str]:
    args = ["-F", str(target.ssh_config)] if target.ssh_config else []
    if target.port:
        args += ["-p", str(target.port)]
    if target.user:
        args += ["-l", target.user]
    return [*args, "--", address_of(target)]


class _HostPatterns:
    def __init__(self, patterns: list[str]) -> None:
        self._names = set(patterns)
        self._wildcards = sorted(each.replace("[", "[[]") for each in self._names if {"*", "?"} & set(each))

    def matching(self, address: str) -> object:
        """Return a value that is equal for two addresses that no Host line tells apart."""
        return tuple(
            (name if name in self._names else None, *(fnmatchcase(name, each) for each in self._wildcards))
            for name in (address, address.lower())
        )


class SshConfig:
    def __init__(self, program: str | None) -> None:
        self._program = program
        self._lock = threading.Lock()
        self._built_in: Options | None = None
        self._patterns: dict[Path | None, _HostPatterns | None] = {}
        self._shared: dict[object, Options] = {}

    def settings(self, target: Target, attempt: Attempt) -> SshSettings:
        if self._program:
            options = self._options(target, attempt)
            built_in = self._built_in or {}
            changed = {name for name, value in options.items() if value != built_in.get(name)}
        elif target.ssh_config:
            raise TransportError("ssh_config needs ssh on the controller's PATH; install OpenSSH's client")
        else:
            options, changed = _WITHOUT_SSH, set()

        def first(name: str, default: str = "") -> str:
            return options.get(name, [default])[0]

        key_files = [target.key_file] if target.key_file else _paths(options.get("identityfile", []))
        user_files = _paths(first("userknownhostsfile").split())
        return SshSettings(
            address=first("hostname", address_of(target)),
            port=int(first("port", str(target.port or 22))),
            user=first("user") or target.user or getpass.getuser(),
            key_files=tuple(key_files),
            only_these_keys=bool(target.key_file) or first("identitiesonly") == "yes",
            known_hosts=(
                *([target.known_hosts] if target.known_hosts else user_files),
                *_paths(first("globalknownhostsfile").split()),
            ),
            algorithms=Algorithms({name: options[name] for name in changed}),
            unsupported=tuple(sorted(name for name in changed if not _ORDINARY.fullmatch(name))),
            essential=tuple(name for name in _NEVER_IGNORED if name.lower() in changed),
        )

    def ask(self, args: list[str], attempt: Attempt) -> Options:
        """Return the options that one run of `ssh -G` prints."""
        stdout = stderr = b""
        with closing(Process([self._program or "ssh", "-G", *args], attempt)) as process:
            while (chunks := process.read()) is not None:
                attempt.check()
                stdout, stderr = stdout + chunks[0], stderr + chunks[1]
            if process.status(stderr):
                raise TransportError(f"ssh cannot use its configuration: {last_words(stderr)}")
        options: Options = {}
        for line in os.fsdecode(stdout).splitlines():
            name, _, value = line.partition(" ")
            options.setdefault(_RENAMED.get(name, name), []).append(value)
        return options

    def _options(self, target: Target, attempt: Attempt) -> Options:
        """Return the host's options, asking once for all hosts that match the same Host lines."""
        address = address_of(target)
        with self._lock:
            if self._built_in is None:
                self._built_in = self.ask(["-F", os.devnull, "host.invalid"], attempt)
            if target.ssh_config not in self._patterns:
                self._patterns[target.ssh_config] = _host_patterns(target.ssh_config)
            patterns = self._patterns[target.ssh_config]
            if patterns is not None:
                key = (target.ssh_config, target.port, target.user, patterns.matching(address))
                if key not in self._shared:
                    options = self.ask(destination_args(target), attempt)
                    if not _names_the_host(options, address):
                        del options["hostname"]
                    self._shared[key] = options
                    return options
                if "hostname" not in self._shared[key]:
                    return self._shared[key]
        return self.ask(destination_args(target), attempt)


def _names_the_host(options: Options, address: str) -> bool:
    """Whether the answer holds for this host alone."""
    return options["hostname"] != [address.lower()] or any(
        address.lower() in path for path in options.get("userknownhostsfile", [])
    )


def _paths(names: list[str]) -> list[Path]:
    return [Path(os.path.expanduser(name)) for name in names]


def _host_patterns(config: Path | None) -> _HostPatterns | None:
    """Return the patterns of all Host lines, or None if a Match line may tell any hosts apart."""
    personal = Path(os.path.expanduser("~/.ssh"))
    system = Path(os.environ["PROGRAMDATA"], "ssh") if os.name == "nt" else Path("/etc/ssh")
    pending = [config] if config else [personal / "config", system / "ssh_config"]
    seen: set[Path] = set()
    patterns: list[str] = []
    while pending:
        file = pending.pop()
        seen.add(file)
        try:
            text = file.read_text(encoding="utf-8", errors="replace")
        except OSError as error:
            raise_if_shortage(error)
            continue
        for keyword, rest in _STRUCTURE.findall(text):
            words = [quoted or bare for quoted, bare in _WORD.findall(rest)]
            if keyword.lower() == "host":
                patterns += [word.removeprefix("!") for word in words]
            elif keyword.lower() == "match":
                if not {word.lower() for word in words} <= {"final", "all"}:
                    return None
            elif "%" in rest or "$" in rest:
                return None
            else:
                globs = [str(folder / path) for path in _paths(words) for folder in (personal, system)]
                pending += {Path(found).resolve() for each in globs for found in glob.glob(each)} - seen
    return _HostPatterns(patterns)
