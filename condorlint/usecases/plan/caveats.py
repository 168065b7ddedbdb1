"""What a plan could not judge: doubts, which stop the change, and notes, which do not."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from condorlint.model.grouping import group_by
from condorlint.model.host import Host
from condorlint.model.hostnames import natural_key
from condorlint.model.plan import Forecast
from condorlint.model.report import Incomplete
from condorlint.usecases.plan.partners import ROLES, unread_partners, unseen_roles
from condorlint.usecases.plan.steps import is_stopped


def doubts(forecasts: Sequence[Forecast]) -> Iterator[Incomplete]:
    yield from unread_partners([each.live for each in forecasts])
    for each in forecasts:
        yield from (Incomplete(each.live.name, why) for why in each.unproven)
        if each.future and not each.future.views:
            error = each.future.config_error
            place = f", at {error.file}:{error.line}" if error and error.file and error.line else ""
            again = "" if each.live.views else "still "
            reason = f"with the change the configuration would {again}not load{place}"
            yield Incomplete(each.live.name, reason)


def silent_daemons(host: Host) -> list[str]:
    """Return why running daemons could not be read, which does not stop a change to files."""
    return [gap.reason for gap in host.gaps if gap.is_about_a_daemon]


def notes(
    forecasts: Sequence[Forecast], omitted: Mapping[str, str]
) -> tuple[tuple[str, tuple[str, ...]], ...]:
    """Return each note with its hosts."""
    # Hosts that are left out may have any role, and have a note of their own.
    pools = {} if omitted else group_by(forecasts, lambda each: each.live.pool)
    unseen = {pool: _unseen_roles(own) for pool, own in pools.items()}
    hosts: dict[str, list[str]] = {}
    for each in forecasts:
        for note in _notes_on(each, unseen.get(each.live.pool, [])):
            hosts.setdefault(note, []).append(each.live.name)
    hosts["left out, so pool-wide rules could not compare with them"] = sorted(omitted, key=natural_key)
    return tuple((note, tuple(names)) for note, names in hosts.items() if names)


def _notes_on(forecast: Forecast, unseen: list[str]) -> Iterator[str]:
    yield from (*forecast.notes, *silent_daemons(forecast.live))
    if forecast.future is None:
        return
    if is_stopped(forecast.live):
        yield "HTCondor is not running, so there is no step to take; it reads the change when it next starts"
    if forecast.future.views and not forecast.live.views:
        yield "the live configuration does not load, so there are no old values to compare with"
    if unseen:
        yield (
            f"no {' or '.join(unseen)} was read, so a mismatch with one would go unseen. "
            "Name the whole pool in the inventory"
        )


def _unseen_roles(forecasts: Sequence[Forecast]) -> list[str]:
    """Return the roles that none of a pool's hosts has before or after the change."""
    if not all(any(host.views for host in each.states) for each in forecasts):
        return []  # A host that was not read may have any role, and is reported anyway.
    return [ROLES[role] for role in unseen_roles([host for each in forecasts for host in each.states])]
