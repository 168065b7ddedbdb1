"""Log in with paramiko, loading keys and known hosts once for the whole run."""

from __future__ import annotations

import threading
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from functools import lru_cache
from itertools import islice

import paramiko

from condorlint.model.inventory import Target
from condorlint.transport.attempts import Attempt, require_descriptor
from condorlint.transport.base import TransportError
from condorlint.transport.ssh import reasons
from condorlint.transport.ssh.algorithms import Algorithms
from condorlint.transport.ssh.config import SshSettings
from condorlint.transport.ssh.connection import Connection
from condorlint.transport.ssh.keys import KeyFile, load_key
from condorlint.transport.ssh.known_hosts import HostKey, KnownHosts
from condorlint.transport.ssh.reasons import BeyondParamiko

# sshd allows six tries by default, and the password needs one of them.
_KEYS_BEFORE_PASSWORD = 4


class ParamikoClient:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._known_hosts = lru_cache(maxsize=None)(KnownHosts)
        self._key_file = lru_cache(maxsize=None)(load_key)

    @contextmanager
    def connect(
        self,
        target: Target,
        settings: SshSettings,
        password: str | None,
        attempt: Attempt,
        can_fall_back: bool,
    ) -> Iterator[Connection]:
        with self._lock:
            known_hosts = self._known_hosts(settings.known_hosts if target.verify_host_key else ())
            key_files = [self._key_file(path) for path in settings.key_files]
        known = known_hosts.keys(settings.address, settings.port)
        if can_fall_back and known_hosts.needs_openssh(settings.address, settings.port):
            raise BeyondParamiko(reasons.UNKNOWN_HOST_KEY)

        def log_in() -> None:
            algorithms = settings.algorithms
            transport = connection.open(
                settings.address, settings.port, {kind for kind, _ in known}, algorithms
            )
            host_key = transport.get_remote_server_key()
            if not algorithms.is_long_enough(host_key.get_name(), host_key.get_bits()):
                raise TransportError(reasons.SHORT_HOST_KEY)
            if target.verify_host_key:
                _verify(host_key, known, known_hosts.revoked)
            with closing(_keys(key_files, settings.only_these_keys)) as keys:
                allowed = (key for key in keys if _is_allowed(key, algorithms))
                accepted = _offer_keys(transport, settings.user, allowed, password is not None)
            if accepted:
                return
            if password is None or not transport.is_active():
                raise BeyondParamiko((target.key_file and key_files[0].problem) or reasons.KEY_REJECTED)
            _offer_password(transport, settings.user, password)

        with closing(Connection(attempt)) as connection:
            connection.within_deadline(log_in)
            yield connection


def _verify(key: paramiko.PKey, known: list[HostKey], revoked: set[HostKey]) -> None:
    offered = (key.get_name(), key.get_base64())
    if offered in revoked:
        raise TransportError(reasons.REVOKED_HOST_KEY)
    if offered in known:
        return
    if any(kind == key.get_name() for kind, _ in known):
        raise TransportError(reasons.CHANGED_HOST_KEY)
    raise BeyondParamiko(reasons.UNKNOWN_HOST_KEY)


def _keys(files: list[KeyFile], only_these: bool) -> Generator[paramiko.PKey, None, None]:
    for file in files:
        yield from file.keys
    wanted = {file.public for file in files if not file.keys}
    if only_these and not wanted:
        return
    require_descriptor()
    try:
        agent = paramiko.Agent()
    except (paramiko.SSHException, OSError):
        return
    with closing(agent):
        for key in agent.get_keys():
            if not only_these or None in wanted or key.get_base64() in wanted:
                yield key


def _is_allowed(key: paramiko.PKey, algorithms: Algorithms) -> bool:
    key_type = key.public_blob.key_type if key.public_blob else key.get_name()
    return algorithms.allows_login_with(key_type) and algorithms.is_long_enough(key_type, key.get_bits())


def _offer_keys(
    transport: paramiko.Transport, user: str, keys: Iterator[paramiko.PKey], has_password: bool
) -> bool:
    for key in islice(keys, _KEYS_BEFORE_PASSWORD if has_password else None):
        try:
            transport.auth_publickey(user, key)
        except paramiko.BadAuthenticationType:
            return False
        except (paramiko.SSHException, ValueError):
            if not transport.is_active():
                return False
        if transport.is_authenticated():
            return True
    return False


def _offer_password(transport: paramiko.Transport, user: str, password: str) -> None:
    try:
        # This turns to keyboard-interactive only if the server takes no plain passwords.
        transport.auth_password(user, password)
    except paramiko.BadAuthenticationType as error:
        if "keyboard-interactive" not in error.allowed_types:
            raise BeyondParamiko(reasons.NO_PASSWORDS) from None
    except paramiko.AuthenticationException:
        if not transport.is_active():
            raise TransportError(reasons.CLOSED_BEFORE_LOGIN) from None
    if not transport.is_authenticated():
        raise TransportError(reasons.WRONG_PASSWORD)
