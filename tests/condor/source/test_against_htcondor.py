import pytest

from condorlint.condor.source.expansion import expand
from tests.condor.source.corpus import ACCEPTED, EMPTY_BLOCKS, REFUSED, generate
from tests.condor.source.oracle import Oracle, decode
from tests.rig.tools import CONDOR_VERSIONS

FILES_PER_VERSION = 100


@pytest.fixture(scope="module", params=CONDOR_VERSIONS)
def oracle(request, tmp_path_factory):
    return Oracle(request.param, tmp_path_factory.mktemp("config"))


@pytest.mark.parametrize("name", ACCEPTED)
def test_accepted_trap_has_the_real_raw_values(oracle, name):
    ours, real = oracle.both(ACCEPTED[name])
    assert real is not None
    assert ours == real


@pytest.mark.parametrize("name", REFUSED)
def test_refused_trap_names_its_cause_and_line(oracle, name):
    data, kind, line = REFUSED[name]
    assert oracle.real_values(data) is None
    first = oracle.reading(data).failures[0]
    assert (first.error.kind, first.error.line, first.certain) == (kind, line, True)


@pytest.mark.parametrize("name", EMPTY_BLOCKS)
def test_empty_block_is_refused_only_where_it_crashes(oracle, name):
    ours, real = oracle.both(EMPTY_BLOCKS[name])
    assert ours == real == (None if oracle.version < (24, 0, 0) else {"ZZ_A": ""})


def test_generated_files_agree(oracle):
    first = oracle.version[0] * 1000
    accepted = 0
    for seed in range(first, first + FILES_PER_VERSION):
        ours, real = oracle.both(generate(seed))
        assert ours == real, f"seed {seed}: {generate(seed)!r}"
        accepted += real is not None
    assert FILES_PER_VERSION / 2 < accepted < FILES_PER_VERSION


def test_expansion_agrees(oracle):
    values = [
        "x$(ZZ_NONE)y $(ZZ_NONE:d) $$(Memory) $(DOLLAR)(ZZ_N)",
        "$(ZZ_$(ZZ_WHICH)) $(ZZ_NONE:$(ZZ_N)) $(ZZ_N:$(ZZ_LIST))",
        "$(ZZ_NONE:$(ZZ_NONE:$(ZZ_N))) $(ZZ_N:$(ZZ_NONE:$(ZZ_N)))",
        "$(ZZ_NONE:a-b) $(ZZ N) ${ZZ_N} $int(ZZ_N) $(1) $(ZZ_N",
        "$INT(ZZ_N) $INT(7) $CHOICE(ZZ_N,ZZ_LIST) $CHOICE(0, p, q)",
        "$SUBSTR(ZZ_LIST,ZZ_N) $SUBSTR(ZZ_LIST,-4,2) $SUBSTR(ZZ_LIST,1,-1) $SUBSTR(ZZ_NONE,1).",
    ]
    lines = ["ZZ_N = 2", "ZZ_WHICH = N", "ZZ_LIST = a, b, c"]
    lines += [f"ZZ_{index} = {value}" for index, value in enumerate(values)]
    data = "\n".join([*lines, ""]).encode()
    real = decode(oracle.run(data, *(f"ZZ_{index}" for index in range(len(values)))).stdout)
    lookup = oracle.reading(data).lookup
    assert [expand(value, lookup) for value in values] == real.splitlines()
