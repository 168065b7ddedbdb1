"""The security model's verdict, from collected configuration, against a real condor_ping."""

import pytest

from condorlint.condor.security import CLIENT, endpoint, handshake, peer_of
from condorlint.usecases.collect import collect
from tests.rig.pool import CONFIG_DIR

OPTIONAL = {"AUTHENTICATION": "OPTIONAL", "ENCRYPTION": "OPTIONAL", "INTEGRITY": "OPTIONAL"}
# Each client is a knob prefix in ep1's configuration, so one collection reads them all.
CLIENTS = {
    "token": {},
    "password": {"AUTHENTICATION_METHODS": "PASSWORD"},
    "fs": {"AUTHENTICATION_METHODS": "FS"},
    "claim": {"AUTHENTICATION_METHODS": "FS, claimtobe"},
    "optional": OPTIONAL,
    "never": dict.fromkeys(OPTIONAL, "NEVER"),
    "clear": {"ENCRYPTION": "NEVER"},
    "blowfish": {"CRYPTO_METHODS": "BLOWFISH"},
    "wary": {"ALLOW_CLIENT": "*/*.other.test"},
}
LEVELS = ("READ", "WRITE", "DAEMON", "NEGOTIATOR", "ADVERTISE_STARTD")
SERVERS = {
    "methods": """
        SEC_WRITE_AUTHENTICATION_METHODS = CLAIMTOBE, IDTOKEN
        SEC_DAEMON_AUTHENTICATION_METHODS = PASSWORD, TOKEN
        SEC_NEGOTIATOR_AUTHENTICATION_METHODS = FS, PASSWORD
        SEC_ADVERTISE_STARTD_CRYPTO_METHODS = AES
        ALLOW_NEGOTIATOR = condor_pool@pool.test
        """,
    "levels": """
        SEC_READ_AUTHENTICATION = NEVER
        SEC_READ_ENCRYPTION = NEVER
        SEC_READ_INTEGRITY = NEVER
        SEC_WRITE_AUTHENTICATION = OPTIONAL
        SEC_WRITE_ENCRYPTION = OPTIONAL
        SEC_WRITE_INTEGRITY = OPTIONAL
        ALLOW_WRITE = condor@pool.test
        SEC_DAEMON_ENCRYPTION = OPTIONAL
        SEC_NEGOTIATOR_AUTHENTICATION = OPTIONAL
        SEC_NEGOTIATOR_ENCRYPTION = OPTIONAL
        SEC_NEGOTIATOR_INTEGRITY = OPTIONAL
        ALLOW_NEGOTIATOR = *.pool.test
        """,
    "lists": """
        ALLOW_READ = condor/*
        DENY_READ = unauthenticated@unmapped
        ALLOW_WRITE = nobody@pool.test
        ALLOW_DAEMON = condor@pool.test/{ep1}/32
        ALLOW_NEGOTIATOR = condor@*/*.other.test, condor@ep1.pool.test, 233.252.0.0/24
        ALLOW_ADVERTISE_STARTD = *
        DENY_ADVERTISE_STARTD_MASTER = */ep1.*
        """,
}


def knob_name(name):
    return name if name.startswith("ALLOW_") else f"SEC_CLIENT_{name}"


def client_settings():
    return "".join(
        f"{name}.{knob_name(knob)} = {value}\n"
        for name, knobs in CLIENTS.items()
        for knob, value in knobs.items()
    )


def pings(pool):
    """By client and level, whether the master on ep2 accepts the command."""
    address = pool.run("ep2", "head -1 /var/log/condor/.master_address").stdout.strip()
    # In 23.9.6 a daemon keeps the policy of the level that it last served, also over a reconfig.
    script = f"for level in WRITE READ; do condor_ping -address '{address}' $level >/dev/null 2>&1; done; "
    for name, knobs in CLIENTS.items():
        variables = " ".join(f"_CONDOR_{knob_name(knob)}='{value}'" for knob, value in knobs.items())
        ping = f"{variables} timeout 60 condor_ping -address '{address}' $level >/dev/null 2>&1"
        script += f"for level in {' '.join(LEVELS)}; do {ping}; echo {name} $level $?; done & "
    rows = [line.split() for line in pool.run("ep1", script + "wait").stdout.splitlines()]
    assert len(rows) == len(CLIENTS) * len(LEVELS)
    assert all(code != "124" for _, _, code in rows)
    return {(name, level): code == "0" for name, level, code in rows}


@pytest.mark.parametrize("server", SERVERS)
def test_the_verdict_equals_condor_ping(pool, server):
    settings = SERVERS[server].format(ep1=pool.address("ep1"))
    clients = f"{CONFIG_DIR}/60-clients.conf"
    try:
        pool.write("ep1", clients, client_settings())
        with pool.staged("ep2", settings):
            hosts = {host.name: host for host in collect(pool.inventory(), limit="ep*").hosts}
            real = pings(pool)
    finally:
        pool.remove("ep1", clients)
    ep1, ep2 = hosts["ep1.pool.test"], hosts["ep2.pool.test"]
    peer = peer_of(ep1, frozenset(pool.hosts))
    predicted = {}
    for name, level in real:
        client = endpoint(ep1, name.upper(), CLIENT)
        predicted[name, level] = handshake(
            client, endpoint(ep2, "MASTER", level), peer, server_peer=peer_of(ep2)
        ).connects
    assert predicted == real
    assert 8 <= sum(real.values()) <= len(real) - 8
