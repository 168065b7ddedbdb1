"""A host's UID and file system domains, as the starter compares them."""

from __future__ import annotations

from typing import NamedTuple

from condorlint.analysis.run_as_owner import allows_run_as_owner
from condorlint.condor.values import as_flag
from condorlint.model.errors import UnknownEvidence
from condorlint.model.host import Host
from condorlint.model.pool import Pool
from condorlint.model.remembering import remembered
from condorlint.model.settings import Config

_PILOT_KNOBS = ("IS_GLIDEIN", "GLIDEIN_Site", "STARTD_NOCLAIM_SHUTDOWN")


class Domain(NamedTuple):
    """A domain in lower case, and whether it is only the default, which is the host's own name."""

    name: str
    is_default: bool


class Executor(NamedTuple):
    """What decides a job's account on a Unix execute host that can switch to the owner's."""

    uid: Domain
    files: Domain
    is_pilot: bool
    # These two are None for a host without a login.
    trusts_domain: bool | None
    has_slot_users: bool | None


def domain(host: Host, view: str, knob: str) -> Domain:
    setting = host.seen_by(view)[knob]
    if setting.is_redacted:
        raise UnknownEvidence(f"the value of {knob} is redacted")
    name = setting.value.lower() or host.full_hostname
    is_spelt_out = setting.is_configured and setting.raw.strip().lower() == name
    return Domain(name, name == host.full_hostname and not is_spelt_out)


def submit_uid_domain(host: Host) -> Domain:
    return domain(host, "SHADOW", "UID_DOMAIN")


def submit_file_domain(host: Host) -> Domain:
    return domain(host, "SUBMIT", "FILESYSTEM_DOMAIN")


@remembered
def executor(host: Host) -> Executor | None:
    """What decides a job's account on this host, or None where the UID domain test never applies."""
    if host.is_windows or not host.runs_as_root or allows_run_as_owner(host) is False:
        return None
    view = host.seen_by("STARTER")
    return Executor(
        domain(host, "STARTER", "UID_DOMAIN"),
        domain(host, "STARTER", "FILESYSTEM_DOMAIN"),
        _is_pilot(host),
        None if host.is_advertised else as_flag(view["TRUST_UID_DOMAIN"]) is not False,
        None if host.is_advertised else _has_slot_users(view),
    )


def _is_pilot(host: Host) -> bool:
    """Whether the startd is a guest on its machine: it calls itself a glidein, or leaves when it has no work."""
    view = host.seen_by("STARTD")
    return any(as_flag(view[knob]) is not False for knob in _PILOT_KNOBS)


def _has_slot_users(view: Config) -> bool:
    users = (view[knob].raw.strip() for knob in ("NOBODY_SLOT_USER", "SLOT1_USER", "SLOT1_1_USER"))
    return any(user not in ("", "nobody") for user in users)


def is_in_domain(hostname: str, name: str) -> bool:
    return hostname == name or hostname.endswith(name if name.startswith(".") else f".{name}")


def trusts_itself(host: Host) -> bool:
    knob = host.seen_by("STARTER")["TRUST_LOCAL_UID_DOMAIN"]
    return (host.version or (8, 7, 10)) >= (8, 7, 10) and as_flag(knob, default=True) is not False


def submitters_by_uid_domain(pool: Pool) -> dict[str, list[Host]]:
    return pool.group(pool.running("SCHEDD"), lambda host: submit_uid_domain(host).name)


def unread_side(pool: Pool) -> bool:
    """Whether only submit hosts or only execute hosts were read, and the other side may be among the rest."""
    return not pool.is_whole and bool(pool.running("SCHEDD")) != bool(pool.running("STARTD"))
