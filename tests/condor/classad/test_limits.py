import pytest

from condorlint.condor.classad import (
    MAX_LENGTH,
    MAX_NESTING,
    UNKNOWN,
    ExpressionError,
    ExpressionLimitError,
    attributes,
    canonical,
    evaluate,
    parse,
)

NESTINGS = [("(", ")"), ("{", "}[0]"), ("[a = ", "].a"), ("int(", ")"), ("x ?: ", ""), ("0 ? 0 : ", "")]


def test_a_long_flat_chain_is_ordinary():
    text = " || ".join(f'(Owner == "user{number}")' for number in range(5000))
    assert evaluate(text, {"owner": '"user4999"'}) is True
    assert len(attributes(parse(text))) == 5000
    assert canonical(text).count("||") == 4999


def test_long_runs_of_prefixes_and_references_do_not_recurse():
    assert evaluate("!" * 20_000 + "true") is True
    assert evaluate("a0", {f"a{n}": f"a{n + 1}" for n in range(5000)} | {"a5000": "7"}) == 7


@pytest.mark.parametrize(("before", "after"), NESTINGS)
def test_nesting_works_up_to_the_limit_and_is_refused_past_it(before, after):
    deepest = before * (MAX_NESTING - 1) + "1" + after * (MAX_NESTING - 1)
    assert evaluate(deepest) == 1
    assert canonical(deepest)
    with pytest.raises(ExpressionLimitError, match="nested more than 1,000") as caught:
        parse(before + deepest + after)
    assert not isinstance(caught.value, ExpressionError)


def test_length_is_limited():
    with pytest.raises(ExpressionLimitError, match="longer than"):
        parse("1" * (MAX_LENGTH + 1))


@pytest.mark.parametrize("doubling", ["{0} + {0}", "strcat({0}, {0})", "join({0}, split({0}))"])
def test_work_that_explodes_is_refused(doubling):
    ad = {f"a{n}": doubling.format(f"a{n + 1}") for n in range(60)} | {"a60": '"a b c"'}
    with pytest.raises(ExpressionLimitError, match="steps"):
        evaluate("a0", ad)


@pytest.mark.parametrize(
    "pattern", ["(a+)+$", "(a|aa)*$", "a*" * 20 + "c", "a?" * 60 + "c", "(a|a)" * 29 + "c"]
)
def test_a_pattern_that_could_backtrack_for_ever_is_not_run(pattern):
    assert evaluate(f'regexp("{pattern}", "{"a" * 60}b")') is UNKNOWN
