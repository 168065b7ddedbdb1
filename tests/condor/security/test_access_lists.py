import pytest

from condorlint.condor.security import Peer, lookup, parse_entry
from condorlint.condor.security.entries import EntryIndex
from condorlint.model.settings import Config, Origin, Setting

PEER = Peer("ep.example.org", "192.0.2.7", ("198.51.100.1",), frozenset({"ep.example.org", "cm.example.org"}))


@pytest.mark.parametrize(
    ("entry", "answer"),
    [
        ("*", True),
        ("CONDOR@*", True),
        ("*@example.org/*.Example.org", True),
        ("condor@*/192.0.2.0/24", True),
        ("192.0.*", True),
        ("192.0.2.0/255.255.255.0", True),
        ("condor/*", False),
        ("condor@ep.example.org", False),
        ("condor_pool@example.org", False),
        ("*.example.com", False),
        ("cm.example.org", False),
        ("192.0.3.*", False),
        ("2001:db8::/32", False),
        ("alice@*/alias.example.org", False),
        ("alias.example.org", None),
        ("198.51.100.0/24", None),
        ("+workers", None),
    ],
)
def test_matching(entry, answer):
    assert EntryIndex([parse_entry(entry)], pool_alias=False).matches("condor@example.org", PEER) is answer


def test_an_unknown_user_decides_only_where_the_entry_does():
    answers = [
        EntryIndex([parse_entry(text)], pool_alias=False).matches(None, PEER)
        for text in ("*.org", "condor@*", "condor@*/*.com")
    ]
    assert answers == [True, None, False]


@pytest.mark.parametrize(
    ("knobs", "version", "deciding"),
    [
        ("ALLOW_WRITE ALLOW_DEFAULT", (24, 0, 0), "ALLOW_DEFAULT"),
        ("ALLOW_WRITE ALLOW_DEFAULT", (8, 8, 0), "ALLOW_WRITE"),
        ("ALLOW_WRITE LEGACY_ALLOW_SEMANTICS", (24, 0, 0), "ALLOW_WRITE"),
        ("ALLOW_DAEMON ALLOW_DAEMON_COLLECTOR", (24, 0, 0), "ALLOW_DAEMON_COLLECTOR"),
        ("ALLOW_DAEMON_COLLECTOR ALLOW_ADVERTISE_STARTD", (24, 0, 0), "ALLOW_ADVERTISE_STARTD"),
        ("ALLOW_DAEMON COLLECTOR.ALLOW_DAEMON", (24, 0, 0), "COLLECTOR.ALLOW_DAEMON"),
    ],
)
def test_look_up_order(knobs, version, deciding):
    own = {name: Setting(name, "true", "true", None, Origin("synthetic", 1)) for name in knobs.split()}
    view = Config({}, own, {}, "COLLECTOR")
    assert lookup(view, "ALLOW_{}", "ADVERTISE_STARTD", version, per_daemon=True).name == deciding
