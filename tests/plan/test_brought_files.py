"""A change that brings its own scripts, map files and folders, held against the same files put in place."""

import datetime
import json

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from condorlint.model.inventory import Target
from condorlint.usecases.plan import read_changes
from tests.rig.cli import report_of
from tests.rig.local_host import collect_local, local_entry, write_config
from tests.rig.planning import forecast

WRAPPED = "DAEMON_LIST = MASTER STARTD\nUSER_JOB_WRAPPER = $(LOCAL_DIR)/site/wrap\n"


@pytest.fixture
def inventory(tmp_path):
    (tmp_path / "config.d").mkdir()
    root = write_config(tmp_path, "LOCAL_CONFIG_DIR = $(LOCAL_DIR)/config.d\nDAEMON_LIST = MASTER STARTD\n")
    (tmp_path / "inventory.yml").write_text(json.dumps({"hosts": {"ep": local_entry(root)}}))
    (tmp_path / "site.conf").write_text(WRAPPED)
    return tmp_path / "inventory.yml"


def messages(*arguments):
    _, report = report_of(*arguments, "--select", "program-unusable")
    assert not report["incomplete"]
    return [each["message"] for each in report["findings"]]


@pytest.mark.parametrize(
    ("text", "mode", "fault"),
    [
        (b"#!/bin/sh\ntouch RAN\n", 0o755, None),
        (b"#! /usr/bin/env sh\n", 0o755, None),
        (b"\x7fELF\x02\x01\x00\n", 0o755, None),
        (b"#!/bin/sh\n", 0o644, "is not executable"),
        (b"#!/bin/sh -e\r\n", 0o755, "Windows line ends"),
        (b"\xef\xbb\xbf#!/bin/sh\n", 0o755, "does not start with a #! line"),
        (b'exec "$@"', 0o755, "does not start with a #! line"),
        (b"#!/opt/none/bash\n", 0o755, "needs the interpreter /opt/none/bash"),
        (b"#!/usr/bin/env python1\n", 0o755, "needs the interpreter python1"),
    ],
)
def test_a_script_is_judged_as_if_it_were_there_and_never_run(inventory, tmp_path, text, mode, fault):
    (tmp_path / "new").mkdir()
    (tmp_path / "new/wrap").write_bytes(text.replace(b"RAN", bytes(tmp_path / "ran")))
    (tmp_path / "new/wrap").chmod(mode)
    config = tmp_path / "site.conf", tmp_path / "config.d/50"
    planned = messages("plan", inventory, "--put", *config, "--put", tmp_path / "new", tmp_path / "site")
    assert [fault in each for each in planned] == ([True] if fault else [])

    (tmp_path / "new").rename(tmp_path / "site")
    config[0].rename(config[1])
    assert messages("check", inventory) == planned
    assert not (tmp_path / "ran").exists()


def test_a_change_file_gives_modes_and_a_lost_script_is_found(inventory, tmp_path):
    def planned(*changes):
        (tmp_path / "changes.yml").write_text(json.dumps({"changes": changes}))
        return messages("plan", inventory, "--changes", tmp_path / "changes.yml")

    config = {"dest": str(tmp_path / "config.d/50"), "content": WRAPPED}
    script = {"dest": str(tmp_path / "site/wrap"), "content": "#!/bin/sh\n"}
    assert "does not exist" in planned(config)[0]
    assert "is not executable" in planned(config, script)[0]
    assert (
        planned(config, {"dest": str(tmp_path / "site"), "state": "directory"}, script | {"mode": "0755"})
        == []
    )

    (tmp_path / "site").mkdir()
    write_config(tmp_path, WRAPPED, **{"site/wrap": script["content"]})
    assert "is not executable" in planned(script | {"mode": "0644"})[0]
    assert "does not exist" in planned({"dest": script["dest"], "state": "absent"})[0]


@pytest.mark.parametrize("written", ["644", "0644", '"0644"'])
def test_a_mode_is_octal_however_it_is_written(tmp_path, written):
    (tmp_path / "changes.yml").write_text(f"changes: [{{dest: /opt/wrap, content: x, mode: {written}}}]\n")
    assert [each.edit.mode for each in read_changes(tmp_path / "changes.yml")] == [0o644]


def test_a_new_program_that_prints_configuration_is_not_proved(tmp_path):
    root = write_config(tmp_path, "include command : $(LOCAL_DIR)/make\n", make="#!/bin/sh\necho A = 1\n")
    change = {"make": "#!/bin/sh\necho A = 2\n"}
    (doubt,) = forecast(Target("ep", **local_entry(root)), tmp_path, change, run_programs=True).unproven
    assert "prints configuration" in doubt


def test_a_certificates_end_is_read_from_a_file_that_holds_its_key_too(tmp_path):
    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name([])
    end = datetime.datetime(2031, 5, 1, tzinfo=datetime.timezone.utc)
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1)
    certificate = builder.not_valid_before(end.replace(2020)).not_valid_after(end).sign(key, hashes.SHA256())
    pem = serialization.Encoding.PEM
    text = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    text = (text + certificate.public_bytes(pem)).replace(b"\n", b"\r\n")
    root, path = (
        write_config(tmp_path, "AUTH_SSL_SERVER_CERTFILE = $(LOCAL_DIR)/host.pem\n"),
        tmp_path / "host.pem",
    )
    planned = forecast(Target("ep", **local_entry(root)), tmp_path, {"host.pem": text}).future
    path.write_bytes(text)
    assert [host.files[str(path)].expires for host in (planned, collect_local(root))] == [end.timestamp()] * 2


def test_a_proposed_map_is_judged_with_what_it_includes(inventory, tmp_path):
    (tmp_path / "config.d/50").write_text("CERTIFICATE_MAPFILE = $(LOCAL_DIR)/users.map\n")
    (tmp_path / "users.map").write_text("@include maps.d\n")
    (tmp_path / "maps.d").mkdir()
    (tmp_path / "new").write_text("SCITOKEN (.*) portal\n")
    for dest in (tmp_path / "users.map", tmp_path / "maps.d/10-portal"):
        _, report = report_of(
            "plan", inventory, "--put", tmp_path / "new", dest, "--select", "map-file-invalid"
        )
        (finding,) = report["findings"]
        assert (finding["locations"][0]["file"], finding["fix"]) == (str(dest), "Write SCITOKENS.")
