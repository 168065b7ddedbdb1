"""What a change does to jobs that can still run after it."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Capacity:
    """The slots that a job can use. None stands for hardware that is not known."""

    hosts: int = 0
    cores: int | None = 0
    memory_mb: int | None = 0

    def __add__(self, other: Capacity) -> Capacity:
        return Capacity(
            self.hosts + other.hosts, _sum(self.cores, other.cores), _sum(self.memory_mb, other.memory_mb)
        )

    def is_less_than(self, other: Capacity) -> bool:
        """Whether it has fewer hosts or cores, or less memory by more than rounding explains."""
        pairs = ((self.hosts, other.hosts), (self.cores, other.cores), (self.memory_mb, other.memory_mb))
        return any(own is not None and others is not None and own < 0.99 * others for own, others in pairs)


def _sum(first: int | None, second: int | None) -> int | None:
    return None if first is None or second is None else first + second


@dataclass(frozen=True, slots=True)
class LostCapacity:
    """The hosts that would offer less, and what their whole pool offers before and after."""

    pool: str
    hosts: tuple[str, ...]
    before: Capacity
    after: Capacity


@dataclass(frozen=True, slots=True)
class PolicyHit:
    """A new or changed policy, and the present jobs on which it would act at once."""

    pool: str
    knob: str
    hosts: tuple[str, ...]
    # None where the queues were not read.
    count: int | None
    # The ids of the first few.
    jobs: tuple[str, ...] = ()
