import gzip
import json

import pytest

from condorlint.collect.redaction import Redactor
from condorlint.model.secrets import DigestKey, known_to_differ
from condorlint.model.settings import Origin, Setting
from tests.rig.cli import condorlint
from tests.rig.local_host import collect_local, local_entry, write_config
from tests.rig.synthetic import KEY

PLANTED = {
    "plain": "MY_PASSWORD = Sw0rdfish1\n",
    "other case, crlf": "my_Password=Sw0rdfish1\r\n",
    "quoted": 'DbSecret = "Sw0rdfish1"\nSTARTD_ATTRS = DbSecret\n',
    "used by another": "MY_PASSWORD = Sw0rdfish1\nARGS_X = -p $(MY_PASSWORD)\nMORE = $(ARGS_X)\n",
    "short and used": "MY_PASSWORD = Sw0rd\nARGS_X = -p$(MY_PASSWORD)\n",
    "fed by a macro": "X = Sw0rdfish1\nMY_PASSWORD = $(X)\n",
    "shadowed": "MY_PASSWORD = Sw0rdfish1\nMY_PASSWORD = another-one\n",
    "commented out": "# MY_PASSWORD = Sw0rdfish1\n",
    "skipped branch": "if false\nMY_PASSWORD = Sw0rdfish1\nendif\n",
    "continued": "MY_PASSWORD = \\\n  Sw0rdfish1\n",
    "block": "MY_SECRET @=end\nline one\nSw0rdfish1\n@end\n",
    "swallowed line": "A = 1 \\\nMY_PASSWORD = Sw0rdfish1\n",
    "trailing comment": "MY_PASSWORD = Sw0rdfish1 # note\n",
    "prefixed": "MASTER.API_KEY = Sw0rdfish1\n",
    "url": "DB_URL = postgres://user:Sw0rdfish1@db.example.org/x\n",
    "url from a macro": "X = Sw0rdfish1\nDB = https://user:$(X)@db.example.org/\n",
    "url in a real knob": "CONDOR_ADMIN = https://u:Sw0rdfish1@example.org\n",
    "environment": 'STARTER_JOB_ENVIRONMENT = "A=1 DB_PASSWORD=Sw0rdfish1"\n',
    "flag": "X_ARGS = --user a --password Sw0rdfish1\n",
    "program": "include command : /bin/true https://u:Sw0rdfish1@example.org\n",
    "program output": "include command : /bin/echo MY_PASSWORD = Sw0rdfish1\n",
    "bad function": "MY_PASSWORD = Sw0rdfish1\nI = $INT(MY_PASSWORD)\n",
    "does not load": "MY_PASSWORD = Sw0rdfish1\nno operator\n",
    "no operator": "MY_PASSWORD Sw0rdfish1\n",
    "camel case": "DbPass = Sw0rdfish1\n",
    "word in the middle": "GITHUB_TOKEN_RO = Sw0rdfish1\nDB_PASS_PROD = Sw0rdfish2\nAPI_KEY_2 = Sw0rdfish3\n",
    "cron job's own": "STARTD_CRON_X_PASSWORD = Sw0rdfish1\n",
    "webhook": "CHAT_WEBHOOK_URL = https://chat.example.org/hooks/Sw0rdfish1\n",
    "short variable": 'X_ENV = "DB_PASS=Sw0rdfish1"\nDSN = Server=db;Pwd=Sw0rdfish2;\n',
    "json": 'X_ARGS = {"password": "Sw0rdfish1"}\n',
    "header": "X_ARGS = -H 'X-Api-Key: Sw0rdfish1'\n",
    "known prefix": "REPO = https://ghp_Sw0rdfish1Sw0rdfish1@example.org/x\n",
    "compared": 'START = TARGET.SiteSecret =?= "Sw0rdfish1"\n',
    "a part of it": "MY_PASSWORD = Sw0rdfish1\nHALF = $SUBSTR(MY_PASSWORD,0,6)\n",
    "among many": "".join(f"S{n}_SECRET = Sw0rdfish{n}\n" for n in range(50)) + "COPY = xSw0rdfish42x\n",
    "utf-16": "MY_PASSWORD = Sw0rdfish1\n".encode("utf-16"),
}


def test_no_planted_secret_reaches_a_report_or_a_snapshot(tmp_path):
    hosts = {}
    for number, text in enumerate(PLANTED.values()):
        folder = tmp_path / str(number)
        folder.mkdir()
        (folder / "site").write_bytes(text if isinstance(text, bytes) else text.encode())
        hosts[f"host{number}"] = local_entry(write_config(folder, f"include : {folder}/site\n"))
    inventory, snapshot = tmp_path / "inventory.yml", tmp_path / "snapshot"
    inventory.write_text(json.dumps({"hosts": hosts}))

    saved = condorlint("collect", inventory, "-o", snapshot)
    lines = gzip.decompress(snapshot.read_bytes()).decode().replace("\\u0000", "").splitlines()[1:]
    assert [case for case, line in zip(PLANTED, lines, strict=True) if "Sw0rd" in line] == []
    assert sum("<redacted:" in line for line in lines) == len(PLANTED) - 1
    for result in (
        saved,
        *(condorlint("check", snapshot, "-v", "--format", form) for form in ("text", "json")),
    ):
        assert "Sw0rd" not in result.stdout + result.stderr


def test_a_weak_password_does_not_hide_the_domain_that_it_equals(tmp_path):
    text = "MY_PASSWORD = example.org\nUID_DOMAIN = example.org\n# Password: REQUIRED\nSEC_READ_INTEGRITY = REQUIRED\n"
    config = collect_local(write_config(tmp_path, text)).config
    assert {setting.name for setting in config if setting.is_redacted} == {"MY_PASSWORD"}


def table(**values):
    return {name: Setting(name, *texts, None, Origin("/synthetic", 1)) for name, texts in values.items()}


@pytest.mark.parametrize("held", ["Sw0rd", "Sw0rdfish-before-it-was-changed"])
def test_a_secret_in_a_running_value_stays_out(held):
    on_disk = table(MY_PASSWORD=("Sw0rd", "Sw0rd"), QUOTED=('"$(MY_PASSWORD)"', '"Sw0rd"'))
    running = table(START=("K == $(QUOTED)", f'K == "{held}"'))
    running["SITESECRET"] = Setting("STARTD.SiteSecret", '"Sw0x"', '"Sw0x"', None, Origin("/synthetic", 2))
    redactor = Redactor(KEY, [on_disk, running], [])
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


@pytest.mark.parametrize(
    "text",
    [
        "SEC_PASSWORD_FILE = /etc/condor/pool_password\nSEC_DEFAULT_AUTHENTICATION_METHODS = PASSWORD, TOKEN\n"
        "SEC_TOKEN_ISSUER_KEY = SITE_KEY\nHasToken = True\nWANT_TOKEN = (TARGET.Token =?= true)\n"
        "BOX_CLIENT_SECRET_FILE = /etc/box\nURL = https://example.org:8080/a@b\n# Set the password: see the manual\n",
        "GROUP_QUOTA_group_secretariat = 100\nPASSWORD_MIN_LENGTH = 12\nUSE_PASSWORD = yes\n"
        "MY_SECRETS = /var/lib/condor\nEXECUTE = /var/lib/condor/execute\nTOKEN_SCOPE = compute.read\n",
        "MY_PASSWORD = condor\nSPOOL = /var/lib/condor/spool\n",
    ],
)
def test_what_is_no_secret_stays(text, tmp_path):
    host = collect_local(write_config(tmp_path, text))
    assert {setting.name for setting in host.config if setting.is_redacted} <= {"MY_PASSWORD"}
    assert host.sources[0].text.endswith(text.partition("MY_PASSWORD = condor")[2] or text)
