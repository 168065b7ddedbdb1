"""Execute hosts that let anyone name the account of a job."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.analysis.domains import executor
from condorlint.checks import Evidence, Marked, Problem, check
from condorlint.condor.security import endpoint
from condorlint.model.host import Host


@check("uid-domain-trusted-broadly", role="STARTD", uses=Evidence.FILE_FACTS)
def uid_domain_trusted_broadly(host: Host) -> Iterator[Problem]:
    own = executor(host)
    if own is None or not own.trusts_domain:
        return
    startd = endpoint(host, "STARTD", "DAEMON")
    allowed, methods = startd.access.allowed, startd.policy.methods
    open_to = next((each for each in allowed if each.user in ("*", "*@*") and "*" in each.host), None)
    if open_to is not None:
        who = f"any user on a host that matches {open_to.host}"
        cause = Marked(startd.access.allow, open_to.text)
    elif allowed and "CLAIMTOBE" in methods.names:
        who = "anyone who claims a daemon's name through CLAIMTOBE"
        cause = Marked(methods.setting, "CLAIMTOBE")
    else:
        return
    yield Problem(
        f"TRUST_UID_DOMAIN believes whatever a schedd says, and {who} may act as one. They can run jobs here "
        "under any account but root.",
        blame=[host.seen_by("STARTER")["TRUST_UID_DOMAIN"], cause],
    )
