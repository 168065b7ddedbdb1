"""The markers that tests are given, and the locks of a parallel run."""

import threading
from typing import NamedTuple

import pytest

from tests.rig import tools
from tests.rig.components import components_of
from tests.rig.ssh_pool import host_entries
from tests.rig.sshd import Sshd
from tests.rig.turns import turn
from tests.rig.winrm import WinRmServer


class Server(WinRmServer):
    pass


class Plain(NamedTuple):
    name: str


@pytest.mark.parametrize(
    ("calls", "expected"),
    [
        ([lambda: Plain("a")], set()),
        ([lambda: tools.condor_bin()], {"htcondor"}),
        ([lambda: [Server() for _ in range(2)]], {"powershell"}),
        ([lambda: host_entries(Sshd())], {"htcondor", "sshd"}),
    ],
)
def test_components_are_found_through_modules_classes_and_helpers(calls, expected):
    """Each call is inside a list, since a bare parameter would give this test its markers."""
    assert components_of(*calls) == expected


def test_a_component_that_was_not_found_fails_the_test_and_names_the_marker():
    with pytest.raises(pytest.fail.Exception, match=r"add @pytest\.mark\.powershell"):
        vars(tools)["pwsh"]()


def test_a_test_that_runs_alone_waits_for_the_others(tmp_path):
    workers, started = ["gw0", "gw1"], threading.Event()

    def run_alone():
        with turn(tmp_path, "gw1", workers, alone=True):
            started.set()

    with turn(tmp_path, "gw0", workers, alone=False):
        with turn(tmp_path, "gw1", workers, alone=False):
            threading.Thread(target=run_alone, daemon=True).start()
        assert not started.wait(0.3)
    assert started.wait(30)
