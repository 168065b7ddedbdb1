"""`condorlint plan` over SSH, on hosts with running daemons."""

from condorlint.collect.fanout import Collector
from condorlint.collect.options import CollectOptions
from condorlint.collect.proposal import Forecaster
from condorlint.inventory import load_inventory
from condorlint.model.plan import Edit
from tests.rig.cli import alarms, report_of
from tests.rig.planning import essence
from tests.rig.pool import CONFIG_DIR

SITE = f"{CONFIG_DIR}/50-site.conf"


def test_without_root_the_forecast_equals_the_real_change(pool):
    (target,) = (
        each for each in load_inventory(pool.inventory("alice")).targets if each.name.startswith("ep1")
    )
    collector = Collector(CollectOptions())
    with pool.staged("ep1", "OLD = 1\nRANK = 1\n", "40-old.conf", reconfig=False) as old:
        kept = f"{CONFIG_DIR}/45-kept.conf"
        pool.write("ep1", kept, "A = 1\nRANK = $(RANK) + $(A)\n")
        texts = {SITE: "A = 3\n", kept: "\nA = 2\nRANK = $(RANK:0) + $(A)\n"}
        edits = [Edit(old), *(Edit(path, text.encode()) for path, text in texts.items())]
        (forecast,) = Forecaster(collector).forecasts([target], {target.name: edits})
        assert "condorlint" not in pool.run("ep1", "ls /tmp").stdout
        pool.remove("ep1", old)
        for path, text in texts.items():
            pool.write("ep1", path, text)
        (real,) = collector.collect([target])
        pool.remove("ep1", SITE)
        pool.remove("ep1", kept)
    assert forecast.unproven == ()
    assert essence(forecast.future) == essence(real)


def test_one_host_may_be_repaired_while_the_startd_of_another_is_dead_too(pool, tmp_path):
    (tmp_path / "new").write_text("START = True\n")
    with pool.staged("ep1", "START = (\n", "50-site.conf"), pool.staged("ep2", "START = (\n", "50-site.conf"):
        code, report = report_of(
            "plan", pool.inventory("alice"), "--on", "ep1*", "--put", tmp_path / "new", SITE
        )
    assert (code, alarms(report), report["incomplete"]) == (0, [], [])
    assert ("invalid-expression", ["ep1.pool.test"]) in [
        (f["rule"], f["affected"]) for f in report["resolved"]
    ]


def test_the_changes_own_pending_reconfig_is_no_finding(pool, tmp_path):
    credd = 'CREDD_HOST = {}\nLocalCredd = "$(CREDD_HOST)"\nSTARTD_ATTRS = $(STARTD_ATTRS) LocalCredd\n'
    (tmp_path / "new").write_text(credd.format("ap.pool.test") + "NUM_CPUS = 1\nSTART = Cpus > 0\n")
    with pool.staged("ep1", credd.format("cm.pool.test"), "50-site.conf"):
        arguments = "--on", "ep1*", "--put", tmp_path / "new", SITE, "--ignore", "peer-drift,credd-*"
        code, report = report_of("plan", pool.inventory(), *arguments)
    assert (code, alarms(report), report["incomplete"]) == (0, [], [])
    needs = {each["knob"]: (each["needs"], each["daemon"]) for each in report["changes"]}
    assert (needs["NUM_CPUS"], needs["START"]) == (("restart", "startd"), ("reconfig", None))
