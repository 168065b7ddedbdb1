"""What the periodic report says, and when it keeps quiet."""

import json
from dataclasses import replace
from datetime import date, timedelta

import pytest

from condorlint.model.ads import Ad
from condorlint.model.facts import Daemon
from condorlint.model.host import Host
from condorlint.model.pool import Snapshot
from condorlint.model.report import Finding, Severity
from condorlint.model.settings import Config, Origin, Setting
from condorlint.usecases.check import JudgeOptions, judge
from condorlint.usecases.diff import diff_snapshots
from tests.report.site import DAY, FILE, START, Site, follow, in_process, synthetic_host

SILENCE = (0, {})
MISMATCH = ("uid-domain-mismatch", "ep1")


def break_uid_domain(site, *hosts):
    for host in hosts or ("ep1",):
        site.knobs[host]["UID_DOMAIN"] = "other.org"
    code, news = site.news()
    assert (code, news["findings"]) == (1, [("uid-domain-mismatch", *(hosts or ("ep1",)))])
    assert site.news() == SILENCE


@pytest.mark.parametrize("format_name", ["text", "json"])
def test_no_change_gives_no_output_at_all(site, format_name):
    result = site.run("--format", format_name)
    assert (result.code, result.out, result.err) == (0, "", "")


def test_a_knob_that_rests_on_a_random_macro_is_no_change():
    def reading(drawn, through="$(SPREAD)"):
        settings = (
            ("LOT", "$RANDOM_INTEGER(1,9)", "5"),
            ("SPREAD", "$(LOT)", "5"),
            ("DELAY", through, drawn),
        )
        own = {name: Setting(name, raw, value, None, Origin(FILE, 1)) for name, raw, value in settings}
        return Snapshot((replace(synthetic_host("ep1"), views={"TOOL": Config({}, own, {})}),))

    assert diff_snapshots(reading("3"), reading("8")).changes == ()
    assert [each.knob for each in diff_snapshots(reading("3"), reading("18", "1$(SPREAD)")).changes] == [
        "DELAY"
    ]


def test_the_output_file_keeps_the_last_notice_unless_always(site):
    file = site.folder / "notice.txt"
    site.knobs["ep1"]["MAX_JOBS_RUNNING"] = "7"
    site.run("-o", file)
    site.run("-o", file)
    assert f"MAX_JOBS_RUNNING  ep1\n  - 100  {FILE}:3\n  + 7  {FILE}:3\n" in file.read_text()
    site.run("-o", file, "--always")
    assert "no change." in file.read_text()


def test_a_finding_is_announced_once_a_host_and_resolved_once(site):
    break_uid_domain(site)
    first_seen = site.latest()["findings"][0]["first_seen"]
    break_uid_domain(site, "ep2")
    assert [(each["affected"], each["first_seen"]) for each in site.latest()["findings"]] == [
        (["ep1", "ep2"], first_seen)
    ]
    site.knobs["ep1"].clear()
    assert site.news() == (0, {"resolved": [MISMATCH], "changes": [("UID_DOMAIN", "example.org", "ep1")]})
    assert site.news() == SILENCE


def test_a_rise_in_severity_is_news_and_a_fall_is_not(site):
    site.policy = {"rules": {"uid-domain-mismatch": {"severity": "info"}}}
    site.knobs["ep1"]["UID_DOMAIN"] = "other.org"
    assert site.news()[0] == 0
    milder, site.policy = site.policy, {}
    assert site.news() == (1, {"worse": [MISMATCH]})
    site.policy = milder
    assert site.news() == SILENCE
    assert site.latest()["summary"]["error"] == 0


@pytest.mark.parametrize("host", ["ep1", "ap"])
def test_a_flapping_host_neither_resolves_nor_repeats_a_finding(site, host):
    break_uid_domain(site)
    for _ in range(2):
        site.down[host] = "connection refused"
        assert site.news() == (3, {"incomplete": [host]})
        site.down[host] = "timed out"
        assert site.news() == SILENCE
        assert [each["unconfirmed"] for each in site.latest()["findings"]] == [["ep1"]]
        assert 'rule="uid-domain-mismatch"' in (site.state / "condorlint.prom").read_text()
        site.down.clear()
        assert site.news() == (0, {"back": [host]})


def test_a_finding_that_gives_way_to_another_rule_is_not_resolved():
    rule, cause = "invalid-expression", "trailing-comment"
    effect, root = (
        Finding(name, Severity.ERROR, ("ep1",), ("ep1",), ("START",), "", "") for name in (rule, cause)
    )
    snapshot = Snapshot((synthetic_host("ep1"),))

    def resolved(*findings):
        earlier = [effect]
        return follow(earlier, findings, snapshot).resolved

    assert (resolved(root), resolved()) == ([], [effect])


def test_one_cause_stays_one_finding_while_a_host_is_silent(site):
    break_uid_domain(site, "ep1", "ep2")
    site.down["ep2"] = "timed out"
    site.news()
    assert [(each["affected"], each["unconfirmed"]) for each in site.latest()["findings"]] == [
        (["ep1", "ep2"], ["ep2"])
    ]


@pytest.mark.parametrize(("silent", "resolves"), [(1, True), (5, False)])
def test_only_a_negligible_share_of_the_other_side_may_be_silent(tmp_path, silent, resolves):
    site = Site(tmp_path, ["ep1", "ep2", *(f"ap{number}" for number in range(20))])
    break_uid_domain(site)
    site.knobs["ep1"].clear()
    site.down = {f"ap{number}": "timed out" for number in range(silent)}
    assert ("resolved" in site.news()[1]) == resolves


@pytest.mark.parametrize(
    "narrowing", [("--limit", "ep2"), ("--limit", "ep*"), ("--ignore", "uid-domain-mismatch")]
)
def test_a_narrower_run_resolves_and_removes_nothing(site, narrowing):
    break_uid_domain(site)
    assert site.news(*narrowing) == SILENCE
    assert site.news() == SILENCE


def test_a_change_on_a_silent_host_is_reported_when_it_is_back(site):
    site.down["ep1"] = "timed out"
    for number in range(3):
        site.knobs["ep2"]["MAX_JOBS_RUNNING"] = str(number)
        site.news("--keep-snapshots", 1, "--keep", "1h", after=DAY)
    site.knobs["ep1"]["MAX_JOBS_RUNNING"] = "7"
    site.down.clear()
    assert site.news() == (0, {"back": ["ep1"], "changes": [("MAX_JOBS_RUNNING", "7", "ep1")]})


def test_a_host_that_was_unread_at_first_is_followed_from_its_first_reading(tmp_path):
    site = Site(tmp_path)
    site.down["ep1"] = "timed out"
    assert site.news() == (3, {"first": True, "incomplete": ["ep1"]})
    site.down.clear()
    assert site.news() == (0, {"back": ["ep1"]})
    site.knobs["ep1"]["MAX_JOBS_RUNNING"] = "7"
    assert site.news() == (0, {"changes": [("MAX_JOBS_RUNNING", "7", "ep1")]})


def test_a_removed_host_takes_its_finding_along_without_resolving_it(site):
    break_uid_domain(site)
    del site.knobs["ep1"]
    site.knobs["ep3"] = {}
    assert site.news() == (0, {"added": ["ep3"], "removed": ["ep1"]})
    assert (site.news(), site.latest()["findings"]) == (SILENCE, [])


def test_a_new_kind_of_gap_is_news_and_other_words_for_the_old_are_not(site):
    site.gaps["ep1"] = ("the startd did not answer: port 1234",)
    assert site.news() == (3, {"incomplete": ["ep1"]})
    site.gaps["ep1"] = ("the startd did not answer: timed out",)
    assert site.news() == SILENCE
    site.gaps["ep1"] += ("the master did not answer: timed out",)
    assert site.news() == (3, {"incomplete": ["ep1"]})
    site.down["ep1"] = "timed out"
    assert site.news() == (3, {"incomplete": ["ep1"]})
    site.down.clear()
    assert site.news() == (0, {"back": ["ep1"]})


def test_an_outage_within_the_grace_is_never_mentioned(site):
    site.down["ep1"] = "timed out"
    assert site.news("--grace", "2h") == SILENCE
    site.down = {"ep2": "timed out"}
    assert site.news("--grace", "2h") == SILENCE
    assert site.news("--grace", "2h", after=7200) == (3, {"incomplete": ["ep2"]})


def test_thresholds(site):
    site.down["ep2"] = "timed out"
    assert site.news("--allow-incomplete", 1) == (0, {"incomplete": ["ep2"]})
    site.knobs["ep1"]["UID_DOMAIN"] = "other.org"
    assert site.news("--fail-on", "never")[0] == 0
    site.down["ap"] = "timed out"
    assert site.news("--allow-incomplete", 1) == (3, {"incomplete": ["ap"]})


def test_the_reminder_comes_once_a_period_with_ages(site):
    break_uid_domain(site)
    site.down["ep2"] = "timed out"
    site.news()
    texts = [site.run("--remind", "7d", after=DAY) for _ in range(14)]
    assert [day for day, result in enumerate(texts, 1) if result.out] == [7, 14]
    assert texts[13].code == 0
    assert "uid-domain-mismatch  ep1  for 14 days\n" in texts[13].out
    assert "ep2  for 14 days\n  timed out" in texts[13].out


def test_a_healthy_pool_gets_no_reminder(site):
    assert site.news("--remind", "7d", after=30 * DAY) == SILENCE


def test_the_life_of_a_waiver(site):
    def expire_in(days):
        expires = str(date.today() + timedelta(days))
        site.policy = {
            "waivers": [{"rule": MISMATCH[0], "hosts": "ep1", "reason": "known", "expires": expires}]
        }

    break_uid_domain(site)
    expire_in(60)
    assert site.news() == (0, {"waived": [MISMATCH]})
    expire_in(5)
    assert site.news() == (0, {"expiring": [MISMATCH[0]]})
    assert site.news() == SILENCE
    expire_in(-2)
    assert site.news() == (1, {"findings": [MISMATCH, ("waiver-stale", "ep1")]})


def test_an_unused_waiver_does_not_come_and_go_with_another_host(site):
    site.policy = {"waivers": [{"rule": MISMATCH[0], "hosts": "ep1", "reason": "known"}]}
    assert site.news() == (0, {"findings": [("waiver-stale", "ep1")]})
    site.down["ep2"] = "timed out"
    assert site.news() == (3, {"incomplete": ["ep2"]})
    site.down.clear()
    assert site.news() == (0, {"back": ["ep2"]})


def test_hostile_values_stay_text(site):
    site.knobs["ep1"]["UID_DOMAIN"] = '"x\x1b[2J\r\u202e'
    site.down["ep2"] = "banner \x1b]0;title\x07\nerror  forged-line"
    for text in (site.run().out, in_process("history", "--state", site.state, "*").out):
        assert "\\x1b[2J" in text
        assert "\nerror  forged" not in text
        assert text.replace("\n", "").isprintable()


def test_a_short_name_selects_its_host_unless_two_have_it(tmp_path):
    site = Site(tmp_path, ("ep1.a.org", "ep10.a.org", "ep2.a.org", "ep2.b.org"))
    site.run()
    for knobs in site.knobs.values():
        knobs["OTHER"] = "1"
    site.run()
    history = ("history", "--state", site.state, "--format", "json", "OTHER", "--limit")
    diff = ("diff", tmp_path / "pool.snapshot", "--format", "json", "--hosts", "EP10")
    changes = json.loads(in_process(*history, "ep1").out)["changes"]
    assert [each["hosts"] for each in changes] == [["ep1.a.org"]]
    assert json.loads(in_process(*diff, "ep1").out)["sides"] == ["ep10.a.org", "ep1.a.org"]
    assert in_process(*history, "ep2").code == 2
    assert "ep2.a.org or ep2.b.org" in in_process(*diff, "ep2").err


def test_history_finds_knobs_by_glob_and_hosts_by_pattern(site):
    def history(*arguments):
        changes = json.loads(in_process("history", "--state", site.state, "--format", "json", *arguments).out)
        return [(each["time"], each["old"], each["new"], *each["hosts"]) for each in changes["changes"]]

    site.now = START
    site.knobs["ep1"]["MAX_JOBS_RUNNING"] = site.knobs["ep2"]["MAX_JOBS_RUNNING"] = "7"
    site.news(after=DAY)
    site.knobs["ep2"] |= {"MAX_JOBS_RUNNING": "8", "OTHER": "1"}
    site.news(after=DAY)
    assert history("max_jobs_*") == [
        ("2027-01-16T08:00:00Z", "100", "7", "ep1", "ep2"),
        ("2027-01-17T08:00:00Z", "7", "8", "ep2"),
    ]
    assert history("*", "--limit", "ep1") == [("2027-01-16T08:00:00Z", "100", "7", "ep1")]
    assert in_process("history", "--state", site.state, "START").out.startswith(
        "No change of START from 2027"
    )
    assert history("START,OTHER") == [("2027-01-17T08:00:00Z", None, "1", "ep2")]
    assert in_process("history", "--state", site.state, "UID_DOMIAN").out.endswith("mean UID_DOMAIN?\n")
    assert in_process("history", "--state", site.folder / "none", "START").code == 2
    assert not (site.folder / "none").exists()


@pytest.mark.parametrize("text", ["7", "soon", "-1d", "1.5h", ""])
def test_a_bad_age_is_refused(site, text):
    result = site.run("--remind", text)
    assert (result.code, "such as 30m" in result.err) == (2, True)


def pool_with_ads(*ads, others=()):
    copies = tuple(
        Ad({"mytype": '"DaemonMaster"', "machine": f'"{name}"', "myaddress": f'"<{address}:9618>"'})
        for name, address in ads
    )
    manager = replace(
        synthetic_host("cm"), daemons={"COLLECTOR": Daemon("COLLECTOR", "COLLECTOR", pool_ads=copies)}
    )
    snapshot = Snapshot((manager, *others))
    return snapshot, judge(snapshot, JudgeOptions(["host-not-in-inventory"])).findings


@pytest.mark.parametrize(
    ("before", "after", "is_news"),
    [("a", "a b", True), ("a", "b", True), ("a b", "b a", False), ("a b", "a", False)],
)
def test_each_host_that_the_inventory_lacks_is_announced_once(before, after, is_news):
    _, earlier = pool_with_ads(*((name, "192.0.2.1") for name in before.split()))
    snapshot, findings = pool_with_ads(*((name, "192.0.2.1") for name in after.split()))
    news = follow(earlier, findings, snapshot)
    assert (len(findings), news.new, news.resolved) == (1, list(findings) * is_news, [])


@pytest.mark.parametrize(
    ("listed", "address"), [("192.0.2.7", "192.0.2.7"), ("2001:db8::7", "[2001:db8::7]")]
)
def test_an_unread_host_that_is_listed_by_its_address_is_no_stranger(listed, address):
    _, findings = pool_with_ads(("ep7.example.org", address), others=[Host(listed, failure="timed out")])
    assert findings == ()
