"""A defrag daemon that waits for more than any machine has."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.analysis.rehearsal.ads import daemons_in
from condorlint.analysis.rehearsal.clauses import Match
from condorlint.analysis.rehearsal.slot_kinds import slot_kinds
from condorlint.analysis.slots import has_other_slots
from condorlint.checks import Evidence, On, Problem, pool_check
from condorlint.condor import classad
from condorlint.model.pool import Pool

_WHILE_DRAINING = dict.fromkeys(("state", "activity", "draining", "numdynamicslots"), classad.ANYTHING)


@pool_check("expression-never-true", role="DEFRAG", uses=Evidence.ADS | Evidence.COLLECTOR_ADS)
def no_machine_is_whole(pool: Pool) -> Iterator[Problem]:
    for defrag in daemons_in(pool, "DEFRAG"):
        whole = defrag.policy("DEFRAG_WHOLE_MACHINE_EXPR")
        if whole is None or not whole.sources or not pool.is_whole or has_other_slots(pool):
            continue
        kinds = (kind for kind in slot_kinds(pool) if kind.type.partitionable is not False)
        slots = [
            each.at_any_time.changed(_WHILE_DRAINING)
            for kind in kinds
            for each in kind.told_apart(whole.reads)
        ]
        if slots and all(Match(slot, slot).holds(whole) is False for slot in slots):
            yield Problem(
                f"{whole.name} is true for no machine of the pool, even an empty one. No machine ever counts "
                "as whole, so they are drained again and again.",
                blame=[On(defrag.hosts, whole.name, defrag.daemon)],
                fix="Ask for no more than the largest partitionable slot has.",
            )
