"""What a user installs, and the files that are generated."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from scripts.generate import generated
from tests.rig.ansible import gated_play, playbook
from tests.rig.planning import tree_pool, write_files
from tests.rig.tools import condor_bin

ROOT = Path(__file__).parent.parent


def run(*command, **options):
    return subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=800, **options)


def wheel(folder):
    built = run(sys.executable, "-m", "build", "--outdir", folder, ROOT)
    assert built.returncode == 0, built.stderr
    return next(folder.glob("*.whl"))


def git_url(folder):
    if not (ROOT / ".git").exists():
        pytest.skip("not a git checkout")
    return f"git+{ROOT.as_uri()}"


@pytest.mark.wheel
@pytest.mark.parametrize("source", [wheel, git_url])
def test_a_fresh_installation_works_outside_the_checkout(source, tmp_path):
    assert run(sys.executable, "-m", "venv", tmp_path / "venv").returncode == 0
    installed = run(tmp_path / "venv/bin/pip", "install", "--no-compile", source(tmp_path))
    assert installed.returncode == 0, installed.stderr
    command = tmp_path / "venv/bin/condorlint"
    shutil.copytree(ROOT / "inventories", tmp_path / "inventories")
    write_files(
        tmp_path, {"templates/site.conf.j2": "CONDOR_HOST = {{ manager }}\nUID_DOMIAN = example.org\n"}
    )

    for arguments, says in [
        ("check inventories/demo.yml", "uid-domain-mismatch"),
        ("why inventories/demo.yml --job 1187.0 --format html", "never matches"),
        ("lint templates", "unknown-knob"),
    ]:
        result = run(command, *arguments.split(), cwd=tmp_path)
        assert result.returncode == 1, result.stderr
        assert says in result.stdout

    collections = run(command, "ansible-path", cwd=tmp_path).stdout.strip()
    assert Path(collections).is_relative_to(tmp_path)
    tree_pool(tmp_path)
    host = {
        "ansible_connection": "local",
        "condorlint_condor_bin": str(condor_bin()),
        "condorlint_root_config": str(tmp_path / "ep1/condor_config"),
    }
    changes = [{"dest": str(tmp_path / "ep1/config.d/50"), "content": "START = (\n"}]
    gated = playbook(
        tmp_path,
        {"all": {"hosts": {"ep1": host}}},
        [gated_play(changes, executable=str(command))],
        env={"ANSIBLE_COLLECTIONS_PATH": collections},
    )
    assert "condorlint stops this change: invalid-expression on ep1" in gated.stdout, gated.stdout


def test_generated_files_are_up_to_date():
    stale = [
        path.name
        for path, text in generated().items()
        if not path.exists() or path.read_text("utf-8") != text
    ]
    assert not stale, "run scripts/generate.py"


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links_between_the_docs_lead_somewhere():
    pages = [*ROOT.glob("*.md"), *(ROOT / "docs").glob("*.md")]
    links = [
        (page.name, page.parent / (file or page.name), anchor)
        for page in pages
        for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8"))
    ]
    assert len(links) > 100
    broken = [
        (source, target.name, anchor)
        for source, target, anchor in links
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert broken == []
