import random

import pytest

from condorlint.model.errors import InputError
from condorlint.model.hostnames import HostIndex, expand_range, fold, natural_key


@pytest.mark.parametrize(
    ("pattern", "names"),
    [
        ("cm", "cm"),
        ("[2001:db8::1]", "2001:db8::1"),
        ("ep[008:011].x", "ep008.x ep009.x ep010.x ep011.x"),
        ("ep[9:11]", "ep9 ep10 ep11"),
        ("ep[0:10:5]", "ep0 ep5 ep10"),
        ("r[a:b]-[1:2]", "ra-1 ra-2 rb-1 rb-2"),
        ("ep[007-008,012]", "ep007 ep008 ep012"),
    ],
)
def test_expand_range(pattern, names):
    assert expand_range(pattern) == names.split()


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [
        ("ep[1:5", "unmatched"),
        ("ep[5:1]", "backwards"),
        ("ep[01:200]", "same width"),
        ("ep[1:f]", "mixes"),
        ("ep[1:5:0]", "step"),
        ("ep[1..5]", "not a range"),
        ("ep[1:999999999999999999]", "limit"),
        ("[1:999][1:999][1:999]", "limit"),
    ],
)
def test_a_bad_range_is_refused(pattern, cause):
    with pytest.raises(InputError, match=cause):
        expand_range(pattern)


@pytest.mark.parametrize(
    ("names", "folded"),
    [
        ("", ""),
        ("ep012.x ep007.x cm.x ep009.x ep008.x ep008.x", "cm.x, ep[007-009,012].x"),
        ("ep10 ep9 ep11", "ep[9-11]"),
        ("ep1.dc2 ep2.dc2 ep3.dc2 ep1.dc3", "ep[1-3].dc2, ep1.dc3"),
        ("::1 ::2", "::1, ::2"),
    ],
)
def test_fold(names, folded):
    assert fold(names.split()) == folded


def test_a_folded_list_selects_exactly_its_names():
    numbers = [str(n).zfill(width) for n in (0, 1, 2, 8, 9, 10, 11, 99, 100, 101) for width in (1, 2, 3)]
    shapes = ("ep{}", "ep{}.x", "r1-n{}", "r{}-n1", "10.0.0.{}", "fe80::{}")
    universe = sorted({shape.format(number) for shape in shapes for number in numbers})
    generator = random.Random(1)
    for _ in range(100):
        chosen = generator.sample(universe, generator.randint(1, len(universe)))
        folded = fold(chosen)
        assert folded == fold(sorted(chosen))
        assert set(HostIndex(dict.fromkeys(universe, ())).select(folded)) == set(chosen)


def test_natural_order():
    assert sorted(["ep10", "EP3", "ep2", "9", "cm"], key=natural_key) == ["9", "cm", "ep2", "EP3", "ep10"]


HOSTS = {"cm.x": (), "ep01.x": ("workers",), "ep02.x": ("workers", "gpu"), "win1.x": ("Windows", "gpu")}


@pytest.mark.parametrize(
    ("pattern", "selected"),
    [
        ("all", "cm.x ep01.x ep02.x win1.x"),
        ("CM.X, windows", "cm.x win1.x"),
        ("ep*", "ep01.x ep02.x"),
        ("a*", ""),
        ("cm", "cm.x"),
        ("ep[01:02],!EP02", "ep01.x"),
        ("*1", ""),
        ("gpu,&*1.x", "win1.x"),
        ("ep0?.x,!gpu", "ep01.x"),
        ("!workers", "cm.x win1.x"),
        ("&gpu,workers", "ep02.x"),
        ("workers:windows:&gpu:!win*", "ep02.x"),
        ("ep[02:09].x:cm.x", "cm.x ep02.x"),
        ("ep[01,03-05].*", "ep01.x"),
    ],
)
def test_matches(pattern, selected):
    assert list(HostIndex(HOSTS).select(pattern)) == selected.split()


@pytest.mark.parametrize("pattern", ["", " , ", "a,!", "! a", "ep[1:", "~ep.*"])
def test_a_malformed_pattern_is_refused(pattern):
    with pytest.raises(InputError):
        HostIndex(HOSTS).select(pattern)


def test_a_short_name_selects_a_host_only_where_it_can_mean_nothing_else():
    index = HostIndex({"ep1.a": (), "ep1.b": (), "ap.a": (), "login.a": ("ap",), "10.0.0.1": ()})
    assert [index.select(name) for name in ("ep1", "ap", "10")] == [(), ("login.a",), ()]
