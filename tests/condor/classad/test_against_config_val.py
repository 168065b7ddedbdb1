"""read_boolean agrees with the strict boolean reader of each real release.

One known difference is left out: these releases can read `a ? <broken> : c` as `a ?: c`. Here it is an error.
"""

import os
import random
import re
import subprocess

import pytest

from condorlint.condor.classad import ExpressionError, parse, read_boolean
from tests.condor.classad.generated import mutated
from tests.rig.tools import CONDOR_VERSIONS, condor_bin

VALUES = [
    *("0 ? : !x", "0 ? : 1 + 1", "int(1,)", "(TARGET..x ?: 1)"),
    *("True", "fALSE", "2", "1", "0", "0.0", "1 < 2", "yes", "no", "on", "T", "F", "undefined", '"true"'),
    *(
        "True # comment",
        "True;",
        "True // comment",
        "True /* c */",
        "0x10",
        "010",
        "-010",
        "1.",
        "1e3",
        "1,000",
    ),
    *("4G", "4g > 4000000000", "2GB", "1.5K == 1536", "0 ?: 1 + 1", "0 ?: !x", "x ? : 1", "1 ? 0 : 1 # c"),
    *("1 ? 1 : 0)", "(1 ? 1 : 0) x", "x ?: 1 # c", r'size("a\.b") == 4', r'"a" != "C:\"', r'("a" != "C:\")'),
    *('"a" "b" == "ab"', 'stringListMember("a"; "a,b")', 'stringListSubsetMatch("a", "a,b")', "{1,}[0]"),
    *("[a = 1;; b = a].b", "[;].a ?: 1", "'x y' is undefined", "min({1, 2}) == 1", "TARGET.x =?= undefined"),
]


def has_broken_middle(text):
    try:
        parse(text)
    except ExpressionError as error:
        return any(middle.start() < error.offset < middle.end() for middle in re.finditer(r"\?[^:]+:", text))
    return False


def real_booleans(release, config, count):
    """The tool stops at the first value that is fatal, so it is started again for the rest."""
    answers = []
    while len(answers) < count:
        done = subprocess.run(
            [
                condor_bin(release) / "condor_config_val",
                "-verbose:bool",
                *(f"K{n}" for n in range(len(answers), count)),
            ],
            env={**os.environ, "CONDOR_CONFIG": str(config)},
            capture_output=True,
            encoding="utf-8",
            timeout=120,
        )
        answers += [word == "true" for word in re.findall(r"# eval: (true|false)", done.stdout)]
        if len(answers) < count:
            assert f"K{len(answers)} in the condor configuration  is not a valid boolean" in done.stderr
            answers.append(None)
    return answers


@pytest.mark.parametrize("release", CONDOR_VERSIONS)
def test_booleans_are_read_as_the_release_reads_them(release, tmp_path):
    rng = random.Random(5)
    damaged = [mutated(rng, rng.choice(VALUES)).strip() for _ in range(100)]
    damaged = [text for text in damaged if not has_broken_middle(text)]
    values = VALUES + [text for text in damaged if text and "$" not in text and not text.endswith("\\")]
    config = tmp_path / "condor_config"
    config.write_text("".join(f"K{n} = {text}\n" for n, text in enumerate(values)), encoding="utf-8")
    version = tuple(map(int, release.split(".")))
    theirs = dict(zip(values, real_booleans(release, config, len(values)), strict=True))
    assert {text: read_boolean(text, version) for text in values} == theirs
