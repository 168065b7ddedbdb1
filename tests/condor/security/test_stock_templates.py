"""Pools made of HTCondor's own templates raise no security alarm."""

import pytest

from condorlint.files.rule_catalogue import rule, rule_ids
from condorlint.usecases.check import JudgeOptions, judge
from tests.rig.example_pool import example_snapshot
from tests.rig.tools import CONDOR_VERSIONS

ROLES = {"cm": "CentralManager", "ap": "Submit", "ep": "Execute"}
INSTALLER_ROLES = {"cm": "central_manager", "ap": "submit", "ep": "execute"}


def pools(version):
    recommended = "recommended" if int(version.split(".")[0]) >= 24 else "recommended_v9_0"
    # host_based and the old user_based admit only the host itself, until the site names its other hosts.
    hosts = "ALLOW_WRITE = *.example.org\nALLOW_DAEMON = *.example.org"
    for name, text in {
        "recommended": f"use SECURITY : {recommended}",
        "v9": "use SECURITY : recommended_v9_0",
        "idtokens": "use SECURITY : get_htcondor_idtokens",
        "strong": f"use SECURITY : host_based, strong\n{hosts}",
        "hosts": f"use SECURITY : host_based\n{hosts}",
        "users": "use SECURITY : user_based\nALLOW_DAEMON = condor@*",
    }.items():
        yield name, {host: f"use ROLE : {role}\n{text}" for host, role in ROLES.items()}
    yield "installer", {host: f"use ROLE : get_htcondor_{role}" for host, role in INSTALLER_ROLES.items()}
    for template in (recommended, "host_based", "user_based"):
        yield f"personal-{template}", {"pc": f"use ROLE : Personal\nuse SECURITY : {template}"}


@pytest.mark.parametrize("version", CONDOR_VERSIONS)
def test_stock_pools_are_quiet(version, tmp_path):
    hosts = {
        f"{host}.{pool}.example.org".replace("_", "-"): {
            "bare": True,
            "version": version,
            "pool": pool,
            "config": f"CONDOR_HOST = cm.{pool}.example.org\n{text}\n",
        }
        for pool, members in pools(version)
        for host, text in members.items()
    }
    rules = [name for name in rule_ids() if rule(name).family == "security"]
    report = judge(
        example_snapshot({"hosts": hosts}, tmp_path), JudgeOptions([*rules, "upgrade-password-identity"])
    )
    assert not report.incomplete
    assert [
        (each.rule, each.affected, each.message) for each in report.findings if str(each.severity) != "info"
    ] == []
    assert not [each for each in report.not_evaluated if each.rule == "authorization-missing"]
