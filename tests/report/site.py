"""A synthetic pool that a test edits between reports. It needs no HTCondor, and a run takes milliseconds."""

import contextlib
import io
import json
from dataclasses import replace
from types import SimpleNamespace
from unittest import mock

from condorlint.cli import main
from condorlint.model.facts import Daemon, DaemonState, Source
from condorlint.model.host import Host
from condorlint.model.notices import OpenFinding
from condorlint.model.pool import Snapshot
from condorlint.model.report import Report
from condorlint.model.settings import Config, Origin, Setting
from condorlint.storage import write_snapshot
from condorlint.storage.format_1 import gap_of
from condorlint.usecases.check import JudgeOptions
from condorlint.usecases.report.coverage import Coverage
from condorlint.usecases.report.findings import follow_findings

DAY = 86_400
START = 1_800_000_000
FILE = "/etc/condor/config.d/50-site.conf"
RULES = "uid-domain-mismatch,uid-domain-wildcard,waiver-stale"
_HEALTHY = {"UID_DOMAIN": "example.org", "FILESYSTEM_DOMAIN": "example.org", "MAX_JOBS_RUNNING": "100"}
_NO_DEFAULTS = {}


def synthetic_host(name, **knobs):
    """Names that start with ap are access points, and the others execute hosts."""
    values = _HEALTHY | knobs
    own = {
        knob: Setting(knob, value, value, None, Origin(FILE, line))
        for line, (knob, value) in enumerate(values.items(), 1)
    }
    role = "SCHEDD" if name.startswith("ap") else "STARTD"
    return Host(
        name,
        synthetic=True,
        collected_at=START,
        os="linux",
        version=(25, 0, 1),
        sources=(Source(FILE, "".join(f"{knob} = {value}\n" for knob, value in values.items())),),
        views={"TOOL": Config(_NO_DEFAULTS, own, {})},
        daemons={role: Daemon(role, role)},
    )


def _as_gap(given):
    return gap_of(given) if isinstance(given, str) else given


class Site:
    def __init__(self, folder, names=("ap", "ep1", "ep2")):
        self.folder = folder
        self.state = folder / "state"
        self.knobs = {name: {} for name in names}
        self.down = {}
        self.gaps = {}
        self.stopped = set()
        self.policy = {}
        self.now = START

    def arguments(self, *options):
        """Saves the pool as it is now, and gives the command that reports on it."""
        hosts = [
            Host(name, synthetic=True, failure=self.down[name])
            if name in self.down
            else replace(synthetic_host(name, **knobs), gaps=tuple(map(_as_gap, self.gaps.get(name, ()))))
            for name, knobs in self.knobs.items()
        ]
        master = {"MASTER": Daemon("MASTER", "MASTER", state=DaemonState.STOPPED)}
        hosts = [replace(host, daemons=master) if host.name in self.stopped else host for host in hosts]
        write_snapshot(self.folder / "pool.snapshot", Snapshot(tuple(hosts)))
        inventory = self.folder / "inventory.yml"
        defaults = {"connection": "recorded", "snapshot": "pool.snapshot"}
        inventory.write_text(json.dumps({"defaults": defaults, "hosts": list(self.knobs), **self.policy}))
        return ["report", str(inventory), "--state", str(self.state), "--select", RULES, *map(str, options)]

    def run(self, *options, after=3600):
        self.now += after
        with mock.patch("condorlint.usecases.report.time", lambda: self.now):
            return in_process(*self.arguments(*options))

    def news(self, *options, after=3600):
        """The exit code, and the parts of the JSON notice that are not empty, each as short tuples."""
        result = self.run("--format", "json", *options, after=after)
        assert result.err == ""
        return result.code, digest(result.out)

    def latest(self):
        return json.loads((self.state / "latest.json").read_text())

    def files(self):
        return {path: path.read_bytes() for path in self.state.rglob("*") if path.is_file()}


def follow(earlier, findings, snapshot):
    """The news of a run that finds `findings`, when `earlier` were open."""
    report = Report(tuple(host.name for host in snapshot.hosts), tuple(findings))
    opened = [OpenFinding(each, dict.fromkeys(each.affected, START)) for each in earlier]
    return follow_findings(opened, report, Coverage(report, snapshot, JudgeOptions()), START + DAY)


def digest(text):
    notice = json.loads(text) if text else {}
    found = ("findings", "worse", "resolved", "waived", "still_open")
    parts = {
        **{key: [(each["rule"], *each["affected"]) for each in notice.get(key, ())] for key in found},
        **{
            key: sorted({each["host"] for each in notice.get(key, ())})
            for key in ("incomplete", "still_unread")
        },
        **{key: notice.get(key) for key in ("back", "added", "removed")},
        "changes": [(each["knob"], each["new"], *each["hosts"]) for each in notice.get("changes", ())],
        "expiring": [each["rule"] for each in notice.get("expiring_waivers", ())],
        "first": bool(notice) and notice["previous_run"] is None,
    }
    return {key: value for key, value in parts.items() if value} or ({"empty notice": True} if text else {})


def in_process(*arguments):
    out, err = io.TextIOWrapper(io.BytesIO(), "utf-8"), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err), mock.patch("signal.signal"):
        code = main(list(map(str, arguments)))
    assert "Traceback" not in err.getvalue(), err.getvalue()
    return SimpleNamespace(code=code, out=out.buffer.getvalue().decode(), err=err.getvalue())
