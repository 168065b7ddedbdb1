"""The remote-shell half of the WinRM test server: SOAP in, real PowerShell processes, SOAP out."""

import base64
import contextlib
import os
import re
import signal
import subprocess
import threading
import uuid
from collections import deque
from xml.sax.saxutils import escape

SHELL = "http://schemas.microsoft.com/wbem/wsman/1/windows/shell"
NAMESPACES = {
    "s": "http://www.w3.org/2003/05/soap-envelope",
    "a": "http://schemas.xmlsoap.org/ws/2004/08/addressing",
    "x": "http://schemas.xmlsoap.org/ws/2004/09/transfer",
    "w": "http://schemas.dmtf.org/wbem/wsman/1/wsman.xsd",
    "rsp": SHELL,
}
MAX_ENVELOPE = 153_600
MAX_COMMAND_LINE = 8191 - len(r"C:\Windows\system32\cmd.exe /C ")

TIMED_OUT, NOT_FOUND, SHELL_QUOTA, PIPE_CLOSED, BUSY = 2150858793, 2150858843, 2150859173, 232, 170


class Fault(Exception):
    def __init__(self, code, text):
        super().__init__(text)
        self.code = code

    def xml(self):
        subcode = {TIMED_OUT: "TimedOut", NOT_FOUND: "InvalidSelectors"}.get(self.code, "InternalError")
        return (
            f"<s:Fault><s:Code><s:Value>s:Receiver</s:Value><s:Subcode><s:Value>w:{subcode}</s:Value>"
            f'</s:Subcode></s:Code><s:Reason><s:Text xml:lang="en-US">{self}</s:Text></s:Reason><s:Detail>'
            f'<f:WSManFault xmlns:f="http://schemas.microsoft.com/wbem/wsman/1/wsmanfault" '
            f'Code="{self.code}">'
            f"<f:Message>{self}</f:Message></f:WSManFault></s:Detail></s:Fault>"
        )


def new_id():
    return str(uuid.uuid4()).upper()


def action_of(request):
    return request.findtext("s:Header/a:Action", "", NAMESPACES)


def envelope(request, action, body):
    declarations = " ".join(f'xmlns:{prefix}="{uri}"' for prefix, uri in NAMESPACES.items())
    relates_to = escape(request.findtext("s:Header/a:MessageID", "", NAMESPACES))
    return (
        f"<s:Envelope {declarations}><s:Header><a:Action>{action}</a:Action>"
        f"<a:MessageID>uuid:{new_id()}</a:MessageID><a:RelatesTo>{relates_to}</a:RelatesTo></s:Header>"
        f"<s:Body>{body}</s:Body></s:Envelope>"
    ).encode()


class Command:
    """A running `powershell ...` line. cmd.exe is not emulated, so a line that needs it is refused."""

    def __init__(self, line, pwsh, env):
        self.changed = threading.Condition()
        self.pending = deque()
        self.status = None
        self.process = None
        program, *arguments = line.split()
        if len(line) > MAX_COMMAND_LINE:
            self._refuse("The command line is too long.")
        elif program.lower().removesuffix(".exe") != "powershell" or re.search(r'["&|<>^%]', line):
            self._refuse("The test server runs only plain powershell command lines.")
        else:
            pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
            self.process = subprocess.Popen([pwsh, *arguments], env=env, start_new_session=True, **pipes)
            threading.Thread(target=self._follow, daemon=True).start()

    def _refuse(self, message):
        self.pending.append(("stderr", f"{message}\r\n".encode()))
        self.status = 1

    def _follow(self):
        errors = threading.Thread(target=self._collect, args=("stderr",), daemon=True)
        errors.start()
        self._collect("stdout")
        errors.join()
        status = self.process.wait()
        with self.changed:
            self.status = status
            self.changed.notify_all()

    def _collect(self, stream):
        with getattr(self.process, stream) as pipe:
            while data := pipe.read1(8192):
                with self.changed:
                    self.pending.append((stream, data.replace(b"\n", b"\r\n")))
                    self.changed.notify_all()

    def write(self, data, end):
        if self.process is None:
            raise Fault(PIPE_CLOSED, "The pipe is being closed.")
        try:
            self.process.stdin.write(data)
            self.process.stdin.flush()
            if end:
                self.process.stdin.close()
        except (OSError, ValueError):
            raise Fault(PIPE_CLOSED, "The pipe is being closed.") from None

    def read(self, seconds):
        """As much output as fits in an envelope, and the exit status once none is left."""
        with self.changed:
            if not self.changed.wait_for(lambda: self.pending or self.status is not None, seconds):
                raise Fault(TIMED_OUT, "The operation did not complete in the time given.")
            self.changed.wait_for(lambda: self.status is not None, 0.02)
            chunks, room = [], MAX_ENVELOPE - 4000
            while self.pending and (room := room - len(self.pending[0][1]) * 4 // 3 - 120) > 0:
                chunks.append(self.pending.popleft())
            return chunks, None if self.pending else self.status

    def kill(self):
        if self.process is None:
            return
        if self.status is None:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()
        with contextlib.suppress(OSError):
            self.process.stdin.close()


class Shells:
    """Each public method named after a WS-Management verb takes the request and returns the reply's body."""

    def __init__(self, pwsh, env, max_shells, max_wait):
        self.pwsh, self.env, self.max_shells, self.max_wait = pwsh, env, max_shells, max_wait
        self.open = {}
        self.command_lines = []
        self._lock = threading.Lock()

    def create(self, request):
        with self._lock:
            if len(self.open) >= self.max_shells:
                raise Fault(SHELL_QUOTA, "This user has the maximum number of concurrent shells.")
            self.open[shell_id := new_id()] = {}
        return (
            f"<x:ResourceCreated><a:ReferenceParameters><w:ResourceURI>{SHELL}/cmd</w:ResourceURI>"
            f'<w:SelectorSet><w:Selector Name="ShellId">{shell_id}</w:Selector></w:SelectorSet>'
            f"</a:ReferenceParameters></x:ResourceCreated><rsp:Shell><rsp:ShellId>{shell_id}</rsp:ShellId></rsp:Shell>"
        )

    def command(self, request):
        line = " ".join(part.text or "" for part in request.find(".//rsp:CommandLine", NAMESPACES))
        self.command_lines.append(line)
        with self._lock:
            commands = self.open[self._shell_id(request)]
            commands[command_id := new_id()] = Command(line, self.pwsh, self.env)
        return f"<rsp:CommandResponse><rsp:CommandId>{command_id}</rsp:CommandId></rsp:CommandResponse>"

    def send(self, request):
        stream, command = self._addressed(request, "Stream")
        command.write(base64.b64decode(stream.text or ""), end=stream.get("End", "").lower() == "true")
        return "<rsp:SendResponse/>"

    def receive(self, request):
        wanted, command = self._addressed(request, "DesiredStream")
        seconds = float(request.findtext(".//w:OperationTimeout", "PT60S", NAMESPACES)[2:-1])
        chunks, status = command.read(min(seconds, self.max_wait))
        of_command = f'CommandId="{wanted.get("CommandId")}"'
        streams = "".join(
            f'<rsp:Stream Name="{name}" {of_command}>{base64.b64encode(data).decode()}</rsp:Stream>'
            for name, data in chunks
        )
        state, code = (
            ("Running", "") if status is None else ("Done", f"<rsp:ExitCode>{status}</rsp:ExitCode>")
        )
        return (
            f"<rsp:ReceiveResponse>{streams}"
            f'<rsp:CommandState {of_command} State="{SHELL}/CommandState/{state}">'
            f"{code}</rsp:CommandState></rsp:ReceiveResponse>"
        )

    def signal(self, request):
        self._addressed(request, "Signal")[1].kill()
        return "<rsp:SignalResponse/>"

    def delete(self, request):
        self._close(self._shell_id(request))
        return ""

    def close_all(self):
        self.max_shells = 0
        for shell_id in list(self.open):
            self._close(shell_id)

    def _close(self, shell_id):
        with self._lock:
            for command in self.open.get(shell_id, {}).values():
                command.kill()
            self.open.pop(shell_id, None)

    def _shell_id(self, request):
        shell_id = request.findtext(".//w:Selector[@Name='ShellId']", "", NAMESPACES)
        if shell_id not in self.open:
            raise Fault(NOT_FOUND, "The shell was not found.")
        return shell_id

    def _addressed(self, request, tag):
        element = request.find(f".//rsp:{tag}", NAMESPACES)
        command = self.open.get(self._shell_id(request), {}).get(element.get("CommandId"))
        if command is None:
            raise Fault(NOT_FOUND, "The command was not found.")
        return element, command
