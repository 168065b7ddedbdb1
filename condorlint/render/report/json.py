"""The periodic report's notice, its `latest.json`, and a knob's history, for programs."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from condorlint.model.notices import History, Notice, OpenFinding, Standing
from condorlint.render.check.json import SCHEMA, dumps, finding_data, report_data
from condorlint.render.diff.json import change_data, difference_data
from condorlint.render.terminal import Style
from condorlint.render.times import timestamp


def render(notice: Notice, style: Style) -> str:
    standing, settings = notice.standing, difference_data(notice.settings)
    whole = report_data(replace(standing.report, waived=notice.waived))
    return dumps(
        {
            "schema": SCHEMA,
            "time": timestamp(standing.time),
            "previous_run": None if notice.previous_run is None else timestamp(notice.previous_run),
            "summary": whole["summary"],
            "findings": list(map(finding_data, notice.new)),
            "worse": list(map(finding_data, notice.worse)),
            "resolved": list(map(finding_data, notice.resolved)),
            "waived": whole["waived"],
            "incomplete": [{"host": entry.host, "reason": entry.reason} for entry in notice.unread],
            "not_evaluated": whole["not_evaluated"],
            "back": list(notice.back),
            **{key: settings[key] for key in ("changes", "defaults", "versions", "added", "removed")},
            "expiring_waivers": [
                {"rule": each.rule, "hosts": each.hosts, "reason": each.reason, "expires": str(each.expires)}
                for each in notice.expiring
            ],
            "still_open": list(map(_open_data, notice.still_open)),
            "still_unread": [
                {"host": name, "since": timestamp(standing.outages[name].since)}
                for name in notice.still_unread
            ],
        }
    )


def render_standing(standing: Standing) -> str:
    findings = list(map(_open_data, standing.findings))
    resolved = [finding_data(each.finding) | {"time": timestamp(each.time)} for each in standing.resolved]
    own = {"findings": findings, "resolved": resolved, "time": timestamp(standing.time)}
    return dumps(report_data(standing.report) | own)


def _open_data(each: OpenFinding) -> dict[str, Any]:
    unconfirmed = [host for host in each.unconfirmed if host]
    return finding_data(each.finding) | {"first_seen": timestamp(each.first_seen), "unconfirmed": unconfirmed}


def render_history(history: History, style: Style) -> str:
    changes = [{"time": timestamp(time), **change_data(change)} for time, change in history.changes]
    span = {"since": timestamp(history.since), "until": timestamp(history.until)}
    return dumps({"schema": SCHEMA, **span, "changes": changes, "older": history.older})
