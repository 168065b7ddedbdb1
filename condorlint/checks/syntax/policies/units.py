"""Policies that compare values in different units."""

from __future__ import annotations

import re
from collections.abc import Iterator

from condorlint.analysis.policies import HostPolicy
from condorlint.analysis.slots import host_layout
from condorlint.checks import Evidence, Problem, config_check
from condorlint.checks.syntax.faults import ValueFault, site_problems
from condorlint.checks.syntax.policies.statements import all_policies
from condorlint.condor import classad
from condorlint.condor.classad.nodes import Binary, Expr
from condorlint.condor.knobs.policies import Type, general_name
from condorlint.condor.typed_policy import BYTES_IN, DATES, EARLIEST_DATE, Quantity, choices_of, results_of
from condorlint.model.host import Host
from condorlint.model.report import Severity

# A policy may allow a job some times what it asked for, but not a hundred times.
_LARGEST_MARGIN = 100
_USUAL_LIMITS = (32 * 2**20, 8 * 2**40)
# Small numbers stand for "any" or "none", whatever the unit.
_SMALLEST_AMOUNT = 2
_OF_THE_MACHINE = re.compile(r"(?:Total|Detected)(?:Cpus|Memory|GPUs|Disk)", re.IGNORECASE)


@config_check("policy-units-differ", needs=Evidence.ADVERTISED, lint=True)
def policy_units_differ(host: Host) -> Iterator[Problem]:
    return site_problems(fault for policy in all_policies(host) for fault in _faults(policy))


def _faults(policy: HostPolicy) -> Iterator[ValueFault | None]:
    typed = policy.typed
    for node in typed.comparisons():
        for side, other in ((node.left, node.right), (node.right, node.left)):
            yield _date_as_duration(policy, side, other)
            # `a / b > 2` compares a with twice b, and `a - b > 2` compares a with b.
            if isinstance(side, Binary) and side.operator == "/" and (ratio := typed[other].number):
                times = typed[side.right]._replace(factor=typed[side.right].factor * ratio)
                yield _sizes(policy, node, typed[side.left], times)
            elif isinstance(side, Binary) and side.operator == "-":
                yield _sizes(policy, node, typed[side.left], typed[side.right])
        yield _sizes(policy, node, typed[node.left], typed[node.right]) or _unusual_limit(policy, node)
    if general_name(policy.value.name) == "SLOT_WEIGHT":
        yield _weighs_the_machine(policy)
    for result in results_of(typed.tree):
        yield _sizes(policy, result, typed[result], Quantity(typed.knob.gives))
        if typed.knob.gives is Type.SECONDS and typed[result].type in DATES:
            message = f"is a length of time, and {policy.quoted(result)} is a date, in seconds since 1970."
            yield ValueFault(policy.value, policy.written(result), message, "Subtract time() from the date.")


def _weighs_the_machine(policy: HostPolicy) -> ValueFault | None:
    host, tree = policy.host, policy.typed.tree
    names = [each.name for each in classad.attributes(tree)]
    is_of_machine = names and all(map(_OF_THE_MACHINE.fullmatch, names)) and not choices_of(tree)
    # A site may round every request up to the whole machine.
    if (
        not is_of_machine
        or host.is_fragment
        or policy.value.view["MODIFY_REQUEST_EXPR_REQUESTCPUS"].is_site_written
    ):
        return None
    if not any(each.partitionable or (each.count or 0) > 1 for each in host_layout(host).types):
        return None
    message = f"reads {names[0]}, the size of the machine, so the smallest job is charged for all of it."
    return ValueFault(policy.value, policy.written(tree), message, "Use the slot's own Cpus, Memory or GPUs.")


def _sizes(policy: HostPolicy, node: Expr, first: Quantity, second: Quantity) -> ValueFault | None:
    if first.type not in BYTES_IN or second.type not in BYTES_IN or min(first.factor, second.factor) <= 0:
        return None
    if (BYTES_IN[first.type], first.factor) > (BYTES_IN[second.type], second.factor):
        return _sizes(policy, node, second, first)
    needed, written = BYTES_IN[second.type] // BYTES_IN[first.type], second.factor / first.factor
    units = f"{first.type.value} and {second.type.value}"
    if written * _LARGEST_MARGIN <= needed:
        message = (
            f"mixes {units} in {policy.quoted(node)}, so it is wrong by a factor of {needed} for every job."
        )
        fix = f"Multiply the value in {second.type.value} by {needed}, or divide the other by it."
        return ValueFault(policy.value, policy.written(node), message, fix)
    if written >= needed * 1000:
        message = f"converts a unit once too often in {policy.quoted(node)}, which has {units}. "
        message += "It is wrong by a factor of about 1000 for every job."
        # A thousandfold margin is odd, but it may be meant.
        severity = None if written % 1024 == 0 else Severity.INFO
        return ValueFault(policy.value, policy.written(node), message, "Remove the extra factor.", severity)
    return None


def _date_as_duration(policy: HostPolicy, date: Expr, other: Expr) -> ValueFault | None:
    duration = policy.typed[other]
    is_duration = duration.type is Type.SECONDS or _SMALLEST_AMOUNT <= (duration.number or 0) < EARLIEST_DATE
    if policy.typed[date].type not in DATES or not is_duration:
        return None
    message = f"compares {policy.quoted(date)}, a date in seconds since 1970, with a length of time. "
    message += "The date is always the larger, whatever the job."
    return ValueFault(
        policy.value, policy.written(date), message, "Subtract the date from time() to get an age."
    )


def _unusual_limit(policy: HostPolicy, node: Binary) -> ValueFault | None:
    """A limit on a job's size that is far from any real job's, as `ResidentSetSize > 4096` is."""
    size, limit = policy.typed[node.left], policy.typed[node.right].number
    is_limit = node.operator in ((">", ">=") if policy.typed.knob.acts_on_jobs else ("<", "<="))
    if not is_limit or size.type not in BYTES_IN or not size.factor or not limit or limit < _SMALLEST_AMOUNT:
        return None
    in_bytes = limit * BYTES_IN[size.type] / size.factor
    # A few MiB may be there only to tell that a job has started.
    is_small = in_bytes < _USUAL_LIMITS[0] and not (size.type is Type.MIB and policy.typed.knob.acts_on_jobs)
    if not is_small and in_bytes < _USUAL_LIMITS[1]:
        return None
    amount = f"{in_bytes / 2**20:.3g} MiB" if in_bytes < _USUAL_LIMITS[0] else f"{in_bytes / 2**40:,.0f} TiB"
    message = (
        f"has a limit of {amount} in {policy.quoted(node)}, since the attribute is in {size.type.value}."
    )
    fix = f"If another unit was meant, write the limit in {size.type.value}."
    is_surely_bytes = in_bytes >= 2**50 and limit % 1024 == 0
    is_only_limit = sum(policy.typed[each.left].type in BYTES_IN for each in policy.typed.comparisons()) == 1
    is_tiny = is_small and size.type is Type.KIB
    is_sure = is_surely_bytes or (is_tiny and is_only_limit and policy.typed.knob.acts_on_jobs)
    return ValueFault(policy.value, policy.written(node), message, fix, None if is_sure else Severity.INFO)
