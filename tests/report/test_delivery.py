"""Kills, full disks, closed pipes and overlapping runs lose no notice."""

import itertools
import os
import resource
import shutil
import signal
import subprocess
import sys

import pytest

from tests.report.site import Site, digest, in_process

COMMAND = [sys.executable, "-m", "condorlint"]
NEWS = {"findings": [("uid-domain-mismatch", "ep1")], "changes": [("UID_DOMAIN", "other.org", "ep1")]}

# Forks the command once for each line that it reads, so that Python starts only once. The child gets
# SIGKILL just before its Nth change to the state folder.
KILLER = """
import os, signal, sys
import condorlint.cli.commands.report, condorlint.inventory, condorlint.usecases.report, filelock
from condorlint.cli import main
from condorlint.render.html.page import _environment

CHANGES = ("os.mkdir", "os.rename", "os.remove")
state, output, *arguments = sys.argv[1:]
for name in _environment().list_templates(["html"]):
    _environment().get_template(name)

def count(event, details):
    global left
    writes = details[2] & (os.O_WRONLY | os.O_RDWR) if event == "open" else event in CHANGES
    if writes and state in str(details[0]):
        left -= 1
        if not left:
            os.kill(os.getpid(), signal.SIGKILL)

for line in sys.stdin:
    left = int(line)
    if not (child := os.fork()):
        os.dup2(os.open(output, os.O_WRONLY | os.O_CREAT | os.O_TRUNC), 1)
        sys.addaudithook(count)
        os._exit(main(arguments))
    print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
"""


@pytest.fixture
def broken(site):
    """The next report has news."""
    site.knobs["ep1"]["UID_DOMAIN"] = "other.org"
    return site


@pytest.mark.parametrize("first_run", [True, False])
def test_a_kill_at_every_step_loses_nothing(tmp_path, first_run):
    site, saved, output = Site(tmp_path), tmp_path / "saved", tmp_path / "output"
    if not first_run:
        site.run()
        shutil.copytree(site.state, saved)
    site.knobs["ep1"]["UID_DOMAIN"] = "other.org"
    expected = {"first": True, "findings": NEWS["findings"]} if first_run else NEWS
    command = [sys.executable, "-c", KILLER, site.state, output, *site.arguments("--format", "json")]
    outcomes = set()
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as killer:
        for step in itertools.count(1):
            shutil.rmtree(site.state, ignore_errors=True)
            if not first_run:
                shutil.copytree(saved, site.state)
            print(step, file=killer.stdin, flush=True)
            if (code := int(killer.stdout.readline())) != -signal.SIGKILL:
                break
            told, retold = digest(output.read_text()), site.news()[1]
            assert (told, retold) in (({}, expected), (expected, expected), (expected, {})), step
            outcomes.add((bool(told), bool(retold)))
            assert not list(site.state.rglob("*.tmp"))
            history = in_process("history", "--state", site.state, "UID_DOMAIN").out
            assert history.count("+ other.org") == (not first_run)
    assert (code, len(outcomes)) == (1, 3)


@pytest.mark.parametrize("room", [0, 5000])
def test_a_full_disk_repeats_the_notice(broken, room):
    before = (broken.state / "state.json").read_bytes()
    result = subprocess.run(
        [*COMMAND, *broken.arguments("--format", "json")],
        capture_output=True,
        text=True,
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
    )
    assert (result.returncode, digest(result.stdout)) == (2, NEWS)
    assert result.stderr.startswith("condorlint: cannot write") and "File too large" in result.stderr
    assert (broken.state / "state.json").read_bytes() == before
    assert broken.news() == (1, NEWS)


def test_a_notice_that_nobody_got_comes_again(broken):
    reader, closed_pipe = os.pipe()
    os.close(reader)
    with open("/dev/full", "wb") as full:
        results = [
            subprocess.run([*COMMAND, *broken.arguments()], stdout=out, stderr=subprocess.PIPE, text=True)
            for out in (closed_pipe, full)
        ]
    os.close(closed_pipe)
    assert [(result.returncode, "No space" in result.stderr) for result in results] == [(1, False), (2, True)]
    assert broken.news() == (1, NEWS)


def test_a_second_run_is_turned_away_while_history_still_answers(broken):
    arguments = broken.arguments("--format", "json")
    slow = broken.folder / "slow.yml"
    os.mkfifo(slow)
    with subprocess.Popen(
        [*COMMAND, "report", slow, *arguments[2:]], stdout=subprocess.PIPE, text=True
    ) as first:
        # Opening returns once the first run, which then holds the lock, reads its inventory.
        with slow.open("w") as inventory:
            second = in_process(*arguments)
            history = in_process("history", "--state", broken.state, "*")
            inventory.write((broken.folder / "inventory.yml").read_text())
        assert digest(first.stdout.read()) == NEWS
    assert (second.code, second.out, history.code) == (2, "", 0)
    assert "another run is using" in second.err
    assert broken.news() == (0, {})
