"""Read the hosts of a change, and the others that it must be compared with."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from condorlint.collect.fanout import Collector, Progress
from condorlint.collect.live.advertised import with_advertised
from condorlint.collect.live.job_shapes import with_job_shapes
from condorlint.collect.options import CollectOptions
from condorlint.collect.proposal import Forecaster
from condorlint.model.errors import InputError
from condorlint.model.host import Host
from condorlint.model.hostnames import natural_key
from condorlint.model.inventory import Target
from condorlint.model.plan import Edit, Forecast
from condorlint.usecases.collect import no_match, within_limit
from condorlint.usecases.plan.partners import partners_to_read, without_needless


def forecasts_with_peers(
    inventory: Sequence[Target],
    targets: Sequence[Target],
    edits: Mapping[str, Sequence[Edit]],
    peers: str | None,
    collecting: CollectOptions,
    progress: Progress | None,
) -> list[Forecast]:
    """Return the targets' forecasts, and those of the pattern's hosts or else of their partners, unchanged."""
    named = within_limit(inventory, peers) if peers else []
    if peers not in (None, "!all") and not named:
        raise InputError(f"--peers {no_match(peers or '', inventory)}")
    own_edits = {target.name: edits[target.name] for target in targets if target.name in edits}
    forecaster = Forecaster(Collector(collecting))
    forecasts: list[Forecast] = []
    tried: dict[str, Target] = {}
    wanted = {target.name: target for target in (*targets, *named)}
    batch = list(wanted.values())
    while batch:
        forecasts += forecaster.unsigned(batch, own_edits, progress)
        if any(target.connection == "collector" for target in batch):
            live = [each.live for each in forecasts]
            forecasts = _with_live(forecasts, with_advertised(forecaster.collector, inventory, live))
        tried.update((target.name, target) for target in batch)
        others = [target for target in inventory if target.name not in tried]
        batch = [] if peers else partners_to_read([each.live for each in forecasts], others)
    kept = sorted(without_needless(forecasts, wanted), key=lambda each: natural_key(each.live.name))
    read = [tried[each.live.name] for each in kept]
    return with_jobs(forecaster.collector, read, forecaster.all_signed(read, kept, own_edits))


def with_jobs(collector: Collector, targets: Sequence[Target], found: Sequence[Forecast]) -> list[Forecast]:
    """Return the forecasts with the real jobs, as far as the present and the proposed policies read them."""
    live, proposed = [each.live for each in found], [each.future or each.live for each in found]
    return _with_live(found, with_job_shapes(collector, targets, live, proposed))


def _with_live(forecasts: Sequence[Forecast], hosts: Sequence[Host]) -> list[Forecast]:
    return [replace(each, live=host) for each, host in zip(forecasts, hosts, strict=True)]
