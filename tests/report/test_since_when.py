"""Who differs, and since when: `show --state`, and `history` without a knob."""

import json
from dataclasses import replace

from condorlint.model.facts import FileFact, FileKind
from condorlint.model.pool import Snapshot
from condorlint.render.show import text as show_text
from condorlint.render.terminal import Style
from condorlint.usecases.show import show
from tests.report.site import DAY, FILE, START, in_process, synthetic_host


def shown(site, *options):
    return in_process("show", site.arguments()[1], "UID_DOMAIN", "--state", site.state, *options)


def test_show_gives_the_first_and_last_time_of_the_files():
    hosts = [
        replace(synthetic_host(name, UID_DOMAIN=domain), files={FILE: FileFact(FileKind.FILE, modified=time)})
        for name, domain, time in (("ap", "a", START), ("ep1", "a", START + DAY), ("ep2", "b", START + 60))
    ]
    text = show_text.render(show(Snapshot(tuple(hosts)), ["UID_DOMAIN", "START"]), Style())
    assert [line.strip() for line in text.splitlines() if "changed" in line] == [
        "file changed 2027-01-15 08:00 UTC to 2027-01-16 08:00 UTC",
        "file changed 2027-01-15 08:01 UTC",
    ]


def test_show_names_the_run_that_last_saw_a_value_come(site):
    for domain in ("other.org", "example.org", "other.org"):
        site.knobs["ep1"]["UID_DOMAIN"] = domain
        site.run()
    site.run()
    site.knobs["ep2"]["UID_DOMAIN"] = "new.org"
    values = json.loads(shown(site, "--format", "json").out)["knobs"][0]["values"]
    assert {each["value"]: tuple(each["sighting"].values()) for each in values} == {
        "example.org": (dict.fromkeys(("earliest", "latest"), "2027-01-15T09:00:00Z"), True, []),
        "other.org": (dict.fromkeys(("earliest", "latest"), "2027-01-15T12:00:00Z"), False, []),
        "new.org": (None, False, ["ep2"]),
    }
    text = shown(site).out
    assert "first seen 2027-01-15 09:00 UTC or earlier\n" in text
    assert "first seen 2027-01-15 12:00 UTC\n" in text
    assert "no report has seen it yet\n" in text


def test_show_refuses_a_folder_without_state(site):
    result = shown(site, "--state", site.folder / "none")
    assert (result.code, "holds no state" in result.err) == (2, True)


def test_history_without_a_knob_lists_the_last_runs_whole(site):
    assert in_process("history", "--state", site.state).out.startswith("No change from 2027")
    for run in range(3):
        site.knobs["ep1"] |= {f"KNOB_{number}": str(run) for number in range(12)}
        site.run()
    history = json.loads(in_process("history", "--state", site.state, "--format", "json").out)
    assert ([each["new"] for each in history["changes"]], history["older"]) == (["1"] * 12 + ["2"] * 12, 12)
    assert "The last 24 of 36 changes from" in in_process("history", "--state", site.state).out
