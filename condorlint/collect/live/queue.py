"""From the answers to schedd queries to jobs."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from condorlint.collect.live.reply import Reply
from condorlint.condor.ad_text import parse_ads
from condorlint.condor.schedd_queries import ScheddQuery
from condorlint.model.facts import Daemon
from condorlint.model.gaps import Gap, GapKind

Attributes = dict[str, str]
_JOB_ID = re.compile(r"([0-9]+)\.([0-9]+)")


@dataclass(frozen=True)
class Answer:
    """`ads` are not redacted yet, and None if a query had no answer. `lack` says why they are not all."""

    ads: list[Attributes] | None
    lack: str | None = None


def read_jobs(reply: Reply, schedd: str, queries: Iterable[ScheddQuery]) -> Answer:
    """The jobs in the answers to these queries. Two jobs stand for each group."""
    jobs: list[Attributes] = []
    lack = None
    for query in queries:
        frame = reply.first("queue", f"{schedd} {query.name}")
        if frame is None or frame.status:
            return Answer(None, frame.complaint if frame else "it could not be asked")
        ads = list(parse_ads(frame.text))
        if len(ads) > query.most:
            what = f"{'kinds of ' if query.grouped else ''}{query.name.replace('-', ' ')}"
            lack = f"it has more than the limit of {query.most:,} {what}"
        for ad in ads[: query.most]:
            jobs += _ends_of_group(ad) if query.grouped else [ad]
    return Answer(jobs, lack)


def queue_gap(schedd: Daemon, what: str, why: str | None) -> Gap:
    return Gap(GapKind.QUEUE, f"the {schedd.name.lower()} did not give {what}: {why}", schedd.name)


def _ends_of_group(group: Attributes) -> Iterator[Attributes]:
    """Its first job, whose JobCount takes in those that are not named, and then its last."""
    ids = _JOB_ID.findall(group.get("jobids", ""))
    count = re.fullmatch("[0-9]{1,10}", group.get("jobcount", ""))
    unnamed = int(count[0]) - len(ids) if count else 0
    for cluster, proc in ids:
        yield group | {"clusterid": cluster, "procid": proc, "jobcount": str(1 + unnamed)}
        unnamed = 0
