"""What a reader looks for is on the page, in a real browser, and in the text. The hosts are synthetic."""

import json
from dataclasses import replace
from pathlib import Path

from condorlint.model.changes import Change
from condorlint.model.facts import Daemon
from condorlint.model.hostnames import HostIndex
from condorlint.model.inventory import Policy, Waiver
from condorlint.model.job_effects import PolicyHit
from condorlint.model.plan import Plan, PlannedChange, Step
from condorlint.model.pool import Snapshot
from condorlint.model.report import Fact, Finding, Location, NotEvaluated, Obstacle, Report, Severity
from condorlint.render import render
from condorlint.render.diff import html as diff_html
from condorlint.render.diff import text as diff_text
from condorlint.render.plan import render_plan
from condorlint.render.terminal import Style
from condorlint.render.why import html as why_html
from condorlint.usecases.check import JudgeOptions, judge
from condorlint.usecases.collect import collect
from condorlint.usecases.diff import diff_snapshots
from condorlint.usecases.why import why
from tests.report.site import DAY, FILE, START, Site, synthetic_host

DEMO = Path(__file__).parents[2] / "inventories" / "demo.yml"
PHONE = {"viewport": {"width": 390, "height": 800}}
LONG = " && ".join(f'(Owner != "user{n:02}")' for n in range(19)) + ' && Site == "a  b" && Memory > '


def judged(hosts, rule="peer-drift", **policy):
    return judge(Snapshot(tuple(hosts), Policy(**policy)), JudgeOptions([rule]))


def drifting(page):
    rows = page.locator(".map tbody tr", has=page.locator("i.odd")).all()
    return {row.get_attribute("data-hosts"): row.locator("i.odd").all_text_contents() for row in rows}


def test_the_latest_page_names_a_fault_that_spread_and_went(opened, tmp_path):
    site = Site(tmp_path, ("ap", "ep1", "ep2", "ep3", "ep4", "ep5"))
    latest = site.state / "latest.html"
    for name in ("ep1", "ep2"):
        site.knobs[name]["UID_DOMAIN"] = "other.org"
        site.run(after=DAY)
    with opened(latest.read_text(encoding="utf-8")) as page:
        assert page.text_content(".spread") == "New on ep2"
    site.knobs["ep1"] = site.knobs["ep2"] = {}
    site.run(after=DAY)
    site.run(after=DAY)
    with opened(latest.read_text(encoding="utf-8"), **PHONE) as page:
        assert page.inner_text("#resolved h3") == "uid-domain-mismatch"
        assert "2027-01-18 08:00 UTC" in page.locator("#resolved .tag").all_inner_texts()
        labels = page.locator(".trend text:visible").all()
        assert len(labels) == 7 and all(each.bounding_box()["height"] >= 12 for each in labels)
    site.knobs["ep1"] = {"UID_DOMAIN": "other.org"}
    site.run()
    assert [each["affected"] for each in site.latest()["resolved"]] == [["ep2"]]


def three_kinds(sizes):
    return {
        f"{kind}{n}": {"START": f"Is{kind}", "RANK": f"{kind}Rank", "KIND": kind, "RACK": kind}
        for kind, size in zip(("cpu", "big", "gpu"), sizes, strict=True)
        for n in range(size)
    }


def test_the_map_marks_what_peer_drift_marks_within_each_kind(opened):
    for sizes in ((29, 28, 3), (40, 17, 3)):
        knobs = three_kinds(sizes)
        del knobs["big1"]["START"]
        knobs["big2"]["START"] = "Iscpu"
        report = judged(synthetic_host(name, **own) for name, own in knobs.items())
        warned = [each for each in report.findings if each.severity is Severity.WARNING]
        assert [(each.affected, each.knobs) for each in warned] == [(("big1", "big2"), ("START",))]
        assert len(report.findings) <= 2
        with opened(render(report, "html"), **PHONE) as page:
            assert drifting(page) == {"big1": ["(not set)"], "big2": ["Iscpu"]}
            host, value = (
                page.locator(f"[data-hosts=big2] {each}").bounding_box() for each in ("th", ".odd")
            )
            assert value["x"] + value["width"] <= 390 and 0 < value["y"] - host["y"] < 60


def test_a_worker_that_gains_a_schedd_drifts_from_its_group(opened):
    hosts = [replace(synthetic_host(f"ep{n}", DAEMON_LIST="STARTD"), groups=("workers",)) for n in (1, 2)]
    daemons = {name: Daemon(name, name) for name in ("STARTD", "SCHEDD")}
    gainer = replace(synthetic_host("ep3", DAEMON_LIST="STARTD SCHEDD"), groups=("workers",), daemons=daemons)
    with opened(render(judged([*hosts, gainer, synthetic_host("ap")]), "html")) as page:
        assert page.get_attribute(".finding", "data-hosts") == "ep3"
        assert drifting(page) == {"ep3": ["STARTD SCHEDD"]}


def test_a_long_value_shows_where_it_differs(opened):
    hosts = [synthetic_host(f"ep{n}", START=LONG + ("4096" if n else "2048")) for n in range(3)]
    report = judged(hosts)
    later = replace(hosts[1], name="ep0", collected_at=START + DAY)
    difference = diff_snapshots(Snapshot((hosts[0],)), Snapshot((later,)))
    texts = [render(report, "text", Style(verbose=verbose)) for verbose in (False, True)]
    for text in (*texts, render(report, "json"), diff_text.render(difference, Style())):
        assert "Memory > 4096" in text and "Memory > 2048" in text
    for html, row in (
        (render(report, "html"), ".blamed"),
        (diff_html.render(difference, Style()), ".changes"),
    ):
        with opened(html) as page:
            assert set(page.locator(".value mark:visible").all_inner_texts()) == {"4096", "2048"}
            assert '"a  b"' in page.inner_text(f"{row} summary")
            page.click(f"{row} summary")
            assert LONG + "2048" in page.inner_text(row)
            lead = page.inner_text(".lead")
    for dated in (lead, diff_text.render(difference, Style())):
        assert dated.startswith("Read on 2027-01-15 08:00 UTC and on 2027-01-16 08:00 UTC.")


def test_an_error_at_the_end_of_a_long_line_is_marked(opened):
    report = judged([synthetic_host("ep", START="Cpus > 1 && " * 183 + "Memory ) 5")], "invalid-expression")
    (at,) = json.loads(render(report, "json"))["findings"][0]["locations"]
    assert at["column"] > 2200 and at["text"][at["column"] - 1 - at["skipped"] :] == ") 5"
    lines = render(report, "text").split("\n")
    (carets,) = (number for number, line in enumerate(lines) if line.endswith("^"))
    assert lines[carets - 1][lines[carets].index("^") :] == ") 5"
    with opened(render(report, "html")) as page:
        assert page.inner_text("pre mark") == ")" and page.inner_text("pre").endswith("Memory ) 5")


def test_a_value_from_a_program_is_placed_at_the_line_that_names_it(opened):
    report = judge(collect(DEMO), JudgeOptions(["localcredd-drift"]))
    assert "--> /etc/condor/config.d/40-credd.conf:1" in render(report, "text")
    with opened(render(report, "html")) as page:
        assert page.inner_text("figcaption") == "/etc/condor/config.d/40-credd.conf:1"
        assert "include command : /usr/local/bin/pick-credd" in page.inner_text("pre")


def test_the_host_filter_selects_as_limit_does_and_survives_back(opened):
    names = ("ep1.example.org", "ep10.example.org", "win01.example.org", "win02.example.org", "a.x", "a.y")
    groups = {name: ("windows",) if "win" in name else () for name in names}
    findings = tuple(Finding("peer-drift", Severity.INFO, (name,), (name,), (), "m", "f") for name in names)
    snapshot = Snapshot(tuple(replace(synthetic_host(name), groups=groups[name]) for name in names))
    patterns = (
        *("win[01-02].example.org", "ep*", "ep1", "EP1?.*", "a", "windows", "all", "!windows", "w*s,a.x"),
        *("*.org:&windows:!win01", "ep[1:10:9]", "a.[x:y]", "win0[1,2].*", "example"),
    )

    def shown():
        return {each.get_attribute("data-hosts") for each in page.locator(".finding:visible").all()}

    with opened(render(Report(names, findings, snapshot=snapshot), "html")) as page:
        for pattern in patterns:
            page.fill("[name=host]", pattern)
            assert shown() == set(HostIndex(groups).select(pattern)), pattern
        for half_typed in ("ep[", "ep[]", "ep[1-", "(*", "!", "ep[1:x]", "ep1"):
            page.fill("[name=host]", half_typed)
        page.goto("about:blank")
        page.go_back()
        page.wait_for_function("() => document.getElementById('shown').textContent == '1 of 6'")
        assert (page.input_value("[name=host]"), shown()) == ("ep1", {"ep1.example.org"})


def test_waived_findings_differ_and_a_long_list_closes_again(opened):
    hosts = [synthetic_host(f"{name}.example.org", START="(", RANK="(") for name in "abcde"]
    report = judged(hosts, "invalid-expression", waivers=(Waiver("invalid-expression", "known"),))
    lacking = NotEvaluated("peer-drift", ("a.example.org",), "no daemons", Obstacle.DOES_NOT_APPLY)
    places = [f"START at {FILE}:4", f"RANK at {FILE}:5"]
    assert all(place in render(report, "text", Style(verbose=True)) for place in places)
    with opened(render(replace(report, not_evaluated=(lacking,)), "html")) as page:
        assert page.locator("#waived + .card td + td .mono").all_inner_texts() == places
        assert not page.is_visible("#unchecked")
        details = page.locator("#waived + .card details").first
        details.locator("summary").focus()
        for shows_all in (True, False):
            page.keyboard.press("Enter")
            assert ("e.example.org" in details.inner_text()) is shows_all
            assert page.locator("summary:focus").is_visible()


def test_what_does_not_apply_is_kept_apart_from_what_was_not_seen():
    entries = (
        NotEvaluated("clock-skew", ("a",), "no daemons", Obstacle.DOES_NOT_APPLY),
        NotEvaluated("token-refused", ("b",), "needs root"),
    )
    report = Report(("a", "b"), not_evaluated=entries)
    text = render(report, "text", Style(verbose=True))
    assert "not evaluated  b\n" in text and "does not apply  a\n" in text and "1 rule not evaluated" in text
    listed = json.loads(render(report, "json"))["not_evaluated"]
    assert [each["obstacle"] for each in listed] == ["does-not-apply", "unseen"]


def test_a_line_is_quoted_once_for_all_trees_and_not_if_the_table_has_it():
    def copies(line, column, text):
        return (Location(f"/trees/{host}/site.conf", line, column, host=host, text=text) for host in "ab")

    rows = (
        Fact(("a", "b"), "RANK", "1", "$(CONFIG_ROOT)/site.conf:1"),
        Fact(("a", "b"), "KILL", "", "default"),
    )
    lines = (*copies(1, 1, "Rank = 1"), *copies(2, 9, "START = X"))
    finding = Finding("peer-drift", Severity.INFO, ("a", "b"), ("a", "b"), (), "m", "f", rows, lines)
    for output in (render(Report(("a", "b"), (finding,)), each) for each in ("text", "html")):
        assert (output.count("START ="), output.count("Rank"), output.count("is empty")) == (1, 0, 1)


def test_a_plan_starts_with_its_verdict_and_ends_with_the_changes(opened):
    change = PlannedChange(Change("START", ("ep",), "True", "False"), Step("reconfig"))
    hit = PolicyHit(pool="default", knob="PREEMPT", hosts=("ep",), count=0, jobs=())
    plan = Plan(
        judged([synthetic_host("ep")]), changes=(change,), steps=((change.step, ("ep",)),), policy_hits=(hit,)
    )
    for passes, verdict in ((True, "The change passes"), (False, "The change does not pass")):
        with opened(render_plan(plan, "html", Style(), passes)) as page:
            assert (page.inner_text("h1"), page.title()) == (verdict, f"condorlint: {verdict}")
            assert "Planned on 2027-01-15 08:00 UTC" in page.inner_text(".lead")
            titles = page.locator("h2").all_inner_texts()
    assert titles[1:] == ["Effect on jobs", "To take effect", "Effective change1"]
    assert render_plan(plan, "text", Style()).startswith("Planned on 2027-01-15 08:00 UTC.")


def test_the_page_of_why_has_the_stages_and_the_marked_clause(opened):
    with opened(why_html.render(why(DEMO, job="1187.0"), Style()), **PHONE) as page:
        assert page.inner_text("h1") == "Job 1187.0 never matches"
        assert page.locator(".stages").first.locator("li").all_text_contents() == [
            *("submit passes", "schedd passes", "negotiator passes"),
            *("slot never matches", "running not reached"),
        ]
        assert page.inner_text("mark") == "TARGET.MaxWallTime <= 72 * 3600"
        assert page.evaluate("document.documentElement.scrollWidth") == 390
