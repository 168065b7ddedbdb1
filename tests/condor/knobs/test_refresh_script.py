"""scripts/refresh_knob_facts.py on a small synthetic source tree."""

import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[3] / "scripts" / "refresh_knob_facts.py"
TABLE = """
[PAUSE]
default=5
type=int
range=1,60
[STARTD.BANNER]
default=hello
[$ROLE.Worker]
default : @end
  DAEMON_LIST = $(DAEMON_LIST) STARTD
  use FEATURE : Loud
@end
[$FEATURE.Loud]
default=VOLUME = $(LOUDNESS:11)
"""
CODE = """
int pause = param_integer("PAUSE", 5, 2, 3);
int size = param_integer("SIZE", pick(1, 2), 0, 4 * 1024);
bool both = param_boolean("BOTH_WAYS", true); param(text, "BOTH_WAYS");
bool each = param_boolean("PER_JOB", true, true, machine, job);
bool flag = param_boolean("FLAG", false);
// param("IN_A_COMMENT");
submit_param("NOT_CONFIG");
"""


def write_tree(root, version, table="", code=""):
    files = {
        "CMakeLists.txt": f'set(VERSION "{version}")',
        "src/condor_utils/param_info.in": TABLE + table,
        "src/condor_startd.V6/main.cpp": CODE + code,
        "src/condor_utils/shared.cpp": 'param_boolean("FLAG", false);',
        "src/condor_tests/test.cpp": 'param("ONLY_IN_TESTS");',
        "src/condor_scripts/tool.py": 'htcondor.param.get("FROM_PYTHON")',
        "docs/knobs.rst": ":macro-def:`DOCUMENTED[STARTD]` :macro-def:`<SUBSYS>_LOG`",
        "docs/classad-attributes/job-classad-attributes.rst": ":classad-attribute-def:`Colour`",
    }
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, "utf-8")
    return root


def refresh(source, output):
    command = [sys.executable, SCRIPT, source, "--output", output]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120)


def rows(output, name="knobs"):
    lines = (output / f"{name}.tsv").read_text("utf-8").splitlines()[1:]
    return {line.split("\t")[0]: line.split("\t")[1:] for line in lines}


def test_a_plain_tree(tmp_path):
    refresh(write_tree(tmp_path / "tree", "30.0.1"), tmp_path)
    assert rows(tmp_path) == {
        "BANNER": ["text", "", "", "30.0", "30.0"],
        "BOTH_WAYS": ["text", "", "", "30.0", "30.0", "STARTD"],
        "DOCUMENTED": ["text", "", "", "30.0", "30.0"],
        "FLAG": ["boolean", "", "", "30.0", "30.0"],
        "FROM_PYTHON": ["text", "", "", "30.0", "30.0"],
        "PAUSE": ["integer", "1", "60", "30.0", "30.0", "STARTD", "", '"5"'],
        "PER_JOB": ["expression", "", "", "30.0", "30.0", "STARTD"],
        "SIZE": ["integer", "0", "4096", "30.0", "30.0", "STARTD"],
    }
    assert rows(tmp_path, "templates")["ROLE:Worker"][2:] == [
        "STARTD",
        "DAEMON_LIST VOLUME",
        "DAEMON_LIST LOUDNESS",
    ]
    assert rows(tmp_path, "attributes") == {"Colour": ["job"]}


@pytest.mark.parametrize("from_tags", [True, False])
def test_names_that_come_and_go(tmp_path, from_tags):
    tree = tmp_path / "tree"
    releases = {
        "30.0.1": ("[GONE]\ndefault=1\n[MOVED]\ndefault=1\n", ""),
        "30.1.0": ("[NEW]\ndefault=2\n", 'const char *name = "MOVED";'),
    }
    for version, (table, code) in releases.items():
        write_tree(tree, version, table, code)
        if from_tags:
            git = ["git", "-C", tree, "-c", "user.name=test", "-c", "user.email=test@example.org"]
            for step in (["init"], ["add", "."], ["commit", "-m", version], ["tag", f"v{version}"]):
                subprocess.run([*git, *step], check=True, capture_output=True)
        assert refresh(tree, tmp_path).returncode == 0
    found = rows(tmp_path)
    assert {name: found[name][3:5] for name in ("GONE", "MOVED", "NEW")} == {
        "GONE": ["30.0", "30.0"],
        "MOVED": ["30.0", "30.1"],
        "NEW": ["30.1", "30.1"],
    }
    assert found["SIZE"] == ["integer", "0", "4096", "30.0", "30.1", "STARTD"]
    assert list(rows(tmp_path, "series")) == ["30.0", "30.1"]


def test_another_folder_is_refused_and_nothing_is_written(tmp_path):
    done = refresh(tmp_path, tmp_path / "out")
    assert done.returncode == 1
    assert "is no HTCondor source tree" in done.stderr
    assert not (tmp_path / "out").exists()
