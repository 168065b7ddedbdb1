"""The periodic report on the real pool, in the environment that cron gives it."""

import subprocess
import sys

from tests.report.site import digest


def test_a_fault_and_an_outage_are_each_told_once(pool, tmp_path):
    command = [sys.executable, "-m", "condorlint", "report", pool.inventory(), "--state", tmp_path / "state"]

    def cron(*options):
        result = subprocess.run(
            [*command, *options],
            env={"PATH": "/usr/bin:/bin", "LANG": "C", "HOME": str(tmp_path)},
            cwd="/",
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            start_new_session=True,
            timeout=300,
        )
        assert result.stderr == ""
        return result.returncode, result.stdout

    def news():
        code, text = cron("--format", "json")
        return code, digest(text)

    fault = ("uid-domain-mismatch", "ep1.pool.test")
    code, text = cron()
    assert (code, text.startswith("First report.")) == (0, True), text
    assert cron() == (0, "")

    with pool.staged("ep1", "UID_DOMAIN = other.test\n") as path:
        code, told = news()
        assert (code, told["findings"].count(fault)) == (1, 1)
        assert ("UID_DOMAIN", "other.test", "ep1.pool.test") in told["changes"]
        assert cron() == (0, "")

        pool.stop("ep1")
        assert news() == (3, {"incomplete": ["ep1.pool.test"]})

        pool.start("ep1")
        pool.remove("ep1", path)
        pool.reconfig("ep1")
        code, later = news()
        assert (code, later["back"], later["resolved"]) == (0, ["ep1.pool.test"], told["findings"])
        assert "findings" not in later
        assert cron() == (0, "")
