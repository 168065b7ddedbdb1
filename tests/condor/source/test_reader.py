import pytest

from condorlint.condor.source import parse
from condorlint.condor.source.limits import MAX_CHARACTERS
from condorlint.condor.source.reader import Reader


def reading_of(text, **options):
    return Reader(**options).read_all([("f", parse(text, options.get("version")))])


def unset(name):
    return ""


def test_settings_come_in_reading_order():
    files = [
        ("one", parse("D = etc\nA = 1\ninclude : $(D)/x\nuse ROLE : T(3)\n")),
        ("two", parse("a = $(A) 4\n")),
    ]
    reading = Reader(
        include=lambda target, parent: (f"{parent}>{target}", parse("A = $(A) 2\n")),
        template=lambda category, name: "A = $(A) $(1)",
    ).read_all(files)
    assert [(each.path, each.line, each.template, each.raw) for each in reading.settings[1:]] == [
        ("one", 2, None, "1"),
        ("one>etc/x", 1, None, "1 2"),
        ("one", 4, "ROLE:T", "1 2 3"),
        ("two", 1, None, "1 2 3 4"),
    ]
    assert reading.raw == {"D": "etc", "A": "1 2 3 4"}


def test_branches_that_cannot_be_decided():
    text = "if false\nA = 1\nelif defined X\nA = 2\nelif true\nA = 3\nelse\nA = 4\nendif\n"
    fragment, whole = reading_of(text), reading_of(text, default=unset)
    assert [each.state for each in fragment.settings] == ["skipped", "undecided", "undecided", "skipped"]
    assert [each.state for each in whole.settings] == ["skipped", "skipped", "taken", "skipped"]
    assert (fragment.lookup("A"), whole.lookup("a")) == (None, "3")


def test_a_self_reference_to_an_unknown_value_is_a_guess():
    (setting,) = reading_of("A = $(A) b\n").settings
    assert (setting.raw, setting.certain) == (" b", False)


@pytest.mark.parametrize(
    "line", ["include command : run", "include : run |", "include : $(BAR)", "use ROLE : T"]
)
def test_programs_and_unknown_templates_leave_a_gap(line):
    reading = reading_of(
        f"BAR = run |\n{line}\nB = 2\n", default=unset, include=lambda *_: pytest.fail("asked for a program")
    )
    assert [gap.line for gap in reading.gaps] == [2]
    assert [reading.lookup(name) for name in ("BAR", "B", "C")] == [None, "2", None]


def test_a_failure_in_an_undecided_branch_is_not_certain():
    (failure,) = reading_of("if defined X\nerror : no\nendif\n").failures
    assert (failure.error.kind, failure.error.line, failure.certain) == ("error-directive", 2, False)


def test_plus_equals_appends_in_newer_versions():
    text = "A += 1\nA += 2\nA +,= 3\nA +||= 4\n"
    assert reading_of(text, version=(25, 11, 0), default=unset).raw == {"A": "1 2,3 || 4"}
    assert reading_of(text, version=(25, 7, 2), default=unset).raw == {"A": "4"}


def test_a_value_that_doubles_is_refused():
    reading = reading_of("A = x\n" + "A = $(A)$(A)\n" * 100)
    assert [failure.error.kind for failure in reading.failures] == ["too-large"]
    assert reading.lookup("A") is None
    assert len(reading.raw["A"]) <= MAX_CHARACTERS


def test_a_template_that_uses_itself_is_refused():
    reading = reading_of("\nuse A : B\n", template=lambda *_: "use A : B, B")
    assert [(failure.error.kind, failure.error.line) for failure in reading.failures] == [("too-deep", 2)]
