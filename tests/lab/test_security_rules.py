"""Security faults staged on the lab's hosts, as `condorlint check` reports them."""

import pytest

from condorlint.files.rule_catalogue import rule, rule_ids
from tests.rig.cli import report_of

RULES = ",".join(name for name in rule_ids() if rule(name).family == "security")
KEY = "/etc/condor/passwords.d/POOL"


def security_report(pool, user="root"):
    """The findings, and the rules that were not evaluated."""
    _, report = report_of("check", pool.inventory(user), "--select", RULES)
    assert not report["incomplete"]
    found = [(each["rule"], each["severity"], *each["affected"]) for each in report["findings"]]
    return found, {each["rule"] for each in report["not_evaluated"]}


def test_a_healthy_pool_is_quiet_and_only_root_sees_the_keys(pool):
    assert security_report(pool) == ([], set())
    assert security_report(pool, "alice") == (
        [],
        {
            "auth-methods-disjoint",
            "authorization-missing",
            "credential-expiring",
            "secret-file-permissions",
            "signing-key-mismatch",
            "token-refused",
            "trust-domain-mismatch",
        },
    )


@pytest.mark.parametrize(
    ("host", "text", "expected", "severity"),
    [
        ("ep1", "TRUST_DOMAIN = other.test", "trust-domain-mismatch", "warning"),
        ("ep2", "SEC_DEFAULT_AUTHENTICATION_METHODS = FS, KERBEROS", "auth-methods-disjoint", "error"),
        ("ep1", "SEC_DEFAULT_ENCRYPTION = NEVER", "security-level-conflict", "error"),
        ("cm", "TRUST_DOMAIN = other.test", "trust-domain-mismatch", "error"),
    ],
)
def test_a_staged_setting_is_found(pool, host, text, expected, severity):
    with pool.staged(host, text + "\n"):
        assert security_report(pool)[0] == [(expected, severity, f"{host}.pool.test")]
    assert security_report(pool)[0] == []


def test_another_signing_key_on_an_execute_host_is_found(pool):
    pool.run("ep2", f"cp -p {KEY} /root/POOL && echo another-key >{KEY}")
    try:
        assert security_report(pool)[0] == [("signing-key-mismatch", "warning", "ep2.pool.test")]
    finally:
        pool.run("ep2", f"cp -p /root/POOL {KEY} && rm /root/POOL")
    assert security_report(pool)[0] == []


def test_a_rotated_key_is_found_where_the_other_hosts_hold_only_tokens(pool):
    try:
        for host in pool.hosts:
            pool.run(host, f"mv {KEY} /root/POOL")
        pool.run("cm", f"cp -p /root/POOL {KEY}")
        assert security_report(pool) == ([], set())
        pool.run("cm", f"echo another-key >{KEY}")
        _, report = report_of("check", pool.inventory(), "--select", "token-refused,signing-key-mismatch")
        assert {(each["rule"], *each["affected"]) for each in report["findings"]} == {
            ("token-refused", "cm.pool.test")
        }
    finally:
        for host in pool.hosts:
            pool.run(host, f"mv /root/POOL {KEY}")
