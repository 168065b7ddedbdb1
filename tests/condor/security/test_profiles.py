"""Hosts that differ only in who they are share a profile, and keep their own endpoints."""

from condorlint.condor.security import CLIENT, endpoint, security_profile
from condorlint.model.settings import Origin
from tests.rig.example_pool import example_snapshot
from tests.rig.synthetic import with_settings

OWN = "use ROLE : Execute\nFILESYSTEM_DOMAIN = $(FULL_HOSTNAME)\nALLOW_DAEMON = $(FULL_HOSTNAME)\n"


def installed(host):
    """Each tree has a folder of its own, where real hosts have the same paths."""
    settings = host.config.configured.values()
    return with_settings(host, [each._replace(origin=Origin("/etc/site", 1)) for each in settings])


def test_own_names_and_token_subjects_do_not_split_a_profile(tmp_path):
    specs = {
        name: {
            "bare": True,
            "config": OWN + extra,
            "live": {"system": {"tokens": [{"issuer": "example.org", "subject": f"{name}@example.org"}]}},
        }
        for name, extra in {"ep1": "", "ep2": "", "ep3": "SEC_CLIENT_ENCRYPTION = NEVER\n"}.items()
    }
    first, second, other = map(installed, example_snapshot({"hosts": specs}, tmp_path).hosts)
    assert security_profile(first) is security_profile(second) is not security_profile(other)
    for host in (first, second):
        assert endpoint(host, "STARTD", "DAEMON").access.allow.value == host.name
        client = endpoint(host, "STARTD", CLIENT)
        assert client.uid_domain.value == host.name
        assert client.credentials.tokens[0].subject == host.name.replace(".", "@", 1)
