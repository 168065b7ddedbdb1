import pytest

from condorlint.condor.comparison_values import values_differ
from condorlint.condor.own_names import OwnNames
from condorlint.model.secrets import DigestKey
from condorlint.model.settings import DETECTED, Config, Setting


@pytest.mark.parametrize(
    ("knob", "first", "second"),
    [
        ("TRUST_UID_DOMAIN", "TRUE", "1"),
        ("SITE_FLAG", "TRUE", "true"),
        ("UPDATE_INTERVAL", "300", "5 * 60"),
        ("UID_DOMAIN", "Example.ORG", "example.org"),
        ("DAEMON_LIST", "MASTER, STARTD", "startd master"),
        ("START", "(Cpus>1)&&$(open)", "cpus > 1 && $(OPEN)"),
        ("SITE_TEST", 'Owner=="a"', 'owner == "a"'),
        ("EXECUTE", "/scratch/", "/scratch"),
    ],
)
def test_spellings_of_one_value(knob, first, second):
    assert not values_differ(knob, first, second)


@pytest.mark.parametrize(
    ("knob", "first", "second"),
    [
        ("COLLECTOR_HOST", "a, b", "b, a"),
        ("SEC_DEFAULT_AUTHENTICATION_METHODS", "FS, SSL", "SSL, FS"),
        ("EXECUTE", "/Scratch", "/scratch"),
        ("SITE_NAME", "North", "north"),
        ("START", 'Owner =?= "a b"', 'Owner =?= "a  b"'),
        ("START", "(a || b) && c", "a || b && c"),
        ("UPDATE_INTERVAL", "300", ""),
        ("UPDATE_INTERVAL", "1e999", "nan"),
        ("START", "((", "\udcff"),
    ],
)
def test_different_values(knob, first, second):
    assert values_differ(knob, first, second)


def test_secrets_differ_only_under_one_key():
    ours, theirs = DigestKey(b"a"), DigestKey(b"b")
    assert values_differ("DB_PASSWORD", ours.mark("x"), ours.mark("y"))
    assert not values_differ("DB_PASSWORD", ours.mark("x"), theirs.mark("y"))


def test_only_whole_own_names_are_masked():
    names = {"HOSTNAME": "ep1", "FULL_HOSTNAME": "ep1.example.org", "IP_ADDRESS": "192.0.2.1"}
    config = Config({}, {key: Setting(key, text, text, None, DETECTED) for key, text in names.items()}, {})
    masked = OwnNames(config).mask("EP1.example.org /x/ep1 ep10 192.0.2.1 192.0.2.10")
    assert masked == "$(FULL_HOSTNAME) /x/$(HOSTNAME) ep10 $(IP_ADDRESS) 192.0.2.10"
