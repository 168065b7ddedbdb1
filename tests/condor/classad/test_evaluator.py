import pytest

from condorlint.condor.classad import (
    ERROR,
    UNDEFINED,
    UNKNOWN,
    evaluate,
    outcomes,
    parse,
    read_boolean,
    read_number,
)

MY = {"Cpus": "4", "Idle": UNKNOWN, "Loop": "TARGET.Back", "Broken": "1 +", "Tree": parse("cpus * 2")}
TARGET = {"CPUS": "1", "Owner": '"ann"', "Back": "TARGET.Loop", "Twice": "Cpus * 2"}


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("{cpus, TARGET.cpus, owner, twice, tree, MY.owner}", (4, 1, "ann", 2, 8, UNDEFINED)),
        ("Loop", UNDEFINED),
        ("9223372036854775807 + 1", -(2**63)),
        ("nosuch(1)", ERROR),
        ("false && Idle", False),
        ("true || Idle", True),
        ("isUndefined(Idle)", False),
        ("Idle =!= undefined", True),
        ("Idle + error", ERROR),
        ("ifThenElse(Idle =?= 1, 5, 5)", 5),
        ("ifThenElse(Idle =?= 1, 5, 6)", UNKNOWN),
        ("ifThenElse(Idle, 5, 5)", UNKNOWN),  # An error if Idle is a string.
        ("undefined + Idle", UNKNOWN),
        ("isUndefined(Idle && Missing)", UNKNOWN),
        ('isUndefined(userMap("a", "b"))', UNKNOWN),
        ("time() > 5", UNKNOWN),
        ("CurrentTime > 5", UNKNOWN),
        ("random(5)", UNKNOWN),
        ('[a = [b = 1]; c = a]["c"].b', UNKNOWN),
        ("Broken", UNKNOWN),
        (r'regexp("^slot\d+@.*\.example\.org$", "slot12@node7.example.org")', True),
        ('regexp("*.org", "a")', ERROR),
    ],
)
def test_value(text, value):
    assert repr(evaluate(parse(text), MY, TARGET)) == repr(value)


@pytest.mark.parametrize(
    ("text", "possible"),
    [
        ("Memroy > Idle", "UNDEFINED ERROR"),
        ("Idle > 5 && Memroy > 1", "FALSE UNDEFINED ERROR"),
        ("Idle > 5 || Memroy > 1", "TRUE UNDEFINED ERROR"),
        ("regexp(Idle, Missing)", "UNDEFINED ERROR"),
        ('Idle * "2"', "ERROR"),
        ('"True"', "OTHER"),
    ],
)
def test_outcomes_rule_out_what_cannot_happen(text, possible):
    assert {outcome.name for outcome in outcomes(text, MY, TARGET)} == set(possible.split())


@pytest.mark.parametrize(
    ("text", "value"),
    [
        *{"4 * 1024": 4096, "1.9": 1.9, "1e3": 1000.0, "true": 1, "010": 10, "-5": -5, " +7 ": 7}.items(),
        *((text, None) for text in ("2GB", "2K", "5m", "300 # c", '"300"', "1,000", "0x10")),
        ("3000000000", 3_000_000_000),
        ("9" * 5000, 2**63 - 1),
        *((text, None) for text in ("1_000", "\u0663", "Memory / 2", "time() + Memory")),
        *((text, UNKNOWN) for text in ("", "random(10)", "(" * 5000)),
    ],
    ids=lambda value: str(value)[:20],
)
def test_read_number(text, value):
    assert repr(read_number(text)) == repr(value)


def test_read_number_keeps_the_fraction_and_size():
    assert (read_number("1.9"), read_number("3000000000"), read_number("2K", (23, 0, 3))) == (1.9, 3e9, 2048)
    assert (read_number("1."), read_number("1.", real=True)) == (None, 1.0)


def test_read_boolean_tells_fatal_from_unknown():
    assert [read_boolean(text) for text in ("2", "0.0", "yes", "time() % 2")] == [True, False, None, UNKNOWN]
