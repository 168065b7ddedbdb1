"""Blocks of loopback addresses, so that several test runs can share a machine."""

import os
import shutil
import tempfile
from pathlib import Path

from filelock import FileLock, Timeout


class Block:
    """A 127.77.N.0/24 network and an empty folder, held until release() or the end of the process."""

    def __init__(self):
        locks = Path("/tmp/condorlint-loopback")
        if not locks.exists():
            locks.mkdir(exist_ok=True)
            locks.chmod(0o1777)
        for number in range(1, 255):
            self._lock = FileLock(locks / f"{number}.lock", timeout=0, thread_local=False)
            try:
                self._lock.acquire()
            except (Timeout, PermissionError):
                continue
            self.prefix = f"127.77.{number}"
            self.folder = Path(tempfile.gettempdir()) / f"condorlint-lab-{os.getuid()}-{number}"
            # A run that was killed leaves its folder to the block's next holder.
            shutil.rmtree(self.folder, ignore_errors=True)
            self.folder.mkdir(mode=0o755)
            return
        raise RuntimeError("every block of loopback addresses is in use")

    def address(self, number):
        return f"{self.prefix}.{number}"

    def release(self):
        shutil.rmtree(self.folder, ignore_errors=True)
        self._lock.release()
