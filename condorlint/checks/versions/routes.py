"""Job routes and transforms in the old ClassAd form."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.checks import Problem
from condorlint.checks.versions.crossing import upgrade_check
from condorlint.condor.transforms.classad_form import CLASSAD_FORM_REMOVED_IN, is_classad_form
from condorlint.model.host import Host

_RULE = "upgrade-old-route-syntax"
_OLD_KNOBS = [f"JOB_ROUTER_{part}" for part in ("ENTRIES", "ENTRIES_CMD", "ENTRIES_FILE", "DEFAULTS")]


@upgrade_check(_RULE, (24, 10, 2), role="JOB_ROUTER")
def old_routes(host: Host, crossed: bool) -> Iterator[Problem]:
    view = host.seen_by("JOB_ROUTER")
    if old := [view[name] for name in _OLD_KNOBS if view[name].is_configured and view[name].raw]:
        yield Problem(
            f"From 24.10.2 the job router ignores routes in the old syntax, so these {_lapse(crossed)} to jobs.",
            blame=old,
        )


@upgrade_check(_RULE, CLASSAD_FORM_REMOVED_IN, role="SCHEDD")
def old_transforms(host: Host, crossed: bool) -> Iterator[Problem]:
    view = host.seen_by("SCHEDD")
    for name in view["JOB_TRANSFORM_NAMES"].items:
        transform = view[f"JOB_TRANSFORM_{name}"]
        if is_classad_form(transform):
            yield Problem(
                f"From 25.8 the schedd ignores a transform that is written as a ClassAd, so the rules of "
                f"{name} {_lapse(crossed)} to new jobs.",
                blame=[transform],
            )


def _lapse(crossed: bool) -> str:
    return "are not applied" if crossed else "will no longer be applied"
