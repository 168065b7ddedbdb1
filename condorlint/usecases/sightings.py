"""When `report` first saw the values that hosts have now."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

from condorlint.condor.comparison_values import values_differ
from condorlint.model.host import TOOL_VIEW
from condorlint.model.listing import Period, Sighting
from condorlint.model.settings import Setting
from condorlint.storage.state_folder import StateFolder
from condorlint.usecases.history import finished_state, recorded_differences


class Sightings:
    """What a state folder remembers of each host's values."""

    def __init__(self, state_path: Path) -> None:
        folder = StateFolder(state_path)
        state = finished_state(folder)
        # Secrets compare only with those that were marked under the report's key.
        self.key = folder.key()
        self._since = state.history_since
        self._last_readings = folder.last_readings(state)
        self._differences = list(recorded_differences(folder, state))

    def of(self, key: str, view: str, settings: Mapping[str, Setting]) -> Sighting:
        """Return the sighting of a knob's settings in one view, which are given by host name."""
        changed = self._last_changes(key, view)
        seen = {name for name, setting in settings.items() if self._was_read(name, view, key, setting)}
        return Sighting(
            Period.of([changed.get(name, self._since) for name in seen]),
            may_be_older=not seen <= changed.keys(),
            not_yet_seen=tuple(name for name in settings if name not in seen),
        )

    def _last_changes(self, key: str, view: str) -> dict[str, float]:
        """Return, by host, the time of the last run that saw the knob change or the host come."""
        spellings = (key, f"{view}.{key}")
        times: dict[str, float] = {}
        for time, difference in self._differences:
            times.update(dict.fromkeys(difference.added, time))
            for change in (*difference.changes, *difference.defaults):
                if change.knob.upper() in spellings and change.view in (view, TOOL_VIEW):
                    times.update(dict.fromkeys(change.hosts, time))
        return times

    def _was_read(self, name: str, view: str, key: str, setting: Setting) -> bool:
        """Whether the last report saw this value on the host."""
        if name not in self._last_readings or not self._last_readings[name].views:
            return False
        earlier = self._last_readings[name].seen_by(view)[key]
        if "$RANDOM_" in setting.raw:
            return earlier.raw == setting.raw
        return not values_differ(key, earlier.expanded or earlier.raw, setting.expanded or setting.raw)
