"""The lines of transforms and routes as policies, so that they get the checks that knobs get."""

from __future__ import annotations

from condorlint.analysis.policies import HostPolicy, policies_of, typed_policy
from condorlint.checks.syntax.expressions import Expression
from condorlint.checks.syntax.transforms import transform_expressions
from condorlint.condor.knobs.policies import NO_AD, PolicyKnob, Type, attribute_type
from condorlint.condor.transforms import Keyword
from condorlint.model.host import Host
from condorlint.model.remembering import remembered


@remembered
def all_policies(host: Host) -> list[HostPolicy]:
    lines = (
        typed_policy(host, each.value, " " * each.start + each.text, _as_knob(each))
        for each in transform_expressions(host)
    )
    return [*policies_of(host), *filter(None, lines)]


def _as_knob(expression: Expression) -> PolicyKnob:
    """How the expression is evaluated: at once on the job alone, or later as the attribute that it becomes."""
    statement = expression.statement
    daemon = "JOB_ROUTER" if "JOB_ROUTER_" in expression.value.name.upper() else "SCHEDD"
    if statement is None:
        # A route may take jobs that have run before.
        is_new = daemon == "SCHEDD"
        return PolicyKnob(daemon, "job", NO_AD, Type.TRUTH, is_new, if_never_true="It applies to no job.")
    if statement.keyword is Keyword.EVALMACRO:
        return PolicyKnob(daemon, "job", NO_AD, None)
    name, facts = statement.name.lower(), attribute_type(statement.name)
    is_alone = statement.keyword is Keyword.EVALSET or name.startswith(("periodic", "onexit"))
    gives = Type.TRUTH if name == "requirements" else facts.type if facts and facts.ad == "job" else None
    effect = f"No job gets a true {statement.name} from it."
    return PolicyKnob(daemon, "job", NO_AD if is_alone else "machine", gives, if_never_true=effect)
