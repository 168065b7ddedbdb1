"""Locks by which one test of a parallel run has the machine to itself."""

import contextlib

from filelock import FileLock


@contextlib.contextmanager
def turn(folder, worker, workers, alone):
    """A worker holds its own lock while it runs a test, and every worker's for a test that runs alone."""
    with contextlib.ExitStack() as held:
        # Whoever waits for a test to end stands in the door, so that no new test starts.
        with FileLock(folder / "door.lock"):
            for each in workers if alone else [worker]:
                held.enter_context(FileLock(folder / f"{each}.lock"))
        yield
