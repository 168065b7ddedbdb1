"""The commands that a startd handles for a check, and for one whole dump, by its own log."""

from tests.benchmark.measure import Row
from tests.rig.cli import condorlint
from tests.rig.pool import Pool


def measure(folder):
    with Pool() as pool, pool.staged("ep1", "STARTD_DEBUG = D_COMMAND\nMAX_STARTD_LOG = 100 Mb\n"):

        def handled():
            return int(
                pool.run("ep1", "grep -c 'Calling HandleReq' /var/log/condor/StartLog", check=False).stdout
            )

        before = handled()
        assert condorlint("collect", pool.inventory(), "-o", folder / "snapshot").returncode == 0
        ours = handled() - before
        # Safe only because this config is known to be sound.
        pool.run("ep1", "condor_config_val -startd -dump")
        dump = handled() - before - ours
    assert ours
    yield Row("queries to a startd / one whole dump", f"{ours} / {dump}", ours / dump, 0.25)
