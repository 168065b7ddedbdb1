import base64
import contextlib
import errno
import json
import os
import socket
import ssl
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import urllib3.util.connection
import winrm.transport

from condorlint.collect.fanout import Collector
from condorlint.collect.options import CollectOptions
from condorlint.inventory import load_inventory
from condorlint.model.inventory import Target
from condorlint.transport.base import Dialect, Limits, TransportError
from condorlint.transport.powershell import COMMAND, error_text
from condorlint.transport.winrm import WinRmTransport
from condorlint.transport.winrm.endpoint import Endpoint
from condorlint.transport.winrm.logins import MAX_REJECTIONS
from tests.rig.loopback import Block
from tests.rig.winrm import PASSWORD, WinRmServer

both_schemes = pytest.mark.parametrize("tls", [False, True], ids=["sealed-http", "https"])


def run(target, script="'hello'", seconds=120, max_bytes=10**7, transport=None):
    scripts = {Dialect.POWERSHELL: script.encode()}
    return (transport or WinRmTransport()).run(target, scripts.__getitem__, Limits(seconds, max_bytes))


def reason(target, **options):
    with pytest.raises(TransportError) as caught:
        run(target, **options)
    assert PASSWORD not in str(caught.value)
    return str(caught.value)


def eventually(condition):
    give_up = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < give_up
        time.sleep(0.02)


@contextlib.contextmanager
def bare_port(listening):
    """A port of our own that refuses connections, or takes them and says nothing."""
    with socket.socket() as holder:
        holder.bind(("127.0.0.1", 0))
        if listening:
            holder.listen(50)
        yield holder.getsockname()[1]


def test_a_large_script_and_a_large_output_cross_http_sealed():
    script = f"# {'x' * 400_000}\n[Console]::Out.Write('y' * 500000); [int][char]'€'; exit 7"
    with WinRmServer() as server:
        before = time.time()
        output = run(server.target(), script)
        assert (output.stdout, output.status) == (b"y" * 500_000 + b"8364\r\n", 7)
        assert before <= output.sent_at <= output.answered_at <= time.time()
        assert server.command_lines == [COMMAND]
        assert server.verbs[-2:] == ["Signal", "Delete"]
        assert server.open_shells == 0
        wire = b"".join(server.wire)
    for secret in (b"Envelope", b"Basic", PASSWORD.encode(), PASSWORD.encode("utf-16-le")):
        assert secret not in wire


def test_https_ignores_proxies_and_outlasts_operation_timeouts(monkeypatch):
    with WinRmServer(env={"MARK": "one"}, tls=True, max_wait=0.1) as server, bare_port(False) as proxy:
        for name in ("https_proxy", "HTTPS_PROXY", "all_proxy"):
            monkeypatch.setenv(name, f"http://127.0.0.1:{proxy}")
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        server.fail("Send", "busy")
        output = run(server.target(), "Start-Sleep -Milliseconds 400; $env:MARK; throw 'caf' + 'e <closed>'")
        assert server.verbs.count("Send") == 2
        assert server.verbs.count("Receive") > 2
    assert (output.stdout, output.status) == (b"one\r\n", 1)
    assert "cafe <closed>" in error_text(output.stderr)


def test_trust(tmp_path, monkeypatch):
    # With no shell to give, the quota message shows that TLS and the login both passed.
    with WinRmServer(tls=True, max_shells=0) as server, WinRmServer(tls=True) as other:
        for untrusting in (server.target(ca_file=None), server.target(ca_file=other.ca_file)):
            assert "TLS certificate is not trusted: self" in reason(untrusting)
        assert "mismatch" in reason(server.target(address="localhost"))
        assert server.wire == []

        pem = server.ca_file.read_text(encoding="ascii")
        (tmp_path / "der.cer").write_bytes(ssl.PEM_cert_to_DER_cert(pem))
        (tmp_path / "wide.pem").write_text("Zürich CA\n" + pem, encoding="utf-16", newline="\r\n")
        for name in ("der.cer", "wide.pem"):
            assert "quota" in reason(server.target(ca_file=tmp_path / name))
        assert "quota" in reason(server.target(ca_file=None, verify_tls=False))
        monkeypatch.setenv("SSL_CERT_FILE", str(server.ca_file))
        assert "quota" in reason(server.target(ca_file=None))
        assert "not trusted" in reason(server.target(ca_file=other.ca_file))

        assert "holds no certificate" in reason(server.target(ca_file=server.password_file))
        assert "cannot be read" in reason(server.target(ca_file=tmp_path / "absent"))


def test_refused_silent_and_plain_ports_have_their_own_reasons():
    with WinRmServer() as server, bare_port(False) as closed, bare_port(True) as silent:
        assert reason(server.target(port=closed)) == f"connection refused on port {closed}"
        for tls in (False, True):
            found = reason(server.target(port=silent, tls=tls), seconds=0.5)
            assert found == f"timed out after 0.5 s: no answer on port {silent}"
        assert "needs tls: false" in reason(server.target(tls=True))


@pytest.mark.parametrize("listening", [False, True])
def test_a_host_without_an_https_listener_is_told_of_port_5985(listening):
    block = Block()
    with socket.socket() as holder, WinRmServer() as server:
        holder.bind((block.address(1), 5986))
        if listening:
            holder.listen()
        found = reason(server.target(address=block.address(1), port=None, tls=True), seconds=0.5)
    block.release()
    assert "port 5986" in found and "5985" in found and "tls: false" in found


def test_what_cannot_work_is_refused_before_anything_is_sent(monkeypatch):
    monkeypatch.setattr(winrm.transport, "HAVE_KERBEROS", False)
    monkeypatch.setattr(winrm.transport, "HAVE_CREDSSP", False)
    with WinRmServer() as server:
        assert "condorlint[kerberos]" in reason(server.target(auth="kerberos"))
        assert "condorlint[credssp]" in reason(server.target(auth="credssp"))
        assert "in clear" in reason(server.target(auth="basic"))
        assert "needs a user" in reason(server.target(user=None))
        assert "needs a password" in reason(server.target(password_file=None))
        assert server.wire == []


@pytest.mark.parametrize(
    ("settings", "url"),
    [
        ({}, "https://win.example.org:5986/wsman"),
        ({"tls": False}, "http://win.example.org:5985/wsman"),
        ({"address": "2001:db8::1", "port": 443}, "https://[2001:db8::1]:443/wsman"),
    ],
)
def test_url(settings, url):
    assert Endpoint(Target("win.example.org", user="audit", **settings), "secret", None).url == url


@both_schemes
def test_a_wrong_password_is_tried_once(tls):
    with WinRmServer(tls=tls) as server:
        assert "wrong user or password" in reason(server.target(password_file=None, password="wrong"))
        assert server.rejected_logins == 1


def test_many_hosts_cannot_lock_an_account():
    transport = WinRmTransport()
    with WinRmServer(max_shells=0) as server, ThreadPoolExecutor(30) as pool:
        wrong = server.target(password_file=None, password="wrong")
        reasons = list(pool.map(lambda _: reason(wrong, transport=transport), range(30)))
        assert server.rejected_logins == MAX_REJECTIONS
        assert sum("not tried" in text for text in reasons) == 30 - MAX_REJECTIONS
        assert "quota" in reason(server.target(), transport=transport)


def test_hosts_that_reject_an_accepted_password_do_not_stop_the_others():
    transport = WinRmTransport()
    with WinRmServer(max_shells=0) as good, WinRmServer() as odd:
        odd.accepts_login = False
        for server in [odd, good, *[odd] * 5, good]:
            assert ("quota" if server is good else "rejected:") in reason(
                server.target(), transport=transport
            )


def test_silent_hosts_do_not_hold_up_the_first_login():
    transport = WinRmTransport()
    with WinRmServer(max_shells=0) as server, bare_port(True) as silent, ThreadPoolExecutor(5) as pool:
        waiting = [pool.submit(reason, server.target(port=silent), transport=transport) for _ in range(5)]
        assert "quota" in reason(server.target(), transport=transport)
        transport.abort()
        assert {call.result() for call in waiting} == {"interrupted"}


@pytest.mark.parametrize(
    ("tls", "verb", "fault", "expected"),
    [
        (False, "Create", "drop", "dropped"),
        (False, "Command", "drop", "dropped"),
        (True, "Send", "drop", "dropped"),
        (False, "Receive", "drop", "dropped"),
        (True, "Receive", "truncate", "dropped"),
        (False, "Command", "garbage", "not valid WinRM"),
        (False, "Command", "redirect", "redirect"),
        (True, "Command", "flood", "reply was larger than the limit"),
    ],
)
def test_a_broken_exchange_leaves_no_shell(tls, verb, fault, expected):
    with WinRmServer(tls=tls) as server:
        server.fail(verb, fault)
        assert expected in reason(server.target())
        assert server.open_shells == 0


@pytest.mark.parametrize(("tls", "fault"), [(False, "silence"), (True, "drip")])
def test_the_deadline_ends_a_stalled_reply(tls, fault):
    with WinRmServer(tls=tls) as server:
        server.fail("Command", fault)
        assert reason(server.target(), seconds=2).startswith("timed out after 2 s: ")
        eventually(lambda: server.open_shells == 0)


def test_a_drop_during_clean_up_loses_neither_the_output_nor_the_shell():
    with WinRmServer() as server:
        server.fail("Signal", "drop")
        assert run(server.target()).stdout == b"hello\r\n"
        assert server.open_shells == 0


def test_endless_output_is_cut_off():
    with WinRmServer() as server:
        found = reason(server.target(), script="while ($true) { 'x' * 9999 }", max_bytes=50_000)
        assert "more than the limit of 50,000 bytes" in found
        assert server.open_shells == 0


def test_abort_ends_the_script_and_refuses_new_calls(tmp_path):
    transport, marker = WinRmTransport(), tmp_path / "pid"
    script = "[IO.File]::WriteAllText($env:MARKER, $PID); Start-Sleep 600"
    with WinRmServer(env={"MARKER": marker}) as server, ThreadPoolExecutor(1) as pool:
        call = pool.submit(reason, server.target(), script=script, transport=transport)
        eventually(lambda: marker.exists() and marker.read_bytes())
        transport.abort()
        assert call.result() == "interrupted"
        eventually(lambda: server.open_shells == 0)
        with pytest.raises(ProcessLookupError):
            os.kill(int(marker.read_bytes()), 0)
        assert reason(server.target(), transport=transport) == "interrupted"
        assert server.verbs.count("Create") == 1


@both_schemes
def test_abort_while_the_shell_is_being_created_still_deletes_it(tls):
    transport, aborted = WinRmTransport(), threading.Event()
    with WinRmServer(tls=tls) as server:
        server.fail("Create", lambda: (transport.abort(), aborted.set()))
        assert reason(server.target(), transport=transport) == "interrupted"
        assert aborted.wait(60)
        eventually(lambda: server.open_shells == 0)
        assert server.verbs == ["Create", "Delete"]


def test_a_shortage_of_file_descriptors_only_delays(monkeypatch):
    connect, shortages = urllib3.util.connection.create_connection, [errno.EMFILE] * 2

    def scarce(*args, **kwargs):
        if shortages:
            raise OSError(shortages.pop(), "Too many open files")
        return connect(*args, **kwargs)

    monkeypatch.setattr(urllib3.util.connection, "create_connection", scarce)
    with WinRmServer(max_shells=0) as server, pytest.raises(TransportError, match="quota"):
        Collector(CollectOptions()).run(server.target(), lambda _: b"1")
    assert not shortages


@pytest.mark.ansible
def test_one_ansible_inventory_serves_ansible_and_condorlint(tmp_path):
    inventory = tmp_path / "hosts.json"
    encoded = base64.b64encode("6 * 7".encode("utf-16-le")).decode()
    with WinRmServer(tls=True) as server:
        inventory.write_text(json.dumps({"all": {"hosts": {"win": server.ansible_variables()}}}), "utf-8")
        ansible = [Path(sys.executable).with_name("ansible"), "-i", inventory, "win", "-m", "raw"]
        done = subprocess.run(
            [*ansible, "-a", f"powershell -NoProfile -EncodedCommand {encoded}"],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=300,
        )
        assert b"rc=0 >>\n42" in done.stdout, done
        assert run(load_inventory(inventory).targets[0]).stdout == b"hello\r\n"
