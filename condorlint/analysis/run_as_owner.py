"""Whether jobs may, or must, run under their owner's account."""

from __future__ import annotations

from functools import lru_cache

from condorlint.condor import classad
from condorlint.condor.job_ad import JobAd
from condorlint.condor.transforms import apply_transforms, attributes_read
from condorlint.condor.values import as_flag
from condorlint.model.host import Host, Version
from condorlint.model.settings import Config

ALLOW = "STARTER_ALLOW_RUNAS_OWNER"


def allows_run_as_owner(host: Host) -> bool | None:
    """Whether the starter may run jobs as their owner, or None where it depends on the job or is not known."""
    if host.is_advertised:
        return None
    return as_flag(host.seen_by("STARTER")[ALLOW], default=not host.is_windows)


def submit_attribute(host: Host, name: str) -> bool:
    """Whether condor_submit on this host sets the job attribute to true."""
    view = host.seen_by("SUBMIT")
    names = (*view["SUBMIT_ATTRS"].items, *view["SUBMIT_EXPRS"].items)
    return name.lower() in (each.lstrip("+").lower() for each in names) and as_flag(view[name]) is True


def forces_run_as_owner(host: Host) -> bool:
    """Whether every job in this submit host's queue asks to run as its owner."""
    view = host.seen_by("SCHEDD")
    requirements = (
        view[f"SUBMIT_REQUIREMENT_{name}"].value for name in view["SUBMIT_REQUIREMENT_NAMES"].items
    )
    return (
        submit_attribute(host, "RunAsOwner")
        or _transforms_set_it(view, host.version)
        or any(map(demands_run_as_owner, requirements))
    )


def _transforms_set_it(view: Config, version: Version | None) -> bool:
    """Whether even a job that says no, and of which nothing else is known, comes out with RunAsOwner."""
    read = attributes_read(view, version)
    if "runasowner" not in read:
        return False
    job = JobAd.of({**dict.fromkeys(read, classad.ANYTHING), "runasowner": "false"})
    return apply_transforms(job, view, version).ad.evaluate("RunAsOwner", version) is True


@lru_cache(maxsize=256)
def demands_run_as_owner(policy: str) -> bool:
    """Whether the expression turns down every job that does not ask to run as its owner."""
    if "runasowner" not in policy.lower():
        return False
    try:
        tree = classad.parse(policy)
        others = dict.fromkeys(classad.attribute_names(tree) - {"runasowner"}, classad.UNKNOWN)
        ads: tuple[classad.Attributes, ...] = (others, {**others, "RunAsOwner": "false"})
        return all(classad.Outcome.TRUE not in classad.outcomes(tree, ad, ad) for ad in ads)
    except (classad.ExpressionError, classad.ExpressionLimitError):
        return False
