import gzip
import json

import pytest

from condorlint.model.secrets import DigestKey, known_to_differ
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
        "MY_PASSWORD = condor\nSPOOL = /var/lib/condor/spool\n",
    ],
)
def test_what_is_no_secret_stays(text, tmp_path):
    host = collect_local(write_config(tmp_path, text))
    assert {setting.name for setting in host.config if setting.is_redacted} <= {"MY_PASSWORD"}
    assert host.sources[0].text.endswith(text.partition("MY_PASSWORD = condor")[2] or text)
