"""All that `lint` prints for small synthetic repositories, and its hook under pre-commit."""

import json
import os
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

import pytest

import condorlint
from condorlint.cli import main

ROLE = {
    ".gitignore": "build/\n",
    "README.md": "Set\n\n    CONDOR_HOST = cm\n    UID_DOMIAN = a\n",
    "build/condor_config": "NUM_CPUS 4\n",
    "files/01-manager.conf": "DAEMON_LIST = MASTER COLLECTOR\n",
    "files/02-worker.conf": "DAEMON_LIST = MASTER STARTD\n",
    "files/Dockerfile": "FROM example.org/base:9\nENV CONDOR_HOST=cm\n",
    "files/job.sub": "executable = a\nlog = a.log\nqueue\n",
    "files/worker": "CONDOR_HOST = cm\nUID_DOMAIN = example.org\nNUM_CPUS 4\n",
    "old/50-site.conf": "CONDOR_HOST cm\n",
    "run.sh": '#!/bin/sh\nCONDOR_HOST="cm"\nNUM_CPUS=$(nproc)\n',
    "templates/50-site.conf.j2": "CONDOR_HOST = {{ cm }}\nMAX_JOBS_RUNNING = {{ jobs }} # tuned\n",
}
FOLDER = {
    "config.d/10-base.conf": "STARTD_ATTRS = A\nA = 1\n",
    "config.d/50-site.conf": "STARTD_ATTRS = B\nB = 1\n",
    "config.d/60-other.conf": "NUM_CPUS = four\n",
}


@pytest.fixture
def repository(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "120")

    def repository(files):
        for name, text in files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(text)

    return repository


@pytest.fixture
def run(capsys):
    def run(*arguments):
        code = main(["lint", *arguments])
        return code, capsys.readouterr().out

    return run


def places(output):
    return [line for line in output.splitlines() if ": error: " in line or ": warning: " in line]


def test_a_role(repository, run):
    repository(ROLE)
    assert run(".", "--exclude", "old/", "--verbose", "--select", "trailing-comment,config-parse-error") == (
        1,
        dedent("""\
        files/worker:3:1: error: config-parse-error
          HTCondor cannot load this configuration: 'NUM_CPUS 4' is not a setting: it has no '='. Every tool fails, and
          running daemons exit at their next reconfig.
            3 | NUM_CPUS 4
              | ^
          Fix: Correct the line.

        templates/50-site.conf.j2:2:31: error: trailing-comment
          The comment after MAX_JOBS_RUNNING is part of its value, because # starts a comment only at the start of a
          line.
            2 | MAX_JOBS_RUNNING = {{ jobs }} # tuned
              |                               ^^^^^^^
          Fix: Move the comment to a line of its own.

        files/01-manager.conf: read
        files/02-worker.conf: read
        files/worker: read
        templates/50-site.conf.j2: read as a template
        .gitignore: left out: hidden
        README.md: left out: not HTCondor configuration
        build: left out: in .gitignore
        files/Dockerfile: left out: not HTCondor configuration
        files/job.sub: left out: not HTCondor configuration
        old: left out: excluded
        run.sh: left out: not HTCondor configuration

        2 errors in 3 files and 1 template.
        """),
    )


def test_a_copy_of_the_usual_folder(repository, run):
    repository(
        {
            "etc/condor_config": "LOCAL_CONFIG_DIR = /usr/share/site, /etc/condor/config.d\ninclude : gone\n",
            "etc/config.d/10-pool.conf": "CONDOR_HOST = cm.example.org\n",
            "etc/config.d/key.pem": "-----BEGIN PLACEHOLDER KEY-----\nNoKeyAtAll\n",
        }
    )
    assert run("etc") == (
        1,
        dedent("""\
        etc/config.d/key.pem:1: error: config-parse-error
          key.pem is not configuration: it looks like a key or certificate. Where HTCondor reads it, it fails or takes
          its lines for settings.
          Fix: Move it to where HTCondor does not read it. `include command : PROGRAM` runs a script.

        not followed: etc/condor_config:1: the LOCAL_CONFIG_DIR /usr/share/site lies outside the files that were given
        not followed: etc/condor_config:2: the included file gone is not among the files that were given

        1 error in 3 files.
        """),
    )


@pytest.mark.parametrize("line", ["include : gone", "include : ../outside", "LOCAL_CONFIG_DIR = /opt/site"])
def test_what_was_not_followed_makes_a_whole_configuration_incomplete(line, repository, run):
    repository({"etc/condor_config": f"{line}\n", "outside": "NUM_CPUS = 2\n"})
    code, output = run("etc/condor_config")
    assert (code, output[:34]) == (0, "not followed: etc/condor_config:1:")
    code, output = run("--whole", "etc/condor_config")
    assert (code, output[:32]) == (3, "incomplete: etc/condor_config:1:")


@pytest.mark.parametrize(
    ("name", "text", "code"),
    [
        ("a.conf", "include command : /usr/local/bin/inventory\n", 0),
        ("a.conf", "NUM_CPUS = 4\nNUM_CPUS = 2\n", 0),
        ("a.conf", "# Generated at each reconfig\nDENY_READ = a.org\nDENY_READ = b.org\n", 0),
        ("a.conf", "DENY_READ = a.org\n# Overrides the list above\nDENY_READ = b.org\n", 0),
        ("a.conf", "DENY_READ = a.org\n# The lab\nDENY_READ = b.org\n", 1),
        (
            "a.conf.j2",
            "# Generated by Ansible\nNUM_CPUS = {{ n }}\nDENY_READ = a.org\nDENY_READ = b.org\n",
            1,
        ),
    ],
)
def test_what_is_done_on_purpose_is_no_warning(name, text, code, repository, run):
    repository({name: text})
    status, output = run(name)
    assert (status, ": info: " in output) == (code, not code)


def test_a_line_of_gitignore_that_is_no_pattern_is_passed_over(repository, run):
    repository({".gitignore": "!\nbuild\\\nb.conf\n", "a.conf": "NUM_CPUS = 2\n", "b.conf": "NUM_CPUS = x\n"})
    assert run(".") == (0, "No findings in 1 file.\n")


def test_every_format_for_programs_says_what_was_not_followed(repository, run):
    repository({"condor_config": "include : gone\n"})
    note = "condor_config:1: the included file gone is not among the files that were given"
    assert json.loads(run("condor_config", "--format", "json")[1])["not_followed"] == [note]
    (invocation,) = json.loads(run("condor_config", "--format", "sarif")[1])["runs"][0]["invocations"]
    assert invocation == {
        "executionSuccessful": True,
        "toolExecutionNotifications": [{"level": "note", "message": {"text": f"not followed: {note}"}}],
    }


def test_a_file_in_a_config_folder_is_judged_with_its_neighbours(repository, run):
    repository(FOLDER)
    shadowed = "config.d/50-site.conf:1:1: warning: shadowed-setting"
    assert places(run("config.d/10-base.conf")[1]) == places(run("config.d/50-site.conf")[1]) == [shadowed]
    assert run(*FOLDER) == run("config.d")


def test_a_linked_config_folder_is_read(repository, run):
    repository({"common/50-site.conf": "NUM_CPUS = four\n", "host/README": ""})
    os.symlink("../common", "host/config.d")
    os.symlink("..", "host/up")
    assert places(run("host")[1]) == ["host/config.d/50-site.conf:1:12: error: invalid-number"]


def test_the_policy_excludes_paths_from_its_own_folder(repository, run, monkeypatch):
    repository({**FOLDER, ".condorlint.yml": "exclude: [/config.d/60-*, 10-base.conf]\n"})
    monkeypatch.chdir("config.d")
    assert run(".") == (0, "No findings in 1 file.\n")
    assert run("60-other.conf")[0] == 1
    assert run("--detect", "60-other.conf")[0] == 0


@pytest.mark.pre_commit
def test_the_hook_under_pre_commit(repository, tmp_path):
    """The hook is the published one, but uses the installed condorlint, so that nothing is downloaded."""
    published = (Path(condorlint.__file__).parents[1] / ".pre-commit-hooks.yaml").read_text()
    hook = published.replace("language: python", "language: system").replace("\n", "\n  ")
    repository({**ROLE, **FOLDER, ".pre-commit-config.yaml": f"repos:\n- repo: local\n  hooks:\n  {hook}"})
    env = os.environ | {
        "PRE_COMMIT_HOME": str(tmp_path / ".cache"),
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
    }

    def commit(*paths):
        subprocess.run(["git", "add", ".pre-commit-config.yaml", *paths], check=True)
        return subprocess.run(
            [sys.executable, "-m", "pre_commit", "run"], env=env, capture_output=True, text=True
        )

    subprocess.run(["git", "init", "--quiet"], check=True)
    assert commit("README.md", "run.sh", "files/01-manager.conf", "files/02-worker.conf").returncode == 0
    result = commit("templates", "config.d/50-site.conf")
    assert result.returncode == 1
    assert places(result.stdout) == [
        "config.d/50-site.conf:1:1: warning: shadowed-setting",
        "templates/50-site.conf.j2:2:31: error: trailing-comment",
    ]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("htcondor_config", "[Mode]\ndelay = 1\ndelay = 2\n"),
        ("condor/settings", 'CONDOR_HOST="cm"\nNUM_CPUS="$N"\n'),
        ("condor/Makefile", "BIN = a\nLIB = b\nRELEASE_DIR = c\nall: a\n"),
        ("web/app.conf", "LOG = a\nPORT = 1\nNAME = b\n"),
        ("condor/slot.txt", 'MyType = "Machine"\nMyAddress = "<a>"\nStart = true\nCpus = 1\n'),
        ("condor/submit.sh", "cat > job.sub <<EOF\nexecutable = a\nLOG = a\nqueue\nEOF\n"),
    ],
)
def test_other_programs_files_are_left_out(name, text, repository, run):
    repository({name: text, "50-site.conf": "CONDOR_HOST = cm\n"})
    assert run(".") == (0, "No findings in 1 file.\n")


def test_a_named_text_file_is_checked_though_a_search_leaves_it_out(repository, run):
    repository({"notes.md": "NUM_CPUS = four\n", ".gitignore": "notes.md\n"})
    assert places(run("notes.md")[1]) == ["notes.md:1:12: error: invalid-number"]


@pytest.mark.parametrize("name", ["templates/50-site.conf.j2", "htcondor/templates/site.j2"])
def test_a_template_whose_only_line_is_a_misspelt_knob_is_configuration(repository, run, name):
    others = ["MAIL_DOMAIN", "SMTP_SERVERS", "CC_ADDRESS", "GID_DOMAIN", "NETWORK_INTERFACES"]
    repository({f"mail/{other}.conf.j2": other + " = {{ value }}\n" for other in others})
    repository({name: "UID_DOMIAN = {{ domain }}\n"})
    code, output = run(".")
    assert (code, [place.partition(":")[0] for place in places(output)]) == (1, [name])
