import pytest

from condorlint.condor.classad import (
    ExpressionError,
    attributes,
    canonical,
    evaluate,
    function_calls,
    ignored_tail,
    is_function,
    parse,
    walk,
)


@pytest.mark.parametrize(
    ("text", "at", "advice"),
    [
        ("a && (b || (c)", "(b", "this ( is never closed"),
        ("(a) && b)", ")", "this ) closes nothing"),
        ("member(a, {1, 2)", ")", "a comma or }"),
        ('Owner = "x"', "=", "write =="),
        ("Memory => 5", "=>", "write >="),
        ("Memory <> 5", "<>", "write !="),
        ("a =? b", "=?", "write =?="),
        ("a AND b", "AND", "write &&"),
        ("not b", "not", "write !"),
        ("True # always", "#", "line of its own"),
        ("member(a, {1, })", ",", "end in a comma"),
        ("True;", ";", "semicolon"),
        ("Owner == \u201cx\u201d", "\u201c", "curly quote"),
        ("Memory > 4G", "G", "unit suffix G"),
        ("Memory > 4 GB", "GB", "unit suffix GB"),
        ('Owner == "x', '"x', "unterminated string"),
        (r'(Dir == "C:\")', '"C', "does not close it"),
        ("a > 0x10", "0x", "hexadecimal"),
        ("a > 010", "010", "start with 0"),
        ("a > $LIMIT", "$", "$(NAME)"),
        ("a &&", "&&", "expected a value after '&&'"),
        ("a && || b", "||", "expected a value, found '||'"),
        ("a ? b", "b", "the : that belongs to ?"),
        ("a \x1b", "\x1b", r"'\x1b'"),
        ("", "", "empty"),
    ],
)
def test_an_error_names_its_place_and_cure(text, at, advice):
    with pytest.raises(ExpressionError) as caught:
        parse(text)
    assert caught.value.offset == text.rindex(at)
    assert advice in str(caught.value)


def test_the_language_follows_the_version():
    assert evaluate(parse("4G", (23, 8, 1))) == 4 * 2**30
    with pytest.raises(ExpressionError, match="unit suffix G"):
        parse("4G", (23, 9, 6))
    with pytest.raises(ExpressionError, match="unit suffix GB"):
        parse("4GB", (23, 8, 1))
    assert evaluate(parse("1 ?: 2 + 3", (23, 9, 6))) == 1
    assert evaluate(parse("1 ?: 2 + 3", (23, 10, 1))) == 4
    releases = [(10, 0, 0), (10, 0, 9), (10, 5, 1), (10, 6, 0), None]
    assert [is_function("STRINGLISTSubsetMatch", it) for it in releases] == [False, True, False, True, True]


def test_text_after_a_conditional_is_dropped_but_can_be_found():
    assert ignored_tail("a ? 1 : 2) && b") == 9
    assert ignored_tail("a ? 1 : 2 // why") is None


def test_nodes_know_their_source():
    text = "(a + 1) * f(b)"
    assert [text[node.start : node.end] for node in walk(parse(text))] == [
        text,
        "a + 1",
        "a",
        "1",
        "f(b)",
        "b",
    ]
    assert [(call.name, call.start) for call in function_calls(parse("F(1, g())"))] == [("F", 0), ("g", 5)]


def test_references_leave_out_what_a_nested_ad_binds():
    text = "my.A + Target.b + c.d + [e = 1; f = E + g + TARGET.e + parent.f].f + e"
    found = attributes(parse(text))
    assert [(it.scope, it.name) for it in found] == [
        *[("MY", "A"), ("TARGET", "b"), (None, "c")],
        *[(None, "g"), ("TARGET", "e"), ("MY", "f"), (None, "e")],
    ]
    assert all(text.startswith(it.name, it.offset) for it in found)


@pytest.mark.parametrize(
    ("first", "second", "same"),
    [
        ("((A)>1)&&TRUE", "a > 1 && true // c", True),
        ("a IS UNDEFINED", "a =?= undefined", True),
        ("a && (b && c)", "(a && b) && c", True),
        ("IfThenElse(a,1.50,- 2)", "ifthenelse(A, 1.5, -2)", True),
        ("--0", "-(0)", True),
        ("a - (b - c)", "a - b - c", False),
        ("(a || b) && c", "a || b && c", False),
        ("!(a == b)", "!a == b", False),
        ('"x"', '"X"', False),
        ("1", "1.0", False),
        ("'true'", "true", False),
    ],
)
def test_canonical_compares_by_meaning(first, second, same):
    assert None not in (canonical(first), canonical(second))
    assert (canonical(first) == canonical(second)) is same


@pytest.mark.parametrize("text", ["a b", "/usr/bin", "a ? b : c d", "(" * 5000])
def test_only_a_whole_expression_has_a_canonical_form(text):
    assert canonical(text) is None
