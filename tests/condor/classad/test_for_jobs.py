"""What the rehearsal of a job asks of the evaluator."""

import pytest

from condorlint.condor.classad import ANYTHING, UNDEFINED, UNKNOWN, evaluate, literal


def test_the_clock_is_unknown_unless_it_is_given():
    assert evaluate("time() - 5") is UNKNOWN
    assert evaluate("time() + CurrentTime", now=21) == 42


def test_anything_may_be_undefined():
    assert evaluate("A =?= undefined", {"A": UNKNOWN}) is False
    assert evaluate("A =?= undefined", {"A": ANYTHING}) is UNKNOWN


@pytest.mark.parametrize(
    ("gpus", "count"), [("{ G1, G2 }", 1), ("{}", 0), ("undefined", 0), ("{ G1, Hidden }", UNKNOWN)]
)
def test_gpus_are_counted_by_their_properties(gpus, count):
    slot = {"AvailableGPUs": gpus, "G1": "[Capability = 8.0]", "G2": "[Capability = 6.1]", "Hidden": UNKNOWN}
    job = {"RequireGPUs": "Capability >= Least", "Least": "7"}
    assert evaluate("countMatches(MY.RequireGPUs, TARGET.AvailableGPUs)", job, slot) == count


@pytest.mark.parametrize("value", [1, -2.5, True, 'a "b"', UNDEFINED, (1, ("x",))])
def test_a_literal_evaluates_to_its_value(value):
    assert evaluate(literal(value)) == value
