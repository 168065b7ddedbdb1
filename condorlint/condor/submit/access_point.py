"""What a submit host contributes to a job."""

from __future__ import annotations

import re
from dataclasses import dataclass

from condorlint.condor.macro_chain import with_its_macros
from condorlint.condor.traced import Traced
from condorlint.condor.values import as_flag
from condorlint.condor.versions import has_change
from condorlint.model.host import Host, Version
from condorlint.model.settings import Config, Setting

# Each run of condor_submit gives these anew, so the value that the probe saw is not a user's.
_PER_RUN = re.compile(r"\$(?:ENV|RANDOM_CHOICE|RANDOM_INTEGER)\(|\$\((?i:USERNAME|REAL_[UG]ID|P?PID)\)")


class Unseen(Exception):
    """The value that a user's condor_submit gets for this setting is not known."""

    def __init__(self, setting: Setting) -> None:
        super().__init__(setting.name)
        self.setting = setting


@dataclass(frozen=True)
class AccessPoint:
    tool: Config  # as condor_submit sees it
    schedd: Config
    version: Version | None = None  # None stands for the newest
    is_windows: bool = False

    @classmethod
    def of(cls, host: Host, schedd: str = "SCHEDD") -> AccessPoint:
        return cls(host.seen_by("SUBMIT"), host.seen_by(schedd), host.version, host.is_windows)

    def since(self, version: Version, backport: Version | None = None) -> bool:
        return has_change(self.version, version, backport)

    def knob(self, *names: str) -> Traced:
        """Return the first of condor_submit's knobs that is not empty, or raise Unseen."""
        for name in names:
            setting = self.tool[name]
            is_per_run = any(_PER_RUN.search(each.raw) for each in with_its_macros(self.tool, setting))
            if setting.expanded is None or setting.is_redacted or is_per_run:
                raise Unseen(setting)
            if setting:
                return Traced.expanded(setting)
        return Traced()

    def flag(self, name: str, default: bool) -> bool:
        """Return the knob as a boolean, or raise Unseen."""
        value = as_flag(self.tool[name], default) if self.knob(name) else default
        if value is None:
            raise Unseen(self.tool[name])
        return value
