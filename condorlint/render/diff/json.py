"""A difference as JSON, for `diff` and for the reports that include one."""

from __future__ import annotations

from typing import Any

from condorlint.condor.versions import dotted
from condorlint.model.changes import Change, Difference
from condorlint.render.check.json import SCHEMA, dumps
from condorlint.render.terminal import Style


def render(difference: Difference, style: Style) -> str:
    return dumps({"schema": SCHEMA, **difference_data(difference), "uncompared": list(difference.uncompared)})


def difference_data(difference: Difference) -> dict[str, Any]:
    unread = (("old", difference.unread_old), ("new", difference.unread_new))
    return {
        "compared": list(difference.compared),
        "sides": difference.sides and list(difference.sides),
        "changes": [change_data(change) for change in difference.changes],
        "defaults": [change_data(change) for change in difference.defaults],
        "versions": [
            {
                "hosts": list(each.hosts),
                "old": each.old and dotted(each.old),
                "new": each.new and dotted(each.new),
            }
            for each in difference.versions
        ],
        "added": list(difference.added),
        "removed": list(difference.removed),
        "incomplete": [
            {"host": entry.host, "side": side, "reason": entry.reason}
            for side, entries in unread
            for entry in entries
        ],
    }


def change_data(change: Change) -> dict[str, Any]:
    return {
        "knob": change.knob,
        "hosts": list(change.hosts),
        "old": change.old,
        "new": change.new,
        "old_raw": change.old_raw,
        "new_raw": change.new_raw,
        "old_origin": change.old_origin,
        "new_origin": change.new_origin,
        "view": change.view,
        "via": change.via,
    }
