"""The pages in a real browser. The hosts are synthetic."""

import contextlib
from dataclasses import replace

import pytest

from condorlint.model.changes import Change, Difference, VersionChange
from condorlint.model.host import Host
from condorlint.model.inventory import Waiver
from condorlint.model.notices import Tally
from condorlint.model.plan import Plan, PlannedChange, Step
from condorlint.model.pool import Snapshot
from condorlint.model.report import (
    Fact,
    Finding,
    Incomplete,
    Location,
    NotEvaluated,
    Report,
    Severity,
    Waived,
)
from condorlint.model.secrets import DigestKey
from condorlint.model.settings import DEFAULT, Config, Setting
from condorlint.render import render
from condorlint.render.diff import html as diff_html
from condorlint.render.html.drift_map import drift_maps
from condorlint.render.html.trend import chart_of
from condorlint.render.plan import render_plan
from condorlint.render.terminal import Style
from condorlint.storage import write_snapshot
from condorlint.usecases.check import JudgeOptions, judge
from tests.report.site import DAY, RULES, START, Site, in_process, synthetic_host

HOSTILE = "\"'></title></script><img id=forged src=x onerror=alert(1)>\n\x1b[2J\u202e{{7*7}}\udcff"
AS_TEXT = "\"'></title></script><img id=forged src=x onerror=alert(1)>\\n\\x1b[2J\\u202e{{7*7}}\\xff"


def pool_report(size=12):
    hosts = [synthetic_host("ap.example.org"), Host("down.example.org", failure="connection refused")]
    for number in range(1, size + 1):
        knobs = {"UID_DOMAIN": "other.org"} if 7 <= number <= 9 else {}
        hosts.append(synthetic_host(f"ep{number:03}.example.org", **knobs))
    report = judge(Snapshot(tuple(hosts)), JudgeOptions([RULES]))
    where = ("ep001.example.org",)
    note = Finding("peer-drift", Severity.INFO, where, where, ("RANK",), "RANK differs.", "Redeploy.")
    return replace(report, findings=(*report.findings, note))


def shown(page):
    return page.locator(".finding:visible h3").all_inner_texts()


def test_the_filters(opened):
    with opened(render(pool_report(), "html")) as page:
        assert shown(page) == ["uid-domain-mismatch", "peer-drift"]
        page.uncheck("[value=error]")
        assert (shown(page), page.inner_text("#shown")) == (["peer-drift"], "1 of 2")
        page.check("[value=error]")
        page.select_option("[name=rule]", "uid-domain-mismatch")
        assert shown(page) == ["uid-domain-mismatch"]
        page.select_option("[name=rule]", "")
        page.fill("[name=host]", "EP008.example.org")
        assert shown(page) == ["uid-domain-mismatch"]
        assert page.locator(".map tbody tr:not(.dimmed) th").all_inner_texts() == ["ep[007-009].example.org"]
        page.fill("[name=host]", "ep010")
        assert (shown(page), page.is_visible("#no-match")) == ([], True)
        page.click("[type=reset]")
        page.wait_for_selector("#no-match", state="hidden")
        page.fill("[name=text]", "redeploy rank")
        assert shown(page) == ["peer-drift"]


def test_it_reads_without_javascript(opened):
    with opened(render(pool_report(), "html"), java_script_enabled=False) as page:
        text = page.inner_text("main")
        assert not page.is_visible("#filters")
        assert page.locator(".map i.odd").all_inner_texts() == ["other.org"]
        assert page.inner_text(".finding .blamed td + td") == "UID_DOMAIN = other.org"
    for part in ("connection refused", "50-site.conf:1", "Fix Use one value", "1\nError\n", "0\nWarnings\n"):
        assert part in text


def test_light_dark_print_and_a_narrow_screen(opened):
    def is_light():
        return page.evaluate("+getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0] > 200")

    with opened(render(pool_report(), "html"), viewport={"width": 390, "height": 800}) as page:
        assert is_light()
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        page.emulate_media(color_scheme="dark")
        assert not is_light()
        folded_height = page.locator("#unchecked details").bounding_box()["height"]
        page.emulate_media(media="print")
        assert page.locator("#unchecked details").bounding_box()["height"] > 2 * folded_height
        assert is_light() and not page.is_visible("#filters")


def hostile_pages():
    hosts = (HOSTILE,)
    place = Location(HOSTILE, 1, 1, len(HOSTILE), HOSTILE, HOSTILE)
    facts = (Fact(hosts, HOSTILE, HOSTILE, HOSTILE),)
    finding = Finding("peer-drift", Severity.ERROR, hosts, hosts, hosts, HOSTILE, HOSTILE, facts, (place,))
    unread = (Incomplete(HOSTILE, HOSTILE),)
    peers = [
        replace(synthetic_host(HOSTILE + n, **{HOSTILE.upper(): HOSTILE + n}), pool=HOSTILE) for n in "ab"
    ]
    waived = (Waived(finding, Waiver("peer-drift", HOSTILE)),)
    lacking = (NotEvaluated("peer-drift", hosts, HOSTILE),)
    report = Report(hosts, (finding,), unread, lacking, waived, Snapshot(tuple(peers)))
    changes = (Change(HOSTILE, hosts, *[HOSTILE] * 6),)
    versions = (VersionChange(hosts, None, (25, 0, 1)),)
    difference = Difference(
        changes, hosts, hosts, unread, unread, versions, changes, hosts, (HOSTILE, HOSTILE)
    )
    step = Step("restart", HOSTILE)
    planned = (PlannedChange(changes[0], step),)
    plan = Plan(report, *[(finding,)] * 3, changes=planned, steps=((step, hosts),), notes=((HOSTILE, hosts),))
    return {
        "check": render(report, "html"),
        "diff": diff_html.render(difference, Style()),
        "plan": render_plan(plan, "html", Style()),
    }


@pytest.mark.parametrize("command", ["check", "diff", "plan"])
def test_hostile_text_stays_text(opened, command):
    html = hostile_pages()[command]
    assert html.replace("\n", "").isprintable()
    with opened(html) as page:
        assert page.locator("#forged, img").count() == 0
        assert page.locator("mark" if command == "check" else "ins").first.text_content() == AS_TEXT


def test_the_policy_forbids_requests(browser):
    with contextlib.closing(browser.new_page()) as page:
        page.set_content(render(pool_report(), "html"))
        refused = page.evaluate(
            """new Promise(resolve => {
                addEventListener("securitypolicyviolation", event => resolve(event.effectiveDirective));
                fetch("data:,text").then(() => resolve("allowed"), () => {});
            })"""
        )
    assert refused == "connect-src"


def test_ten_thousand_hosts_make_a_small_page(opened):
    html = render(pool_report(10_000), "html")
    assert len(html) < 50_000
    with opened(html) as page:
        page.fill("[name=host]", "ep9876")
        assert page.locator(".map tbody tr:not(.dimmed) .count").all_inner_texts() == ["9,997"]


def test_the_state_folders_page_has_ages_and_the_trend(opened, tmp_path):
    site = Site(tmp_path)
    site.run()
    site.knobs["ep1"]["UID_DOMAIN"] = "other.org"
    site.run(after=DAY)
    site.down["ep1"] = "timed out"
    site.run(after=3 * DAY)
    with opened((site.state / "latest.html").read_text(encoding="utf-8")) as page:
        assert page.locator(".finding .tag").all_inner_texts() == [
            "open for 3 days",
            "not confirmed by this run",
        ]
        assert page.get_attribute(".trend", "aria-label") == "Open findings went from 0 to 1."
        assert page.locator(".trend path").count() == 2
        assert page.locator(".legend").last.inner_text().startswith("Errors\nWarnings\n")


def test_diff_offers_html(tmp_path):
    for name in ("old", "new"):
        write_snapshot(tmp_path / name, Snapshot((synthetic_host("ep1", RANK=name),)))
    result = in_process("diff", tmp_path / "old", tmp_path / "new", "--format", "html")
    assert (result.code, ">old</del>" in result.out, ">new</ins>" in result.out) == (1, True, True)


def marks(hosts):
    (drift,) = drift_maps(hosts)
    return {row.hosts: [(cell.knob, cell.mark) for cell in row.cells if cell.mark] for row in drift.rows}


def test_the_map_marks_the_odd_host_and_takes_no_side_in_a_tie():
    hosts = [synthetic_host(f"ep{n}", RANK="Mips" if n == 3 else "Memory") for n in (1, 2, 3)]
    assert marks(hosts) == {("ep1", "ep2"): [], ("ep3",): [("RANK", "odd")]}
    assert marks(hosts[1:]) == {("ep2",): [], ("ep3",): []}


def test_the_map_ignores_spelling_and_defaults_that_are_written_out():
    defaults = {"USE_SHARED_PORT": Setting("USE_SHARED_PORT", "true", "true", "true", DEFAULT)}
    hosts = [synthetic_host("ep1", USE_SHARED_PORT="TRUE"), synthetic_host("ep2")]
    hosts = [replace(host, views={"TOOL": Config(defaults, host.config.own, {})}) for host in hosts]
    assert marks(hosts) == {("ep1", "ep2"): []}


def test_the_map_compares_secrets_only_under_one_key():
    def groups(*marks):
        return drift_maps([synthetic_host(f"ep{n}", DB_PASSWORD=mark) for n, mark in enumerate(marks)])[
            0
        ].groups

    key, other = DigestKey(b"one"), DigestKey(b"two")
    assert (groups(key.mark("a"), key.mark("b")), groups(key.mark("a"), other.mark("a"))) == (2, 1)


def test_a_pool_in_which_every_host_differs_gives_a_bounded_map():
    hosts = [synthetic_host(f"ep{n}", **{f"KNOB_{n % 50}": str(n)}) for n in range(300)]
    (drift,) = drift_maps(hosts)
    assert (drift.groups, drift.knobs, len(drift.rows), len(drift.columns)) == (300, 50, 150, 25)
    assert all(row.spelt_out for row in drift.rows)


def test_an_odd_host_is_set_against_its_own_kind():
    def host(name, kind, rank):
        return synthetic_host(name, RACK=f"r{kind}", START=f"Cpus < {kind}", RANK=rank)

    hosts = [host(f"ep{n}", n % 30, str(n % 30)) for n in range(300)]
    (drift,) = drift_maps([*hosts, host("odd", 17, "Mips")])
    assert (drift.rows[1].hosts, [(cell.text, cell.usual) for cell in drift.rows[1].spelt_out]) == (
        ("odd",),
        [("Mips", "17")],
    )
    assert len({row.cells[0].letter for row in drift.rows}) == 31


def test_no_row_of_a_long_map_is_hidden_and_print_keeps_long_lists_folded(opened):
    hosts = [synthetic_host(f"ep{n}", RANK=str(n if n % 2 and n < 100 else 0)) for n in range(300)]
    hosts += [synthetic_host(f"node{2 * n}") for n in range(100)]
    with opened(render(Report((), snapshot=Snapshot(tuple(hosts))), "html")) as page:
        assert page.locator(".scroll").evaluate("box => box.scrollHeight - box.clientHeight") == 0
        page.emulate_media(media="print")
        assert page.locator(".map tbody tr").first.bounding_box()["height"] < 60


@pytest.mark.parametrize("width", [390, 1160])
def test_the_widest_map_does_not_widen_the_page(opened, width):
    hosts = [synthetic_host(f"ep{n}", **{f"KNOB_{n}": "long " * 40}) for n in range(30)]
    html = render(Report((), snapshot=Snapshot(tuple(hosts))), "html")
    with opened(html, viewport={"width": width, "height": 800}) as page:
        assert page.evaluate("document.documentElement.scrollWidth") == width


def test_a_wide_map_spells_out_the_rare_values(opened):
    hosts = [synthetic_host(f"ep{n}", **{f"KNOB_{n}": HOSTILE}) for n in range(8)]
    with opened(render(Report((), snapshot=Snapshot(tuple(hosts))), "html")) as page:
        assert page.locator(".map i.odd").count() == 8
        assert page.locator("td.values").first.inner_text().startswith("KNOB_0: " + AS_TEXT[:40])


def test_a_long_trend_is_drawn_at_the_size_of_the_chart():
    trend = [Tally(START + 60 * n, START + 60 * n, n % 7, 1, 0, 0) for n in range(20_000)]
    chart = chart_of(trend)
    assert [label for _, label in chart.levels] == [0, 2, 4, 6, 8]
    assert all(path.count("M") <= chart.width for _, path in chart.paths)
