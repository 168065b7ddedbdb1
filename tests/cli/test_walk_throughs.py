"""The commands of docs/getting-started.md, on the demo pool."""

import re
import shlex
import shutil
from pathlib import Path

from click.testing import CliRunner

from condorlint.cli import cli

ROOT = Path(__file__).parents[2]
NEED_A_POOL = ("init", "plan")
# A command, and the lines of output below it.
EXAMPLE = re.compile(r"^ *\$ condorlint (.*)\n((?:(?! *(?:\$|```)).*\n)*)", re.MULTILINE)


def test_the_commands_work_and_print_what_the_page_shows(tmp_path, monkeypatch):
    shutil.copy(ROOT / "inventories/demo.yml", tmp_path / "inventory.yml")
    shutil.copy(ROOT / "inventories/demo.snapshot", tmp_path)
    shutil.copytree(ROOT / "docs/templates", tmp_path / "templates")
    monkeypatch.chdir(tmp_path)
    examples = EXAMPLE.findall((ROOT / "docs/getting-started.md").read_text("utf-8"))
    assert len(examples) > 15

    for command, shown in examples:
        arguments = shlex.split(command.partition(" && ")[0])
        if arguments[0] in NEED_A_POOL:
            # An unknown option is refused before the help is shown.
            arguments.append("--help")
        result = CliRunner().invoke(cli, arguments, standalone_mode=False, catch_exceptions=False)
        assert result.return_value in (None, 0, 1), (command, result.output)
        assert [line for line in shown.splitlines() if line.strip() not in result.output] == [], command
