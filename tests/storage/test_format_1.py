"""Files that format 1 wrote. Every later release must open them whole, so never write them again."""

from pathlib import Path

from condorlint.model.facts import DaemonState
from condorlint.storage import read_snapshot
from tests.rig.cli import findings, report_of

SNAPSHOT = Path(__file__).parent.parent / "fixtures" / "format-1.snapshot"
BASELINE = SNAPSHOT.with_name("format-1.baseline.json")
HEADLINE = "localcredd-drift,config-from-program,uid-domain-mismatch,encrypt-execute-without-runas-owner"


def test_the_snapshot_opens_whole():
    hosts = {host.name: host for host in read_snapshot(SNAPSHOT).hosts}
    assert (len(hosts), hosts["win01.example.org"].synthetic, hosts["win01.example.org"].pool) == (
        9,
        True,
        "windows",
    )
    host = hosts["ep2.pool.test"]
    domain, startd = host.seen_by("STARTD")["UID_DOMAIN"], host.daemons["STARTD"]
    assert (host.version, domain.value, str(domain.origin)) == (
        (23, 9, 6),
        "pool.tset",
        "/etc/condor/config.d/50-site.conf:2",
    )
    assert host.source_text(domain.origin.source) == "# Site settings\nUID_DOMAIN = pool.tset\n"
    assert (host.files[domain.origin.source].mode, host.system.tokens[0].issuer) == (0o644, "pool.test")
    assert (startd.state, startd.settings["UID_DOMAIN"].value) == (DaemonState.ANSWERING, "pool.tset")
    assert startd.ads[0].text("UidDomain") == "pool.tset"
    assert hosts["cm.pool.test"].daemons["COLLECTOR"].pool_ads


def test_the_baseline_still_knows_the_snapshots_findings():
    code, report = report_of("check", SNAPSHOT, "--select", HEADLINE)
    assert (code, [len(findings(report, rule)) for rule in HEADLINE.split(",")]) == (1, [1, 1, 1, 1])
    code, report = report_of("check", SNAPSHOT, "--select", HEADLINE, "--baseline", BASELINE)
    assert (code, report["findings"], len(report["waived"])) == (0, [], 4)
