"""The sources of evidence that a check can read."""

from __future__ import annotations

from enum import Flag, auto


class Evidence(Flag):
    """One source of evidence, or several joined with `|`."""

    NONE = 0
    # The text of the config files, also where they do not load or some are unread.
    SOURCES = auto()
    # The values of the whole configuration. All that follows is judged against them.
    CONFIG = auto()
    # Only those values that a slot advertises. A check that needs no more also runs on hosts without a login.
    ADVERTISED = auto()
    # Owners, modes and times of files.
    FILE_FACTS = auto()
    # Hardware, clock, accounts and network interfaces.
    SYSTEM = auto()
    # Which daemons run, and the values that they have loaded.
    RUNNING_VALUES = auto()
    # A startd's or schedd's own ads.
    ADS = auto()
    COLLECTOR_ADS = auto()
    QUEUE = auto()
    LOGS = auto()

    # What a config tree does not have.
    LIVE = FILE_FACTS | SYSTEM | RUNNING_VALUES | ADS | COLLECTOR_ADS | QUEUE | LOGS
