"""Refuses a file that would take far more memory than any snapshot of its size."""

from __future__ import annotations

from pathlib import Path

from condorlint.model.errors import InputError
from condorlint.model.host import Host

MAX_HOSTS = 200_000
MAX_LINE_BYTES = 128 * 1024 * 1024
MAX_TOTAL_BYTES = 1024 * 1024 * 1024
MAX_LINE_VALUES = 5_000_000
MAX_LINE_CONTAINERS = 1_000_000

# Rough bytes of memory. Real snapshots take about a hundred times the size of their file.
_FREE = 200 * 1024 * 1024
_PER_FILE_BYTE = 1000
_PER_VALUE = 50
_PER_CONTAINER = 100
_PER_SETTING_IN_A_VIEW = 16


class SizeLimits:
    def __init__(self, path: Path, file_size: int) -> None:
        self._path = path
        self._memory_left = _FREE + _PER_FILE_BYTE * file_size
        self._unpacked = 0

    def admit_count(self, hosts: int) -> None:
        if hosts > MAX_HOSTS:
            raise self._refusal(f"a snapshot may hold {MAX_HOSTS:,} hosts")

    def admit_line(self, line: bytes) -> None:
        """Refuse a line that is too large to parse."""
        self._unpacked += len(line)
        if len(line) > MAX_LINE_BYTES or self._unpacked > MAX_TOTAL_BYTES:
            limits = f"{MAX_TOTAL_BYTES >> 20} MiB in all and {MAX_LINE_BYTES >> 20} MiB a host"
            raise self._refusal(f"a snapshot may unpack to {limits}")
        values, containers = line.count(b","), line.count(b"[") + line.count(b"{")
        if values > MAX_LINE_VALUES or containers > MAX_LINE_CONTAINERS:
            limits = f"{MAX_LINE_VALUES:,} values in {MAX_LINE_CONTAINERS:,} lists and records"
            raise self._refusal(f"a host may have {limits}")
        self._spend(len(line) + _PER_VALUE * values + _PER_CONTAINER * containers)

    def admit_host(self, host: Host) -> None:
        """Refuse a host that refers to more shared settings than the rules could copy for its views."""
        views = host.views.values()
        settings = sum(len(view.own) + len(view.overrides) for view in views)
        settings += sum(len(daemon.settings) for daemon in host.daemons.values())
        self._spend(_PER_SETTING_IN_A_VIEW * settings + sum(len(view.defaults) for view in views) // 4)

    def _spend(self, memory: int) -> None:
        self._memory_left -= memory
        if self._memory_left < 0:
            raise self._refusal("it expands to far more than a real snapshot of its size")

    def _refusal(self, reason: str) -> InputError:
        return InputError(f"{self._path}: too large; {reason}")
