"""Routes that lead nowhere, and route options that are written as attributes of the job."""

from __future__ import annotations

import re
from collections.abc import Iterator

from condorlint.checks import Marked, Problem, config_check
from condorlint.checks.syntax.transforms import transforms_in_use
from condorlint.condor.transforms import ASSIGNMENTS, ROUTE_OPTIONS, Keyword, is_read_unexpanded
from condorlint.model.host import Host
from condorlint.model.report import Severity

_SETS_A_DESTINATION = re.compile(
    r"""^\s*(?: UNIVERSE \s+ (?!grid\b|9\b)[^\s=]
              | (?:TargetUniverse|EditJobInPlace|GridResource) \s*@?=
              | (?:\+|MY\.|(?:EVAL)?SET\s+|DEFAULT\s+|(?:COPY|RENAME)\s+\S+\s+) (?:GridResource|JobUniverse)\b )""",
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)


@config_check("transform-invalid", lint=True)
def route_incomplete(host: Host) -> Iterator[Problem]:
    in_router = [each for each in transforms_in_use(host) if each.kind.daemon == "JOB_ROUTER"]
    around = [each.transform.setting.raw for each in in_router if not each.is_route]
    for route in (each.transform for each in in_router if each.is_route):
        setting = route.setting
        if route.statements_with(Keyword.UNREADABLE) or route.faults or not is_read_unexpanded(setting):
            continue
        for each in route.statements_with(*ASSIGNMENTS):
            if each.name.upper() in ROUTE_OPTIONS:
                yield Problem(
                    f"{setting.name} gives the job an attribute {each.name}, so the route's own option is not set.",
                    blame=[Marked(setting, each.line.text)],
                    severity=Severity.WARNING,
                    fix=f"Write `{each.name} = ...`, with no {each.keyword.name}.",
                    subject=each.name.lower(),
                )
        # A route for jobs of the grid universe may keep their own GridResource.
        reads_its_own = route.requirements and re.search(r"(?i)GridResource|== *9\b", route.requirements.text)
        if not reads_its_own and not any(map(_SETS_A_DESTINATION.search, (setting.raw, *around))):
            yield Problem(
                f"{setting.name} routes to the grid universe, as every route does that names no other, and has "
                "no GridResource. The routed jobs fail.",
                blame=[setting],
                # A transform in another file may give it.
                severity=Severity.INFO if host.is_fragment else Severity.WARNING,
                fix="Add the line `UNIVERSE vanilla` for a local pool, or give the route a GridResource.",
                subject="destination",
            )
