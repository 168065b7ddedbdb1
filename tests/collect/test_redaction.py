"""One table of forms against every output."""

import gzip
import json

import pytest

from condorlint.condor.secrets.redaction import Redactor
from condorlint.model.secrets import DigestKey, known_to_differ
from condorlint.model.settings import Origin, Setting
from tests.rig.ansible import gated_play, playbook
from tests.rig.cli import condorlint, report_of
from tests.rig.local_host import collect_local, local_entry, write_config
from tests.rig.secret_forms import HARMLESS, leaked, planted
from tests.rig.synthetic import KEY

TEXT, SECRETS = planted()
PEM = "-----BEGIN {0} KEY-----\n¤¤\n¶==\n-----END {0} KEY-----".format("PRIVATE")
NO_CONFIGURATION = [PEM, "¶", "¶¶=", "db:5432:x:me:¶", "#!/bin/sh\nP=¶\necho NUM_CPUS = 2", "\1\2\3\4¶\5"]
FATAL = [
    "MY_PASSWORD ¶",
    "MY_PASSWORD = ¶\nno operator",
    "MY_SECRET @=end\n¶",
    "include command : /bin/false -p¶",
    "A = ¶\ninclude command : /no/such/program me § --password $(A)",
    "LOCAL_CONFIG_FILE = /bin/false -p ¶ |",
    "if § == MY_PASSWORD\nendif\nMY_PASSWORD = §",
    "MY_PASSWORD = ¶\nI = $INT(MY_PASSWORD)",
    PEM,
]


def inventory_of(folder, hosts):
    path = folder / "inventory.yml"
    path.write_text(json.dumps({"hosts": hosts}))
    return path


def said(*arguments):
    result = condorlint(*arguments)
    return result.stdout + result.stderr


def stored(path):
    data = path.read_bytes()
    return (gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data).decode().replace("\\u0000", "")


def test_no_form_reaches_a_snapshot_or_what_is_made_from_it(tmp_path):
    root = write_config(tmp_path, "")
    inventory = inventory_of(tmp_path, {"a": local_entry(root)})
    old, new, state = tmp_path / "old", tmp_path / "new", tmp_path / "state"
    said("collect", inventory, "-o", old)
    said("report", old, "--state", state)
    write_config(tmp_path, TEXT)
    outputs = {
        "collect": said("collect", inventory, "-o", new) + stored(new),
        "diff": said("diff", old, new),
        "report": said("report", new, "--state", state),
        "history": said("history", "*", "--state", state),
        "state": "".join(stored(path) for path in state.rglob("*") if path.is_file()),
    }
    assert {name: leaked(SECRETS, text) for name, text in outputs.items()} == {name: [] for name in outputs}
    assert [name for name, text in outputs.items() if "DB0_PASSWORD" not in text] == []


def test_no_form_reaches_a_plan(tmp_path):
    root = write_config(tmp_path, "")
    (proposed := tmp_path / "proposed").write_text(root.read_text() + TEXT)
    inventory = inventory_of(tmp_path, {"a": local_entry(root)})
    output = said("plan", inventory, "--put", proposed, root, "--run-programs", "-v")
    assert leaked(SECRETS, output) == []
    assert "DB0_PASSWORD" in output


def test_no_form_reaches_ansibles_log(tmp_path):
    root = write_config(tmp_path, "")
    (proposed := tmp_path / "proposed").write_text(root.read_text() + TEXT)
    entry = local_entry(root)
    host = {
        "ansible_connection": "local",
        "condorlint_root_config": str(root),
        "condorlint_condor_bin": entry["condor_bin"],
    }
    play = gated_play([{"dest": str(root), "src": str(proposed)}], run_programs=True)
    log = playbook(tmp_path, {"all": {"hosts": {"a": host}}}, [play], "-vvvv").stdout
    assert leaked(SECRETS, log) == []
    assert "DB0_PASSWORD" in log


@pytest.mark.parametrize(("argument", "code"), [("-pSw0rd", 0), ("-pSw0rd2", 3)])
def test_a_plan_runs_only_the_command_line_that_the_host_has(argument, code, tmp_path):
    root = write_config(tmp_path, "include command : /bin/true -pSw0rd\n")
    (proposed := tmp_path / "proposed").write_text(
        root.read_text().replace("-pSw0rd", argument) + "MAX_HISTORY_ROTATIONS = 5\n"
    )
    inventory = inventory_of(tmp_path, {"a": local_entry(root)})
    result = condorlint("plan", inventory, "--put", proposed, root, "--select", "config-parse-error", "-v")
    assert result.returncode == code
    assert "Sw0rd" not in result.stdout + result.stderr


@pytest.mark.parametrize("form", ["text", "json", "sarif"])
def test_no_form_reaches_what_lint_prints(form, tmp_path):
    text, secrets = planted([*(f"NUM_CPUS = 1\n{each}\n\f" for each in FATAL)], seed=1)
    for number, each in enumerate((TEXT, *text.split("\f"))):
        (tmp_path / f"{number}.conf").write_text(each)
    output = said("lint", *sorted(tmp_path.iterdir()), "--format", form)
    assert leaked(SECRETS | secrets, output) == []
    assert "redacted" in output


def test_no_secret_leaves_a_host_that_does_not_load(tmp_path):
    text, secrets = planted(
        [f"{each}\n\f" for each in (*FATAL, *NO_CONFIGURATION, "MY_PASSWORD = ¶")], seed=2
    )
    *texts, wide, _ = text.split("\f\n")
    hosts = {}
    for number, content in enumerate((*map(str.encode, texts), wide.encode("utf-16"))):
        (folder := tmp_path / str(number)).mkdir()
        (folder / "site").write_bytes(b"NUM_CPUS = 1\n" * (number < len(FATAL)) + content)
        hosts[f"host{number}"] = local_entry(write_config(folder, f"include : {folder}/site\n"))
    snapshot = tmp_path / "snapshot"
    output = said("collect", inventory_of(tmp_path, hosts), "-o", snapshot) + said("check", snapshot, "-v")
    assert not leaked(secrets, output + stored(snapshot))
    assert output.count("is not configuration") >= 4


def test_each_file_that_is_no_configuration_is_one_finding(tmp_path):
    text, secrets = planted([f"{each}\n\f" for each in NO_CONFIGURATION], seed=3)
    (folder := tmp_path / "config.d").mkdir()
    for number, content in enumerate(text.split("\f\n")[:-1]):
        (folder / f"{number}0-file").write_text(content)
    code, report = report_of("lint", folder)
    assert (code, [each["rule"] for each in report["findings"]]) == (
        1,
        ["config-parse-error"] * len(NO_CONFIGURATION),
    )
    assert leaked(secrets, json.dumps(report)) == []


def test_the_text_of_a_script_that_prints_configuration_is_not_kept(tmp_path):
    script = "#!/bin/sh\nP=Sw0rdfish1\necho NUM_CPUS = 2\n"
    text = f"include command : {tmp_path}/gen\nLOCAL_CONFIG_FILE = {tmp_path}/gen |\n"
    host = collect_local(write_config(tmp_path, text, gen=script))
    assert host.config["NUM_CPUS"].value == "2"
    assert {(each.text, each.looks_like) for each in host.sources[1:]} == {(None, None)}


def test_a_mark_neither_makes_nor_hides_a_finding(tmp_path):
    (path := tmp_path / "a.conf").write_text(
        "NUM_CPUS = 1\nES_API_KEY = a # prod\nA = $(A_PASSWORD:b)\nA_PASSWORD c\n"
    )
    _, report = report_of("lint", path, "--select", "trailing-comment,undefined-macro,config-parse-error")
    assert [each["rule"] for each in report["findings"]] == ["trailing-comment", "config-parse-error"]


def test_what_is_no_secret_stays(tmp_path):
    host = collect_local(write_config(tmp_path, HARMLESS))
    assert [setting for setting in host.config if setting.is_redacted] == []
    assert host.sources[0].text.endswith(HARMLESS)


def test_a_weak_password_does_not_hide_the_domain_that_it_equals(tmp_path):
    text = "MY_PASSWORD = example.org\nUID_DOMAIN = example.org\n# Password: REQUIRED\nSEC_READ_INTEGRITY = REQUIRED\n"
    config = collect_local(write_config(tmp_path, text)).config
    assert {setting.name for setting in config if setting.is_redacted} == {"MY_PASSWORD"}


def test_a_very_short_secret_does_not_stand_for_a_part_of_another(tmp_path):
    text = "A_PASSWORD = d\nB_PASSWORD = Sw0rdfish1\nHALF = $SUBSTR(B_PASSWORD,0,6)\n"
    assert "Sw0" not in collect_local(write_config(tmp_path, text)).config["HALF"].value


def table(**values):
    return {name: Setting(name, *texts, None, Origin("/synthetic", 1)) for name, texts in values.items()}


@pytest.mark.parametrize("held", ["Sw0rd", "Sw0rdfish-before-it-was-changed"])
def test_a_secret_in_a_running_value_stays_out(held):
    on_disk = table(MY_PASSWORD=("Sw0rd", "Sw0rd"), QUOTED=('"$(MY_PASSWORD)"', '"Sw0rd"'))
    running = table(START=("K == $(QUOTED)", f'K == "{held}"'))
    running["SITESECRET"] = Setting("STARTD.SiteSecret", '"Sw0x"', '"Sw0x"', None, Origin("/synthetic", 2))
    redactor = Redactor(KEY, [on_disk, running], {})
    ad = redactor.ad({"start": f'K == "{held}"', "sitesecret": '"Sw0x"'})
    assert "Sw0" not in f"{redactor.table(running)} {ad.attributes}"


def test_a_secret_in_an_expectation_stays_out(tmp_path):
    expect = [
        {"knob": "MY_PASSWORD", "equals": "Sw0rdfish1"},
        {"knob": "DB", "one_of": ["x://u:Sw0rdfish1@db"]},
    ]
    inventory, snapshot = tmp_path / "inventory.yml", tmp_path / "snapshot"
    inventory.write_text(
        json.dumps({"hosts": {"a": local_entry(write_config(tmp_path, ""))}, "expect": expect})
    )
    condorlint("collect", inventory, "-o", snapshot)
    report = condorlint("check", snapshot).stdout
    assert "MY_PASSWORD" in report
    assert "Sw0rd" not in report + gzip.decompress(snapshot.read_bytes()).decode()


def test_secrets_can_still_be_compared(tmp_path):
    def marked(password, key):
        return (
            collect_local(write_config(tmp_path, f"MY_PASSWORD = {password}\n"), key=key)
            .config["MY_PASSWORD"]
            .raw
        )

    one = marked("one", KEY)
    assert one == marked("one", KEY)
    assert known_to_differ(one, marked("two", KEY))
    assert not known_to_differ(one, marked("one", DigestKey(b"of another run")))


def test_history_hides_a_value_that_turned_out_to_be_a_secret(tmp_path):
    inventory, state = tmp_path / "inventory.yml", tmp_path / "state"
    inventory.write_text(json.dumps({"hosts": {"here": local_entry(tmp_path / "condor_config")}}))
    for text in ("", "A = swordfish\nB = 5\n", "A = swordfish\ninclude command : /bin/true -p $(A)\n"):
        write_config(tmp_path, text)
        condorlint("report", inventory, "--state", state)
    shown = condorlint("history", "--state", state, "*").stdout
    assert ("swordfish" in shown, "+ 5" in shown) == (False, True)
