"""`lint` on files as people keep them."""

import codecs
import subprocess
import sys

import pytest

from condorlint.model.errors import InputError
from condorlint.render import lint as lint_text
from condorlint.render import render
from condorlint.render.terminal import Style
from condorlint.usecases.check import JudgeOptions
from condorlint.usecases.lint import lint
from tests.condor.source.corpus import IGNORED
from tests.rig.cli import condorlint

SOURCES = JudgeOptions(select=["sources"])
TWICE = "NUM_CPUS = 4\n{}NUM_CPUS = 2\n"


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return name

    return write


def found(*paths, **options):
    report = lint(*paths, options=SOURCES, **options)
    return [(each.rule, f"{each.locations[0].file}:{each.locations[0].line}") for each in report.findings]


def host_of(*paths, **options):
    (host,) = lint(*paths, options=SOURCES, **options).snapshot.hosts
    return host


def test_stdin_is_linted_with_no_htcondor_and_shows_the_line():
    result = condorlint("lint", "-", input="NUM_CPUS = 2\n  START True\n", env={"PATH": ""})
    assert result.returncode == 1
    assert result.stdout.startswith("<stdin>:2:3: error: config-parse-error\n")
    assert "    2 |   START True\n      |   ^\n" in result.stdout


def test_a_clean_run_imports_no_heavy_library(write):
    program = "import sys; from condorlint.cli import main; print(main(['lint', 'a.conf']), *sys.modules)"
    write("a.conf", "NUM_CPUS = 2\n")
    printed = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    code, *modules = printed.stdout.splitlines()[-1].split()
    assert code == "0"
    assert not {"paramiko", "jsonschema", "rich", "jinja2", "pathspec", "ruamel", "tabulate"} & set(modules)


@pytest.mark.parametrize(
    "line",
    ["include command : {}", "include : {} |", "include command into cache : {}", "LOCAL_CONFIG_FILE = {} |"],
)
def test_a_program_is_reported_and_never_run(line, write, tmp_path):
    write("condor_config", line.format(f"/usr/bin/touch {tmp_path}/ran") + "\n")
    assert found("condor_config") == [("config-from-program", "condor_config:1")]
    assert [path.name for path in tmp_path.iterdir()] == ["condor_config"]


def test_separate_files_are_unrelated_unless_declared_whole(write):
    paths = (
        write("ap.conf", "DAEMON_LIST = MASTER SCHEDD\n"),
        write("ep.conf", "DAEMON_LIST = MASTER STARTD\n"),
    )
    assert found(*paths) == found(".") == []
    assert found(*paths, whole=True) == [("shadowed-setting", "ep.conf:1")]


def test_a_config_folder_is_read_in_htcondors_order_with_its_exclusions(write):
    for name in ("9-b", "10-a", "10-a~", ".hidden", "x.rpmsave", "Z", "a"):
        write(f"config.d/{name}", "NUM_CPUS = 2\n")
    assert [source.name[9:] for source in host_of("config.d").sources] == ["10-a", "9-b", "Z", "a"]


def test_a_repository_is_searched_and_other_programs_files_are_left(write):
    write("roles/ep/config.d/10-a.conf", TWICE.format(""))
    write("roles/condor/cm.conf", "CONDOR_HOST = cm\nSTART True\n")
    write("roles/condor/standalone", TWICE.format(""))
    write("web/nginx.conf", "server {\n}\n")
    write("cron.d/backup", "0 3 * * * root backup\n")
    assert found(".") == [
        ("config-parse-error", "roles/condor/cm.conf:2"),
        ("shadowed-setting", "roles/condor/standalone:2"),
        ("shadowed-setting", "roles/ep/config.d/10-a.conf:2"),
    ]


def test_a_root_config_is_whole_only_with_all_that_it_names(write):
    write("etc/condor_config", "LOCAL_CONFIG_DIR = /etc/condor/config.d\nENABLE_PERSISTENT_CONFIG = True\n")
    assert host_of("etc/condor_config").is_fragment
    assert found("etc/condor_config") == []
    fragment = write("etc/config.d/10-a.conf", "use ROLE : Execute\nX = a$(NOT_SET)\n")
    host = host_of(fragment, "etc/condor_config")
    assert not host.is_fragment
    assert host.roles == {"MASTER", "STARTD"}
    assert host.config["X"].value == "a"
    assert host_of(fragment).config["X"].expanded is None
    assert found("etc") == [("persistent-config-broken", "etc/condor_config:2")]


def test_every_undecided_branch_is_checked_and_the_target_decides_them(write):
    text = "if $(IsWindows)\nUID_DOMAIN = $ENV(A)\nelif version < 24.0\nSTART True\nelse\nUID_DOMAIN = b\nendif\n"
    write("a.conf", text)
    unstable, broken = ("config-unstable", "a.conf:2"), ("config-parse-error", "a.conf:4")
    assert found("a.conf") == [unstable, broken]
    assert found("a.conf", system="windows") == [unstable]
    assert found("a.conf", system="linux", version=(23, 0, 0)) == [broken]
    assert found("a.conf", system="linux", version=(24, 0, 0)) == []


def test_what_a_template_sets_is_unknown(write):
    config = host_of(write("a.conf", "use POLICY : Desktop\nSTART = $(START) && X\nNUM_CPUS = 2\n")).config
    assert (config["START"].expanded, config["NUM_CPUS"].expanded) == (None, "2")


@pytest.mark.parametrize(
    ("comment", "suppressed"),
    [
        ("# condorlint: ignore shadowed-setting", True),
        ("#condorlint:ignore config-unstable, Shadowed-Setting -- on purpose", True),
        ("# condorlint: disable=shadowed-setting\n# why", True),
        ("# condorlint: ignore-file shadowed-setting\n", True),
        ("# condorlint: file-ignore [shadowed-setting]\n", True),
        ("# condorlint: ignore shadowed-setting\nMEMORY = 100", False),
        ("# condorlint: ignore config-unstable", False),
    ],
)
def test_ignore_comments(comment, suppressed, write):
    report = lint(write("a.conf", TWICE.format(comment + "\n")), options=SOURCES)
    assert [each.rule for each in report.findings] == ["shadowed-setting"] * (not suppressed)
    assert [each.finding.rule for each in report.waived] == ["shadowed-setting"] * suppressed


def test_an_include_into_a_drive_is_one_finding(write):
    name = write("a.conf", "include command into C:\\x\\cache.conf : gen.bat\n")
    assert found(name) == [("config-parse-error", "a.conf:1")]


@pytest.mark.parametrize("first", ["x", ""])
def test_a_doubling_chain_of_macros_is_one_finding(first, write):
    chain = "".join(f"A{number + 1} = $(A{number})$(A{number})\n" for number in range(18))
    report = lint(write("a.conf", f"A0 = {first}\n{chain}"))
    assert [(each.rule, each.locations[0].line) for each in report.findings] == [
        ("macro-expansion-hangs", 18)
    ]


def test_nested_lists_and_a_banner_are_no_template(write):
    (source,) = host_of(write("a.conf", '# {{ ansible_managed }}\nX = {{1, 2}, {"a"}}\n')).sources
    assert not source.is_template


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le"])
def test_a_mark_or_wide_text_is_one_finding(encoding, write):
    write("a.conf", codecs.encode("NUM_CPUS = 2\r\nMEMORY = 9\r\n", encoding))
    assert found("a.conf") == [("config-parse-error", "a.conf:1")]


@pytest.mark.parametrize("name", IGNORED)
def test_wide_text_that_htcondor_ignores_is_one_finding(name, write):
    write("a.conf", IGNORED[name])
    assert found("a.conf") == [("config-source-broken", "a.conf:1")]


def test_nul_padding_at_the_end_is_harmless(write):
    assert found(write("a.conf", b"NUM_CPUS = 2\n\0\0\0\0")) == []


@pytest.mark.parametrize(
    ("content", "cause"),
    [(None, "no such file"), (bytes(range(256)), "binary"), (b"A = 1\n" * 700_000, "larger than")],
    ids=["missing", "binary", "huge"],
)
def test_unusable_files_are_refused_by_name(content, cause, write):
    if content:
        write("a.conf", content)
    with pytest.raises(InputError, match=rf"a\.conf: .*{cause}"):
        lint("a.conf")


def test_secrets_stay_out_of_every_format(write):
    report = lint(
        write("a.conf", "DB_PASSWORD = first-s3cret\nDB_PASSWORD = second-s3cret\n"), options=SOURCES
    )
    for text in (lint_text.render(report, Style()), render(report, "json"), render(report, "sarif")):
        assert "DB_PASSWORD" in text
        assert "s3cret" not in text


@pytest.mark.parametrize(
    "ending", "bak orig old disabled swp rpmorig dpkg-new ucf-old 20250101 bak2 1".split()
)
def test_leftovers_in_a_folder(ending, write):
    write("config.d/10-a.conf", "NUM_CPUS = 4\n")
    stray = write(f"config.d/10-a.conf.{ending}", "NUM_CPUS = 2\n")
    assert found("config.d") == [("stray-config-file", f"{stray}:1")]
