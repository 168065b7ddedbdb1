"""The time at the start of a line in a daemon's log."""

from __future__ import annotations

import re
from contextlib import suppress
from datetime import datetime

_DEFAULT_FORMAT = "%m/%d/%y %H:%M:%S"
# What strftime knows and Python's strptime does not.
_SHORTHANDS = {"%F": "%Y-%m-%d", "%D": "%m/%d/%y", "%T": "%H:%M:%S", "%R": "%H:%M", "%e": "%d", "%h": "%b"}
# With LOGS_USE_TIMESTAMP or D_TIMESTAMP.
_SECONDS = re.compile(r"\(?(\d{10})\b", re.ASCII)
_SUB_SECOND = re.compile(r"\.\d{3}$")


def written_at(line: str, time_format: str, now: datetime) -> int | None:
    """The time in this DEBUG_TIME_FORMAT or the default one, with any missing zone or year taken from `now`."""
    if seconds := _SECONDS.match(line):
        return int(seconds[1])
    own = re.sub("%.", lambda found: _SHORTHANDS.get(found[0], found[0]), time_format.strip('"').strip())
    # Lines from before the last reconfig may have the default.
    for form in (own, _DEFAULT_FORMAT) if "%d" in own else (_DEFAULT_FORMAT,):
        stamp = _SUB_SECOND.sub("", " ".join(line.split()[: len(form.split())]))
        if "%y" not in form.lower():
            stamp, form = f"{now.year} {stamp}", f"%Y {form}"
        with suppress(ValueError, re.error):
            time = datetime.strptime(stamp, form)
            return int(time.replace(tzinfo=time.tzinfo or now.tzinfo).timestamp())
    return None
