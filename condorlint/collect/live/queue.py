"""From the answers to the schedd queries to the jobs that stand for a queue."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from condorlint.collect.live.reply import Reply
from condorlint.condor.ad_text import parse_ads
from condorlint.condor.schedd_queries import (
    LARGE_QUEUE,
    SHAPES,
    SMALL_QUEUE,
    WAITING_SHAPES,
    ScheddQuery,
    history_query,
)

Attributes = dict[str, str]
_JOB_ID = re.compile(r"([0-9]+)\.([0-9]+)")


@dataclass(frozen=True)
class Answer:
    """`ads` are not redacted yet, and None if there was no answer. `lack` says why they are not all."""

    ads: list[Attributes] | None
    lack: str | None = None


def answer_to(query: ScheddQuery, reply: Reply, schedd: str) -> Answer:
    frame = reply.first("queue", f"{schedd} {query.name}")
    if frame is None:
        return Answer(None, "it could not be asked")
    if frame.status:
        return Answer(None, frame.complaint)
    ads = list(parse_ads(frame.text))
    if len(ads) > query.most:
        what = f"{'kinds of ' if query.grouped else ''}{query.name.replace('-', ' ')}"
        return Answer(ads[: query.most], f"it has more than the limit of {query.most:,} {what}")
    return Answer(ads)


def read_jobs(reply: Reply, schedd: str) -> Answer:
    """Every job of a small queue. In a large one, two jobs stand for all that are like them."""
    small = answer_to(SMALL_QUEUE, reply, schedd)
    if small.ads is None or not small.lack:
        return small
    jobs: list[Attributes] = []
    lack = None
    for query in LARGE_QUEUE:
        answer = answer_to(query, reply, schedd)
        lack = lack or answer.lack
        for ad in answer.ads or ():
            jobs += _ends_of_group(ad, query) if query.grouped else [ad]
    return Answer(jobs or small.ads, lack)


def read_shapes(reply: Reply, schedd: str) -> list[Attributes] | None:
    """The queued jobs to rehearse, if they were asked for. In a large queue, the idle ones come in groups."""
    jobs = answer_to(SHAPES, reply, schedd).ads
    if jobs is None or reply.first("queue", f"{schedd} {WAITING_SHAPES.name}") is None:
        return jobs
    groups = answer_to(WAITING_SHAPES, reply, schedd).ads
    if groups is None:
        return None
    return jobs + [
        job
        for group in groups
        for job in _ends_of_group(group, replace(WAITING_SHAPES, attributes=tuple(group)))
    ]


def read_past_jobs(reply: Reply, schedd: str) -> list[Attributes]:
    """A schedd from which no job has left yet has no history file."""
    return answer_to(history_query(schedd), reply, schedd).ads or []


def _ends_of_group(group: Attributes, query: ScheddQuery) -> Iterator[Attributes]:
    """Its first job, whose JobCount takes in those that are not named, and then its last."""
    # The schedd adds the attributes that the wanted ones refer to.
    shared = {name: group[name] for name in map(str.lower, query.attributes) if name in group}
    ids = _JOB_ID.findall(group.get("jobids", ""))
    count = re.fullmatch("[0-9]{1,10}", group.get("jobcount", ""))
    unnamed = int(count[0]) - len(ids) if count else 0
    for cluster, proc in ids:
        yield shared | {"clusterid": cluster, "procid": proc, "jobcount": str(1 + unnamed)}
        unnamed = 0
