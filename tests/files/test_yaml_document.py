import random
from datetime import date

import pytest

from condorlint.files.schema_check import conform
from condorlint.files.yaml_document import parse_document
from condorlint.model.errors import InputError


def parse(text, name):
    return parse_document(text.encode("utf-8", "surrogatepass"), name)


def test_scalars_stay_as_typed():
    document = parse("a: [24.10, 0022, TRUE, off, 1e3, null, 2027-01-01, '']\nb:\n", "f")
    assert document.raw == {"a": ["24.10", "0022", "TRUE", "off", "1e3", "null", "2027-01-01", ""], "b": None}


def test_the_schema_decides_the_types():
    types = {"n": "integer", "x": "number", "b": "boolean", "s": ["string", "number"]}
    properties = {key: {"type": kind} for key, kind in types.items()}
    schema = {"properties": properties | {"d": {"type": "string", "format": "date"}, "e": {"enum": ["off"]}}}
    raw = {"n": "0022", "x": "1.50", "b": "Off", "s": "24.10", "d": "2027-06-30", "e": "OFF"}
    typed = {"n": 22, "x": 1.5, "b": False, "s": "24.10", "d": date(2027, 6, 30), "e": "off"}
    assert conform(raw, schema) == (typed, [])


def test_own_keys_outrank_merged_ones_and_lines_lead_to_the_source():
    text = "a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nc:\n  x: 3\n  <<: [*a, *b]\n"
    document = parse(text, "f")
    assert document.raw["c"] == {"x": "3", "y": "1", "z": "2"}
    assert [document.line("c", key) for key in ("x", "y", "z", "absent")] == [4, 1, 2, 3]


LAUGHS = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12))
CHAIN = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(60))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a:\n\tb: 1\n", "f:2: a tab"),
        ("a: 1\nb: 2\na: 3\n", "f:3: a: duplicate; the first is on line 1"),
        ("a:\n  b:\u00a01\n  c: 2\n", "line 2 has a no-break or wide space (U+00A0)"),
        ("a: 1\n---\nb: 2\n", "f:2: a second YAML document"),
        ("a: &a [*a]\n", "f:1: an alias with no complete anchor"),
        ("a: *.example.org\n", "starts with * in quotes"),
        ("a: !windows\n", "starts with ! in quotes"),
        ("a: {b: ep[1:2]}\n", "with brackets in quotes"),
        ('a: "C:\\condor"\n', "single quotes"),
        ("a:\n  <<: text\n", "f:2: <<: only mappings"),
        ("a: 1\nb: \x07\n", "f:2: the control character U+0007"),
        ('a: "\\UFFFFFFFF"\n', "not valid YAML"),
        ("%YAML 1.9\n---\na: 1\n", "not valid YAML"),
        pytest.param("[" * 500, "limit of 40 levels", id="deep"),
        pytest.param(CHAIN, "limit of 40 levels", id="deep-through-aliases"),
        pytest.param(LAUGHS, "limit of 1,000,000 values", id="alias-bomb"),
    ],
)
def test_refusals(text, message):
    with pytest.raises(InputError) as caught:
        parse(text, "f").validated("inventory")
    assert message in str(caught.value)


def test_a_syntax_error_does_not_quote_the_line():
    with pytest.raises(InputError) as caught:
        parse("password: hunter2: x\n", "f")
    assert "hunter2" not in str(caught.value)


def test_random_text_gives_a_document_or_an_input_error():
    pieces = [*"[]{}:,-?|>'\"#!%\t\n\n  ", ": ", "- ", "&a ", "*a", "<<", "---", "!!", "\\", "hosts", "x"]
    generator, outcomes = random.Random(7), set()
    for _ in range(1500):
        try:
            parse("".join(generator.choices(pieces, k=generator.randint(1, 9))), "f")
            outcomes.add("read")
        except InputError:
            outcomes.add("refused")
    assert outcomes == {"read", "refused"}


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_marks_and_line_ends_make_no_difference(encoding, newline):
    document = parse_document("a: zürich\nb: |\n  x\n  y\n".replace("\n", newline).encode(encoding), "f")
    assert (document.raw, document.line("b")) == ({"a": "zürich", "b": "x\ny\n"}, 2)


@pytest.mark.parametrize(("encoding", "line"), [("latin-1", 2), ("utf-16-le", 2), ("utf-32", 1)])
def test_another_encoding_is_named(encoding, line):
    with pytest.raises(InputError, match=f"f:{line}: .*save the file as UTF-8"):
        parse_document("a: 1\nb: zürich\n".encode(encoding), "f")
