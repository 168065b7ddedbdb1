"""A START that needs an attribute which this host does not publish, or publishes in another type."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.analysis.equal_hosts import equal_hosts
from condorlint.analysis.policies import possible_outcomes
from condorlint.analysis.site_attributes import provided_by, runs_programs_for_its_ad
from condorlint.checks import Evidence, Observed, On, Problem, check, pool_check
from condorlint.condor import classad
from condorlint.condor.classad import Expr, Outcome
from condorlint.condor.knobs import is_attribute
from condorlint.model.host import Host
from condorlint.model.pool import Pool


@pool_check("expression-never-true", role="STARTD")
def attribute_without_source(pool: Pool) -> Iterator[Problem]:
    groups = [hosts for hosts in equal_hosts(pool) if hosts[0].runs("STARTD")]
    wanted = [(hosts, _site_attributes(hosts[0])) for hosts in groups]
    # A host that needs an attribute and has a source for it shows that it is the machine's, and no job's.
    sources = {
        name.lower(): hosts for hosts, names in wanted for name in names if _may_publish(hosts[0], name)
    }
    of_jobs = [provided_by(hosts[0]) for hosts in equal_hosts(pool) if not hosts[0].runs("STARTD")]
    for hosts, names in wanted:
        lost = [name for name in names if name.lower() in sources and not _may_publish(hosts[0], name)]
        lost = [name for name in lost if not any(name in each for each in of_jobs)]
        undefined = {name.lower(): "undefined" for name in lost}
        if lost and Outcome.TRUE not in possible_outcomes(_start(hosts[0]), hosts[0].version, undefined):
            peers = sources[lost[0].lower()]
            knob = "STARTD_ATTRS" if lost[0] in provided_by(peers[0]) else "STARTD_CRON_JOBLIST"
            yield Problem(
                f"START needs {lost[0]}, and no cron job or list of attributes puts it into this host's ad, "
                "as on other hosts. No job starts here.",
                blame=[On(hosts, "START", "STARTD"), On(hosts, knob, "STARTD")],
                context=[On(peers, knob, "STARTD")],
                hosts=hosts,
                fix=f"Restore what publishes {lost[0]} in {knob}, or take it out of START.",
                subject=lost[0].lower(),
            )


@check("expression-never-true", role="STARTD", uses=Evidence.ADS)
def attribute_of_another_type(host: Host) -> Iterator[Problem]:
    view = host.seen_by("STARTD")
    ad = next((each.plain_values for each in host.daemons_of("STARTD")), None)
    for name in dict.fromkeys(_site_attributes(host, (None, "MY"))) if ad else ():
        # Other rules judge what the configuration itself advertises.
        if not ad or not (value := ad.expression(name)) or view[name]:
            continue
        other = ad.text(name) or f'"{value}"'
        # A START that takes any other text, as `Drained =!= True` does, is meant to stop jobs at this value.
        if _may_start(host, name, other) and not any(_may_start(host, name, each) for each in (value, '"?"')):
            yield Problem(
                f"The slots advertise {name} as {value}, and START needs {other}: a string equals no number "
                "or truth value. No job starts here.",
                blame=[view["START"], Observed(name, value, "slot ad")],
                fix=f"Have the program that publishes it print {name} = {other}.",
                subject=name.lower(),
            )


def _may_start(host: Host, name: str, value: str) -> bool:
    return Outcome.TRUE in possible_outcomes(_start(host), host.version, {name.lower(): value})


def _start(host: Host) -> Expr | None:
    return classad.tree_of(host.seen_by("STARTD")["START"].expanded or "", host.version)


def _site_attributes(host: Host, scopes: tuple[str | None, ...] = (None,)) -> list[str]:
    """The names in START that HTCondor does not know, and that may be the machine's or the job's."""
    tree = _start(host)
    named = classad.attributes(tree) if tree else ()
    return [each.name for each in named if each.scope in scopes and not is_attribute(each.name)]


def _may_publish(host: Host, name: str) -> bool:
    return name in provided_by(host) or runs_programs_for_its_ad(host)
