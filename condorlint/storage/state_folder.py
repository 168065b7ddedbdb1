"""The folder of the periodic report."""

from __future__ import annotations

import contextlib
import os
import re
import secrets
from collections.abc import Iterator
from pathlib import Path

from condorlint.files.atomic import PRIVATE, TEMPORARY_PREFIX, write_atomically
from condorlint.model.changes import Difference
from condorlint.model.errors import InputError
from condorlint.model.host import Host
from condorlint.model.pool import Snapshot
from condorlint.model.secrets import DigestKey
from condorlint.storage.snapshot_file import read_snapshot, write_snapshot
from condorlint.storage.state import BLANK, State, damaged, encode_record, read_record

_PRIVATE_FOLDER = 0o700
_LOCK = "condorlint.lock"
_TEMPORARY = re.compile(re.escape(TEMPORARY_PREFIX) + r"\w+\.tmp")
_NUMBERED = re.compile(r"[0-9]{8,}\.(snapshot|held|changes)")


class StateFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._state_file = path / "state.json"
        self._key_file = path / "digest.key"
        self._runs = path / "runs"

    def read(self) -> State:
        """The last committed state, which can be read without the lock."""
        with self._explained():
            if not self._state_file.exists():
                raise InputError(f"{self.path} holds no state; `condorlint report --state` makes it")
        return read_record(self._state_file, State)

    @contextlib.contextmanager
    def locked(self) -> Iterator[State]:
        """Make the folder if need be, and yield its state under a lock that ends with the process."""
        from filelock import FileLock, Timeout

        lock = FileLock(self.path / _LOCK, timeout=0, mode=PRIVATE)
        with self._explained():
            self._claim()
            try:
                lock.acquire()
            except Timeout:
                raise InputError(
                    f"another run is using {self.path}, so this one did nothing. "
                    "If that happens often, run the report less often."
                ) from None
        try:
            with self._explained():
                if not self._state_file.exists():
                    write_atomically(self._state_file, encode_record(BLANK))
                state = self.read()
                self._runs.mkdir(_PRIVATE_FOLDER, exist_ok=True)
            yield state
        finally:
            lock.release()

    def key(self) -> DigestKey:
        """The key that marks secrets, which is kept apart so that a snapshot is safe to pass on."""
        with self._explained():
            if not self._key_file.exists():
                write_atomically(self._key_file, secrets.token_hex(32).encode("ascii") + b"\n")
            secret = self._key_file.read_bytes().strip()
        if not re.fullmatch(rb"[0-9a-f]{64}", secret):
            raise InputError(
                f"{self._key_file}: the key is damaged; restore it, or delete it to get a new one"
            )
        return DigestKey(secret)

    def last_readings(self, state: State) -> dict[str, Host]:
        """The hosts of the last snapshot, with the earlier reading of each that it could not read."""
        if not state.snapshots:
            return {}
        number = state.snapshots[-1].number
        try:
            hosts = read_snapshot(self._file(number, "snapshot")).hosts
            if self._file(number, "held").exists():
                hosts += read_snapshot(self._file(number, "held")).hosts
        except InputError as error:
            raise damaged(str(error)) from None
        return {host.name: host for host in hosts}

    def keep_snapshot(self, number: int, snapshot: Snapshot, held: tuple[Host, ...]) -> None:
        write_snapshot(self._file(number, "snapshot"), snapshot)
        if held:
            write_snapshot(self._file(number, "held"), Snapshot(held))

    def keep_changes(self, number: int, changes: Difference) -> None:
        write_atomically(self._file(number, "changes"), encode_record(changes))

    def changes(self, number: int) -> Difference:
        return read_record(self._file(number, "changes"), Difference)

    def publish(self, name: str, text: str) -> None:
        write_atomically(self.path / name, text.encode("utf-8", "backslashreplace"))

    def commit(self, state: State) -> None:
        """Replace `state.json`, which is the one step that makes a run count."""
        write_atomically(self._state_file, encode_record(state))
        self.sweep(state)

    def sweep(self, state: State) -> None:
        """Remove our files that the state does not list, which is safe only under the lock."""
        needed = {
            *(self._file(each.number, "snapshot") for each in state.snapshots),
            *(self._file(each.number, "held") for each in state.snapshots[-1:]),
            *(self._file(each.number, "changes") for each in state.changes),
        }
        with self._explained():
            spare = [path for path in self._runs.iterdir() if _NUMBERED.fullmatch(path.name)]
            for folder in (self.path, self._runs):
                spare += (path for path in folder.iterdir() if _TEMPORARY.fullmatch(path.name))
            for path in set(spare) - needed:
                # On Windows a reader can hold a file; the next run tries again.
                with contextlib.suppress(OSError):
                    path.unlink()

    def _file(self, number: int, kind: str) -> Path:
        return self._runs / f"{number:08d}.{kind}"

    def _claim(self) -> None:
        """Make the folder, or refuse one that holds someone else's files."""
        if self.path.exists() and not self.path.is_dir():
            raise InputError(f"--state {self.path} is not a folder")
        self.path.mkdir(_PRIVATE_FOLDER, parents=True, exist_ok=True)
        names = {name for name in os.listdir(self.path) if not _TEMPORARY.fullmatch(name)}
        foreign = sorted(names - {_LOCK, "lost+found"})
        if self._state_file.exists():
            if _LOCK not in names:
                self.read()
        elif foreign:
            raise InputError(
                f"{self.path} has no state.json, and is not empty (it holds {foreign[0]}); "
                "give --state a new or empty folder"
            )
        else:
            # It may be another user's, or on a file system without modes. The files are private anyway.
            with contextlib.suppress(OSError):
                self.path.chmod(_PRIVATE_FOLDER)

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise InputError(f"cannot use the state folder {self.path}: {error.strerror or error}") from None
