"""Damage to a real probe reply or snapshot must end in a reason or a report, never in a crash."""

import gzip
import re

from condorlint.collect.live.host_reader import HostReader
from condorlint.collect.live.script import Probe
from condorlint.collect.options import CollectOptions
from condorlint.model.errors import InputError
from condorlint.model.inventory import Target
from condorlint.model.pool import Snapshot
from condorlint.render import render
from condorlint.storage import read_snapshot, write_snapshot
from condorlint.transport.base import Dialect, Output
from condorlint.usecases.check import judge
from tests.rig.synthetic import KEY

PROBE = Probe(CollectOptions(key=KEY), nonce="NONCE")
ODD_VALUES = (
    *(b"", b"-1", b"0", b"1e999", b"nan", b"9" * 30, b"null", b"true", b"[]", b"{}", b'""', b"(", b"*", b"<"),
    *(
        b"\xff",
        b"\x00",
        b"\xc2\xb2",
        b"$(A)",
        b"\n",
        b"\\",
        b"../..",
        b"a b",
        b"[::",
        b"x:y:z",
        b"\x1b[2J",
        b"@",
        b"/",
    ),
)
_WORD = re.compile(rb"[\w.@*/<>:-]+")


def damaged(data, rng):
    """A few words or lines are replaced, moved or cut."""
    for _ in range(rng.choice((1, 1, 2, 5, 20))):
        word = _WORD.search(data, rng.randrange(len(data) + 1))
        other = _WORD.search(data, rng.randrange(len(data) + 1))
        if word is None or other is None:
            continue
        end = data.find(b"\n", word.end()) if rng.random() < 0.1 else word.end()
        data = (
            data[: word.start()]
            + rng.choice((rng.choice(ODD_VALUES), other[0]))
            + data[max(end, word.end()) :]
        )
    return data


def short_reply(reply):
    """Without most defaults, so that damage hits what matters."""
    unread = (
        rb"\n(?!(DAEMON_LIST|UID_|NUM_|COLLECTOR_|SEC_|UPDATE_|EXECUTE|START|NETWORK))[A-Z_0-9]+ = [^\n]*"
    )
    return re.sub(unread + rb"\n # at: <Default>\n # expanded: [^\n]*(\n # default: [^\n]*)?", b"", reply)


def read_reply(data, folder):
    host = HostReader().read(Target("fuzzed.pool.test"), PROBE, Output(data, b"", 0, Dialect.POSIX, 0, 0))
    write_snapshot(folder / "snapshot", Snapshot((host,)))
    _report(read_snapshot(folder / "snapshot"))
    return host


def read_stored(text, folder):
    (folder / "snapshot").write_bytes(gzip.compress(text, 1))
    try:
        snapshot = read_snapshot(folder / "snapshot")
        _report(snapshot)
    except InputError:
        return None
    return snapshot


def _report(snapshot):
    report = judge(snapshot)
    assert not report.crashes
    for name in ("text", "json", "sarif", "prometheus", "html"):
        render(report, name).encode("utf-8")
