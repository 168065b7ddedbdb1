import random

import pytest

from condorlint.condor.source.cycles import cycles_in
from condorlint.condor.source.expansion import expand
from condorlint.condor.source.macros import find_cycles, referenced_names, scan


@pytest.mark.parametrize(
    ("raw", "expected"),
    [
        ("a $(X) b", [("macro", "$(X)")]),
        ("$(X:$(Y))", [("macro", "$(X:$(Y))"), ("macro", "$(Y)")]),
        ("$(X_$(Y))", [("computed", "$(X_"), ("macro", "$(Y)")]),
        ("$$(X) $$([f($(Y))])", [("job", "$$(X)"), ("job", "$$([f($(Y))])"), ("macro", "$(Y)")]),
        ("$ENV(H:x) $Fqn(P)", [("function", "$ENV(H:x)"), ("function", "$Fqn(P)")]),
        ("$(0#) $(2+:50%)", [("argument", "$(0#)"), ("argument", "$(2+:50%)")]),
        ("$(X:a-b) $int(X)", [("malformed", "$(X"), ("unknown-function", "$int(X")]),
        ("${X} $X $(Y", [("braces", "${X}"), ("unclosed", "$(Y")]),
    ],
)
def test_references(raw, expected):
    assert [(each.kind, raw[each.start : each.end]) for each in scan(raw)] == expected


def test_parts_of_a_reference():
    macro, inner, function = scan("$(x:a $(y)) $INT(n, %d)")
    assert (macro.name, macro.default, inner.depth, inner.default) == ("x", "a $(y)", 1, None)
    assert (function.function, function.arguments, function.depth) == ("INT", ("n", "%d"), 0)


def test_referenced_names():
    raw = (
        "$(a) $(A) $(b:$(c)) $INT(d,%d) $SUBSTR(e,f,2) $CHOICE(g,h) $CHOICE(0,no,no) $RANDOM_CHOICE(i) "
        "$RANDOM_CHOICE(no,no) $ENV(no) $$(no) $(DOLLAR) $(1) ${no} $Fn(j) $REAL(1.5) $DIRNAME(k) $(no"
    )
    assert referenced_names(raw) == tuple("ABCDEFGHIJK")


def test_cycles():
    raw = {"b": "$(c)", "A": "$(B)", "C": "$(a) $(D)", "D": "x", "E": "$(A)", "F": "$INT(F)"}
    assert find_cycles(raw) == (("A", "B", "C"), ("F",))


def test_a_default_that_is_not_used_makes_no_cycle():
    raw = {"A": "$(B:$(C))", "C": "$(A)"}
    assert find_cycles(raw) == (("A", "C"),)
    assert find_cycles(raw | {"B": "set"}) == ()


def test_a_long_cycle_needs_no_recursion():
    (cycle,) = find_cycles({f"K{index}": f"$(K{(index + 1) % 5000})" for index in range(5000)})
    assert len(cycle) == 5000


def test_every_knot_of_a_random_graph_gives_one_real_loop():
    rng = random.Random(1)
    for _ in range(200):
        graph = {node: rng.sample("abcdefgh", rng.randint(0, 2)) for node in "abcdefgh"}
        reach = {node: set(targets) for node, targets in graph.items()}
        for middle in graph:
            for node in graph:
                reach[node] |= reach[middle] if middle in reach[node] else set()
        firsts = {min(o for o in reach[node] if node in reach[o]) for node in graph if node in reach[node]}
        loops = cycles_in(graph)
        assert [loop[0] for loop in loops] == sorted(firsts)
        assert all(loop[at] in graph[loop[at - 1]] for loop in loops for at in range(len(loop)))


@pytest.mark.parametrize(
    "raw", ["$(UNKNOWN)", "$(UNKNOWN:d)", "$(LOOP)", "$(K0)", "$(D0)", "$ENV(HOME)", "$INT(W)"]
)
def test_what_cannot_be_expanded_is_none(raw):
    table = {"LOOP": "$(OTHER)", "OTHER": "x$(LOOP)", "W": "word", "K60": "x", "D5000": "x"}
    table |= {f"K{index}": f"$(K{index + 1})" * 2 for index in range(60)}
    table |= {f"D{index}": f"$(D{index + 1})" for index in range(5000)}
    assert expand("$(k58) $(W)", table.get) == "xxxx word"
    assert expand(raw, table.get) is None
