"""What a run could not see neither resolves a finding nor makes one."""

from dataclasses import replace

import pytest

from condorlint.model.facts import Daemon
from condorlint.model.gaps import Gap, GapKind
from condorlint.model.pool import Snapshot
from condorlint.model.report import Finding, Report, Severity
from condorlint.storage.state import BLANK
from condorlint.usecases.report.grace import hold_back
from tests.report.site import START, Site, follow, synthetic_host

SILENCE = (0, {})
PEERS = ("--select", "peer-drift")


def finding(rule, *knobs):
    return Finding(rule, Severity.WARNING, ("ep1",), ("ep1",), knobs, "", "", pool=synthetic_host("ep1").pool)


def flap(site, hosts, *options):
    for _ in range(2):
        site.down = dict.fromkeys(hosts, "timed out")
        assert site.news(*options) == (3, {"incomplete": sorted(hosts)})
        assert site.news(*options) == SILENCE
        site.down = {}
        assert site.news(*options) == (0, {"back": list(hosts)})


def test_no_single_silent_host_resolves_a_finding_that_needs_the_whole_pool(tmp_path):
    site = Site(tmp_path, ["ap", *(f"ep{number}" for number in range(1, 13))])
    site.knobs["ep1"]["SOFT_UID_DOMAIN"] = "true"
    site.knobs["ap"]["UID_DOMAIN"] = "other.org"
    options = ("--select", "owner-account-missing")
    assert ("owner-account-missing", "ep1") in site.news(*options)[1]["findings"]
    flap(site, ["ep12"], *options)


def test_silent_hosts_keep_their_vote(tmp_path):
    site = Site(tmp_path, [f"ep{number}" for number in range(10, 26)])
    for number in range(18, 26):
        site.knobs[f"ep{number}"]["START"] = "false"
    assert site.news(*PEERS) == (0, {"first": True})
    flap(site, [f"ep{number}" for number in range(19, 26)], *PEERS)


def test_drift_is_still_announced_while_a_peer_is_silent(tmp_path):
    site = Site(tmp_path, [f"ep{number}" for number in range(1, 9)])
    site.news(*PEERS)
    site.down["ep8"] = "timed out"
    site.knobs["ep1"]["START"] = "false"
    assert site.news(*PEERS)[1]["findings"] == [("peer-drift", "ep1")]


def test_the_effect_of_a_finding_is_not_news_while_its_other_side_is_silent(tmp_path):
    site = Site(tmp_path, ["ap", *(f"ep{number}" for number in range(1, 9))])
    site.knobs["ep1"]["UID_DOMAIN"] = "other.org"
    assert site.news(*PEERS)[1]["findings"] == [("uid-domain-mismatch", "ep1")]
    flap(site, ["ap"], *PEERS)


@pytest.mark.parametrize(("ads", "resolves"), [((), True), (None, False)])
def test_a_collector_without_ads_resolves_nothing_that_may_rest_on_them(ads, resolves):
    collector = replace(Daemon("COLLECTOR", "COLLECTOR"), pool_ads=ads)
    manager = replace(synthetic_host("cm"), daemons={"COLLECTOR": collector})
    news = follow([finding("reconfig-needed", "START")], [], Snapshot((manager, synthetic_host("ep1"))))
    assert bool(news.resolved) == resolves


@pytest.mark.parametrize(
    ("rule", "gap", "resolves"),
    [
        ("reconfig-needed", Gap(GapKind.SILENT_DAEMON, "", "STARTD"), False),
        ("uid-domain-mismatch", Gap(GapKind.SILENT_DAEMON, "", "STARTD"), True),
        ("queue-shadow-exceptions", Gap(GapKind.SILENT_DAEMON, "", "STARTD"), True),
        ("queue-shadow-exceptions", Gap(GapKind.QUEUE, "", "SCHEDD"), False),
        ("trailing-comment", Gap(GapKind.UNREADABLE_SOURCE, "", "/etc/condor/local"), False),
    ],
)
def test_a_gap_keeps_a_finding_open_if_its_rule_reads_what_is_missing(rule, gap, resolves):
    host = replace(synthetic_host("ep1"), gaps=(gap,))
    assert bool(follow([finding(rule, "START")], [], Snapshot((host,))).resolved) == resolves


def test_only_a_gap_that_was_there_before_lets_a_finding_resolve(site):
    old, new = (
        "a file could not be read: permission denied",
        "the owners and modes of files are unknown: no stat",
    )
    site.gaps["ep1"] = (old,)
    site.knobs["ep1"]["UID_DOMAIN"] = "other.org"
    site.news()
    site.knobs["ep1"].clear()
    site.gaps["ep1"] = (old, new)
    assert "resolved" not in site.news()[1]
    site.gaps["ep1"] = (old,)
    assert site.news() == (0, {"resolved": [("uid-domain-mismatch", "ep1")]})


def test_the_grace_also_covers_a_host_with_a_lasting_gap(site):
    grace = ("--grace", "90m")
    site.gaps["ep1"] = ("a file could not be read: permission denied",)
    assert [site.news(*grace)[0] for _ in range(4)] == [0, 0, 3, 0]
    site.down["ep1"] = "rebooting"
    assert site.news(*grace) == SILENCE
    site.down.clear()
    assert site.news(*grace) == SILENCE
    site.down["ep1"] = "timed out"
    assert [site.news(*grace)[0] for _ in range(4)] == [0, 0, 3, 0]


def test_the_grace_covers_a_host_whose_sshd_is_up_before_htcondor(site):
    grace = ("--grace", "90m", "--select", "daemon-not-advertised")
    site.stopped.add("ep1")
    assert site.news(*grace) == SILENCE
    site.stopped.clear()
    assert site.news(*grace) == SILENCE
    site.stopped.add("ep1")
    stopped = [("daemon-not-advertised", "ep1")]
    assert [site.news(*grace) for _ in range(4)] == [SILENCE, SILENCE, (1, {"findings": stopped}), SILENCE]


def test_the_grace_covers_ads_that_a_rebooted_collector_still_lacks():
    pool = Snapshot((synthetic_host("ep1"),))
    report = Report(("ep1",), (finding("daemon-not-advertised", "COLLECTOR_HOST"),))
    held, waiting = hold_back(report, pool, BLANK, START, 5400)
    later, _ = hold_back(report, pool, replace(BLANK, waiting=waiting), START + 5400, 5400)
    assert (held.findings, later.findings) == ((), report.findings)


def test_a_stopped_host_is_announced_at_once_without_a_grace(site):
    site.stopped.add("ep1")
    assert site.news("--select", "daemon-not-advertised", "--grace", "90m") == SILENCE
    assert site.news("--select", "daemon-not-advertised", after=60)[0] == 1


def test_a_finding_that_gains_or_loses_a_knob_is_not_resolved():
    pool = Snapshot((synthetic_host("ep1"),))
    one, two = finding("reconfig-needed", "START"), finding("reconfig-needed", "START", "RANK")
    grown, shrunk = follow([one], [two], pool), follow([two], [one], pool)
    assert (grown.new, grown.resolved, shrunk.new, shrunk.resolved) == ([two], [], [], [])
    assert [(each.finding, each.first_seen) for each in shrunk.open] == [(one, START)]
    other = finding("reconfig-needed", "RANK")
    assert follow([one], [other], pool).resolved == [one]
    assert follow([one, two], [one], pool).resolved == [two]
