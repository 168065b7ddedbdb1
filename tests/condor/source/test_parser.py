import pytest

from condorlint.condor.source import Include, parse
from condorlint.condor.source.limits import MAX_CHARACTERS, MAX_LINES


def faults(errors):
    return [(error.kind, error.line, error.column) for error in errors]


def test_offsets_map_across_continuations():
    (setting,) = parse("\n  A = one \\\n # out \\\n\ttwo\n").assignments
    assert (setting.line, setting.last_line, setting.column, setting.value) == (2, 4, 3, "one two")
    assert [setting.position(offset) for offset in (0, 2, 4, 6)] == [(2, 7), (2, 9), (4, 2), (4, 4)]
    assert [(join.line, join.column, join.follows) for join in setting.continuations] == [
        (2, 11, "commented-out"),
        (3, 8, "text"),
    ]


def test_offsets_map_across_a_block():
    document = parse("A @=end\n  one\n  # note\n\n    two \\\n three\n@end\n")
    (setting,) = document.assignments
    assert (setting.operator, setting.tag, setting.last_line, setting.value) == (
        "@=",
        "end",
        7,
        "one\ntwo three",
    )
    assert [setting.position(offset) for offset in (0, 4, 8)] == [(2, 3), (5, 5), (6, 2)]
    assert [(comment.line, comment.column, comment.text) for comment in document.comments] == [
        (3, 3, "# note")
    ]


def test_a_comment_that_ends_a_continuation_leaves_a_character():
    (setting,) = parse("A = a \\\n# hello\n").assignments
    assert setting.continuations[0].joined_character == "o"
    assert setting.position(2) == (2, 7)


@pytest.mark.parametrize(
    ("text", "version", "expected"),
    [
        ("A B = 1", None, ("=", "B", False)),
        ("A : 1", None, (":", "", False)),
        ("A += 1", (25, 10, 1), ("+=", "", False)),
        ("A += 1", (25, 11, 0), ("+=", "", True)),
        ("A +&&= 1", None, ("+&&=", "", True)),
    ],
)
def test_operators(text, version, expected):
    (setting,) = parse(text, version).assignments
    assert (setting.operator, setting.junk, setting.appends) == expected


def test_use_keeps_templates_and_arguments():
    (use,) = parse("use FEATURE : One(a, f(b)) Two, Three ()\n").statements
    assert use.category == "FEATURE"
    assert [(each.name, each.arguments, each.column) for each in use.templates] == [
        ("One", "a, f(b)", 15),
        ("Two", None, 28),
        ("Three", "", 33),
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("include : a b", ("a b", False, None, False)),
        ("include : run x |", ("run x", True, None, False)),
        ("@INCLUDE output : run", ("run", True, None, False)),
        ("include ifexist command into $(D)/c : run", ("run", True, "$(D)/c", True)),
    ],
)
def test_include_forms(text, expected):
    assert parse(text).statements == (Include(1, 1, 1, (), *expected),)


def test_statements_know_their_branches():
    document = parse("if $(X)\nif defined Y\nA = 1\nendif\nelse\nB = 1\nendif\nC = 1\n")
    assert [
        [(arm.keyword, arm.line, arm.if_line) for arm in each.branches] for each in document.assignments
    ] == [
        [("if", 1, 1), ("if", 2, 2)],
        [("else", 5, 1)],
        [],
    ]


def test_later_lines_are_parsed_after_an_error():
    document = parse("\ufeffA = 1\nnonsense\n B-C = 1\nD = 2\n")
    assert faults(document.errors) == [("bom", 1, 1), ("missing-operator", 2, 1), ("illegal-name", 3, 3)]
    assert [setting.name for setting in document.assignments] == ["A", "D"]


def test_an_unclosed_block_is_one_error():
    assert faults(parse("A @=x\nsome text\nmore text\n").errors) == [("unclosed-block", 1, 1)]


def test_an_error_in_a_branch_counts_only_where_the_branch_is_read():
    text = "if version >= 24.0\nnonsense\nendif\n"
    assert faults(parse(text, (24, 0, 0)).errors) == [("missing-operator", 2, 1)]
    assert (
        parse(text, (23, 0, 0)).errors
        == parse(text, (23, 0, 0)).conditional_errors
        == parse(text).errors
        == ()
    )
    assert faults(parse(text).conditional_errors) == [("missing-operator", 2, 1)]


def test_an_indented_last_line_names_the_missing_newline():
    assert "no newline" in parse("if $(X)\n  endif").errors[0].message


def test_messages_hold_no_control_characters():
    assert parse("A\x1b[2J\udcff = 1\n").errors[0].message.isprintable()


@pytest.mark.parametrize("text", ["x" * (MAX_CHARACTERS + 1), "\n" * (MAX_LINES + 1)], ids=["wide", "long"])
def test_too_large_a_file_is_refused(text):
    assert faults(parse(text).errors) == [("too-large", 1, 1)]


def test_equal_texts_share_one_document():
    assert parse("".join(["A = ", "1\n"])) is parse("A = 1\n")
