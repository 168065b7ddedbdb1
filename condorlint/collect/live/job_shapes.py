"""A second visit to the submit hosts, once the pool's policies are known, for the jobs to rehearse."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from condorlint.analysis.jobs import HELD
from condorlint.analysis.rehearsal.job_attributes import attributes_read_by, job_attributes
from condorlint.collect.fanout import Collector
from condorlint.collect.live.queue import read_past_jobs, read_shapes
from condorlint.collect.live.reply import BadReply, Reply
from condorlint.collect.live.script import extension
from condorlint.condor.schedd_queries import (
    OUTCOME_ATTRIBUTES,
    SMALL_QUEUE,
    JobId,
    ScheddQuery,
    as_parameter,
    queries_for_one,
    shape_queries,
)
from condorlint.model.ads import Ad
from condorlint.model.facts import Daemon
from condorlint.model.gaps import Gap, GapKind
from condorlint.model.host import Host
from condorlint.model.inventory import Target
from condorlint.model.pool import Snapshot, pools_of
from condorlint.transport.base import TransportError

_RECENT_SECONDS = 14 * 86_400
_MOST_HELD = 2000


class _Jobs(NamedTuple):
    queued: list[Ad]
    past: list[Ad]


def wanted_attributes(*states: Iterable[Host]) -> dict[str, frozenset[str]]:
    """By pool, what the policies read of a job in any of these states of the hosts."""
    wanted: dict[str, frozenset[str]] = {}
    for hosts in states:
        for pool in pools_of(Snapshot(tuple(hosts))):
            wanted[pool.name] = wanted.get(pool.name, frozenset()) | job_attributes(pool)
    return wanted


def has_a_queue(host: Host) -> bool:
    return host.has_whole_config and any(daemon.jobs is not None for daemon in host.daemons_of("SCHEDD"))


def with_job_shapes(
    collector: Collector,
    targets: Sequence[Target],
    hosts: Sequence[Host],
    proposed: Sequence[Host] = (),
    job: JobId | None = None,
) -> list[Host]:
    """`proposed` are the hosts as a change would leave them. With `job`, only that one is fetched."""
    by_name = {host.name: host for host in hosts}
    asked = [each for each in targets if each.connection != "recorded" and has_a_queue(by_name[each.name])]
    wanted = wanted_attributes(hosts, proposed) if asked else {}

    def visit(target: Target) -> Host:
        host = read_job_shapes(collector, target, by_name[target.name], wanted, job)
        # The first visit saw no Requirements of most jobs in a large queue, so this one may read more.
        if job and (more := attributes_read_by(host) - wanted[host.pool]):
            return read_job_shapes(collector, target, host, {host.pool: wanted[host.pool] | more}, job)
        return host

    visited = collector.each(asked, visit)
    return list((by_name | {host.name: host for host in visited}).values())


def read_job_shapes(
    collector: Collector,
    target: Target,
    host: Host,
    wanted: Mapping[str, frozenset[str]],
    job: JobId | None = None,
) -> Host:
    attributes = wanted[host.pool]
    schedds = [daemon for daemon in host.daemons_of("SCHEDD") if daemon.jobs is not None]
    is_large = any(
        sum(ad.number("JobCount") or 1 for ad in each.jobs or ()) > SMALL_QUEUE.most for each in schedds
    )
    histories = {each.name: (host.seen_by(each.name)["HISTORY"].expanded or "").strip() for each in schedds}
    queries = (
        queries_for_one(job, attributes, histories) if job else shape_queries(attributes, is_large, histories)
    )
    answers, why = {}, ""
    try:
        answers = _ask(collector, target, queries)
    except (TransportError, BadReply) as error:
        why = f": {error}"
    daemons, gaps = dict(host.daemons), list(host.gaps)
    for schedd in schedds:
        if answer := answers.get(schedd.name):
            daemons[schedd.name] = _with_answer(schedd, answer, attributes, host.collected_at)
        else:
            reason = f"the {schedd.name.lower()} did not give the jobs to rehearse{why}"
            gaps.append(Gap(GapKind.QUEUE, reason, schedd.name))
    return replace(host, daemons=daemons, gaps=tuple(dict.fromkeys(gaps)))


def _ask(collector: Collector, target: Target, queries: Sequence[ScheddQuery]) -> dict[str, _Jobs]:
    """The redacted jobs of each schedd that answers."""
    probe = collector.probe_for(target)
    if target.name not in collector.reader.submit_hosts:
        # Another process made the first visit, and the host's secrets went with it.
        brief = replace(probe, options=replace(probe.options, queue=False, logs=False))
        collector.reader.read(target, brief, collector.run(target, brief.script))
    known = collector.reader.submit_hosts.get(target.name)
    if known is None:
        return {}
    parameters = {
        "schedd_queries": as_parameter(queries),
        "schedds": "\n".join(f"{name}\t{each.address}\t{each.path}" for name, each in known.schedds.items()),
    }
    output = collector.run(
        target, lambda dialect: probe.script(dialect, extension("queues", dialect), **parameters)
    )
    reply, redacted = Reply(output.stdout, probe.nonce, output.dialect), known.redactor.ad
    return {
        name: _Jobs(list(map(redacted, shapes)), list(map(redacted, read_past_jobs(reply, name))))
        for name in known.schedds
        if (shapes := read_shapes(reply, name)) is not None
    }


def _with_answer(schedd: Daemon, answer: _Jobs, attributes: frozenset[str], now: float) -> Daemon:
    def trimmed(ad: Ad) -> Ad:
        # The schedd adds the attributes that the wanted ones refer to.
        return Ad(
            {name: text for name, text in ad.attributes.items() if name in attributes or name == "jobcount"}
        )

    recent = (ad for ad in answer.past if (ad.number("EnteredCurrentStatus") or now) > now - _RECENT_SECONDS)
    return replace(
        schedd,
        job_shapes=tuple(map(trimmed, answer.queued)),
        past_jobs=tuple(map(trimmed, recent)),
        shape_attributes=attributes,
        job_outcomes=_outcomes(answer),
    )


def _outcomes(answer: _Jobs) -> tuple[Ad, ...]:
    held = [ad for ad in answer.queued if ad.number("JobStatus") == HELD and "LastRemoteHost" in ad]
    held.sort(key=lambda ad: ad.number("EnteredCurrentStatus") or 0)
    return tuple(
        Ad({name: text for name, text in ad.attributes.items() if name in OUTCOME_ATTRIBUTES})
        for ad in (*held[-_MOST_HELD:], *answer.past)
    )
