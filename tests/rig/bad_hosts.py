"""Hosts that misbehave, on loopback."""

import contextlib
import socket
import threading

BANNER = b"SSH-2.0-OpenSSH_9.2\r\n"

# For Sshd(noise=...): faults that come after a good login.
SHELL_NOISE = "echo Welcome; printf 'no newline'; echo 'stty: not a terminal' >&2"
STALLS_AT_LOGIN = "while read -r _; do :; done; exit"
PRINTS_ENDLESSLY = "exec yes"
NO_LOGIN_SHELL = "echo This account is currently not available.; exit 1"


def silent(client, stopped):
    stopped.wait()


def closes_at_once(client, stopped):
    pass


def stalls_after_banner(client, stopped):
    client.sendall(BANNER)
    stopped.wait()


def closes_after_banner(client, stopped):
    client.sendall(BANNER)
    client.recv(4096)


def drips(client, stopped):
    """A byte a second, of a packet that would take an hour."""
    client.sendall(BANNER + (4092).to_bytes(4, "big"))
    while not stopped.wait(1):
        client.sendall(b"\x04")


def floods(client, stopped):
    while not stopped.is_set():
        client.sendall(b"x" * 65536)


def speaks_http(client, stopped):
    client.recv(4096)
    client.sendall(b"HTTP/1.1 400 Bad Request\r\n\r\n")


def relay(address, port, after, then=closes_at_once):
    """A real server behind a network that goes bad once the server has sent `after` bytes."""

    def behave(client, stopped):
        with socket.create_connection((address, port)) as server:

            def upstream():
                with contextlib.suppress(OSError):
                    while data := client.recv(65536):
                        server.sendall(data)
                    server.shutdown(socket.SHUT_RDWR)

            threading.Thread(target=upstream, daemon=True).start()
            left = after
            while left and (data := server.recv(min(left, 65536))):
                client.sendall(data)
                left -= len(data)
            then(client, stopped)
            server.shutdown(socket.SHUT_RDWR)

    return behave


class BadHost:
    """A context manager that treats each connection to `behaviour`. With None, it refuses connections."""

    address = "127.0.0.1"

    def __init__(self, behaviour):
        self._behaviour = behaviour
        self._stopped = threading.Event()
        self._listener = socket.socket()
        self._listener.bind((self.address, 0))
        self.port = self._listener.getsockname()[1]
        self.connections = 0

    def __enter__(self):
        if self._behaviour:
            self._listener.listen(128)
            threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *_):
        self._stopped.set()
        with contextlib.suppress(OSError):
            self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                client, _ = self._listener.accept()
                self.connections += 1
                threading.Thread(target=self._serve, args=(client,), daemon=True).start()

    def _serve(self, client):
        with contextlib.suppress(OSError), client:
            self._behaviour(client, self._stopped)
            client.shutdown(socket.SHUT_RDWR)
