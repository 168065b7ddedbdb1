"""A job's ad while condor_submit builds it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from condorlint.condor import classad
from condorlint.condor.job_ad import Expression, JobAd, JobAttribute, Reason
from condorlint.condor.submit.access_point import AccessPoint, Unseen
from condorlint.condor.submit.request import JobRequest
from condorlint.condor.traced import Traced

_COUNTERS = """
    CommittedSlotTime CommittedSuspensionTime CommittedTime CumulativeSlotTime CumulativeSuspensionTime CurrentHosts
    ExitStatus LastSuspensionTime NumCkpts NumJobCompletions NumJobStarts NumRestarts NumSystemHolds
    TotalSuspensions ProcId
"""
_TIMES_USED = "RemoteWallClockTime RemoteUserCpu RemoteSysCpu CumulativeRemoteUserCpu CumulativeRemoteSysCpu"
# What every new job has, and what changes as it runs.
NEW_JOB = JobAd.of(
    {
        **dict.fromkeys(_COUNTERS.split(), "0"),
        **dict.fromkeys(_TIMES_USED.split(), "0.0"),
        **dict.fromkeys(("ClusterId", "GlobalJobId", "QDate", "EnteredCurrentStatus"), classad.UNKNOWN),
        "JobStatus": "1",
        "ExitBySignal": "false",
    }
)
SMALL_PROGRAM_KB = 100
_SMALL_PROGRAM = JobAd.of(
    {
        **dict.fromkeys(("ImageSize", "ExecutableSize", "DiskUsage"), str(SMALL_PROGRAM_KB)),
        **dict.fromkeys(("TransferInputSizeMB", "JobPrio", "JobSubmitMethod"), "0"),
        **dict.fromkeys(("MinHosts", "MaxHosts", "TotalSubmitProcs"), "1"),
        "MyType": '"Job"',
        "TargetType": '"Machine"',
        "LeaveJobInQueue": "false",
        **dict.fromkeys(("Cmd", "Iwd", "In", "Out", "Err", "JobNotification"), classad.UNKNOWN),
        **dict.fromkeys(("CondorVersion", "CondorPlatform"), classad.UNKNOWN),
        **dict.fromkeys(("Args", "Arguments", "Env", "Environment", "UserLog"), classad.ANYTHING),
    }
)


class Refused(Exception):
    """An error that stops condor_submit, with the text that causes it."""

    def __init__(self, message: str, cause: Traced | None = None) -> None:
        super().__init__(message)
        self.reason = Reason(message, cause.span if cause else None)


class Draft:
    def __init__(self, request: JobRequest, point: AccessPoint) -> None:
        self.request = request
        self.point = point
        self.ad = _SMALL_PROGRAM.with_attributes(*NEW_JOB.attributes.values())
        self.universe = "vanilla"  # or another key of UNIVERSES
        self.credd = Traced()  # where a Windows job that runs as its owner has the password

    def command(self, name: str) -> Traced:
        return Traced.of(self.request.commands.get(name, ""))

    def switch(self, command: str) -> bool | None:
        """The command as a boolean, or None if it is not given."""
        if command not in self.request.commands:
            return None
        value = classad.read_boolean(self.request.commands[command], self.point.version)
        if not isinstance(value, bool):
            raise Refused(f"{command} must be true or false")
        return value

    def has(self, name: str) -> bool:
        """Whether the ad has the attribute, or will get it from the user."""
        return name in self.ad or name in self.request.attributes

    def value(self, name: str) -> classad.Value:
        return self.ad.evaluate(name, self.point.version)

    def set(self, name: str, expression: Traced | Expression) -> None:
        attribute = JobAttribute.of(name, expression)
        if attribute.is_known:
            self.parse(name, attribute.written)
        self.ad = self.ad.with_attributes(attribute)

    def set_string(self, name: str, text: Traced | str) -> None:
        plain = text.text if isinstance(text, Traced) else text
        quoted = str(classad.literal(plain))
        self.set(name, text.becomes(quoted) if isinstance(text, Traced) else quoted)

    def parse(self, name: str, text: Traced) -> classad.Expr:
        try:
            return classad.parse(text.text, self.point.version)
        except classad.ExpressionError as error:
            rest = text[error.offset :]
            raise Refused(f"{name} does not parse: {error}", rest if rest.spans else text) from None

    @contextmanager
    def or_unknown(self, name: str) -> Iterator[None]:
        """Make the attribute unknown if a setting that the block reads is."""
        try:
            yield
        except Unseen as unseen:
            unknown = JobAttribute(name, classad.ANYTHING, Traced.raw(unseen.setting))
            self.ad = self.ad.with_attributes(unknown)
