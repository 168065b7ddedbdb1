"""Reads hosts as they are, and as their edits would leave them."""

from __future__ import annotations

import contextlib
from collections.abc import Mapping, Sequence
from dataclasses import replace

from condorlint.collect.fanout import Collector, Progress
from condorlint.collect.live.reply import BadReply
from condorlint.collect.live.script import Probe
from condorlint.collect.live.signatures import accepts_tokens, tokens_of
from condorlint.collect.proposal.evaluation import CannotEvaluate, Evaluation, Leftovers
from condorlint.collect.proposal.scripts import removal_script
from condorlint.condor.dump import BadDump
from condorlint.model.facts import Token
from condorlint.model.host import Host
from condorlint.model.inventory import Target
from condorlint.model.plan import Edit, Forecast
from condorlint.transport.base import TransportError

_CANNOT_EVALUATE = {"recorded": "the host is only a recording", "collector": "the host has no login"}
_REMOVAL_SECONDS = 10.0


class Forecaster:
    def __init__(self, collector: Collector, remover: Collector | None = None) -> None:
        self.collector = collector
        # It has connections of its own, since an interrupt ends the others.
        self._remover = remover or Collector(replace(collector.options, timeout=_REMOVAL_SECONDS))
        self._leftovers: Leftovers = {}

    def forecasts(
        self, targets: Sequence[Target], edits: Mapping[str, Sequence[Edit]], progress: Progress | None = None
    ) -> list[Forecast]:
        """The forecast for each host, from edits that are given by host name."""
        return self.all_signed(targets, self.unsigned(targets, edits, progress), edits)

    def all_signed(
        self, targets: Sequence[Target], forecasts: Sequence[Forecast], edits: Mapping[str, Sequence[Edit]]
    ) -> list[Forecast]:
        """The targets' forecasts, after the keys' hosts were asked about the tokens."""
        by_name = {each.live.name: each for each in forecasts}
        tokens = tokens_of(host for each in by_name.values() for host in each.states)
        servers = [each for each in targets if any(map(accepts_tokens, by_name[each.name].states))]
        signed = self.collector.each(
            servers, lambda each: self.signed(each, by_name[each.name], edits.get(each.name, ()), tokens)
        )
        by_name.update((each.live.name, each) for each in signed)
        return list(by_name.values())

    def unsigned(
        self, targets: Sequence[Target], edits: Mapping[str, Sequence[Edit]], progress: Progress | None = None
    ) -> list[Forecast]:
        """The forecasts before the keys' hosts are asked about the tokens."""
        recorded = [target for target in targets if target.connection == "recorded"]
        self.collector.collect(recorded)
        try:
            return self.collector.each(
                targets, lambda target: self.forecast(target, edits.get(target.name, ())), progress
            )
        finally:
            self._remove_leftovers()

    def signed(
        self, target: Target, forecast: Forecast, edits: Sequence[Edit], tokens: Sequence[Token]
    ) -> Forecast:
        """The forecast, with the signatures that the host's present and future keys give these tokens."""
        brought = {
            self.collector.options.digest(edit.content): edit.content for edit in edits if edit.content
        }
        return replace(
            forecast,
            live=self.collector.signed(target, forecast.live, tokens, {}),
            future=forecast.future and self.collector.signed(target, forecast.future, tokens, brought),
        )

    def forecast(self, target: Target, edits: Sequence[Edit]) -> Forecast:
        if not edits:
            return Forecast(self.collector.host(target, self.collector.probe))
        evaluations: list[Evaluation] = []

        def read_live(reached: Target, probe: Probe) -> Host:
            host = self.collector.probe(reached, probe)
            evaluations.append(Evaluation(self.collector, self._leftovers, host, edits))
            return host

        live = self.collector.host(target, read_live)
        if live.failure or not evaluations:
            why = _CANNOT_EVALUATE.get(target.connection, "the host could not be read")
            return Forecast(live, unproven=(f"the change was not evaluated: {why}",))
        try:
            future = self.collector.host(target, evaluations[0].evaluate)
        except (CannotEvaluate, TransportError, BadReply, BadDump) as error:
            return Forecast(live, unproven=(f"the change was not evaluated: {error}",))
        return evaluations[0].forecast(live, future)

    def _remove_leftovers(self) -> None:
        def remove(target: Target) -> None:
            with contextlib.suppress(TransportError):
                self._remover.run(target, removal_script(self._leftovers[target.name][1]))

        self._remover.each([target for target, _ in self._leftovers.values()], remove)
