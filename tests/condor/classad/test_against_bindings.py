"""Parse verdicts and values agree with the official `htcondor` package. CLASSAD_SAMPLES sets the sample size.

Known differences between that package and the daemons, and how each is kept out of the comparison:
- It ignores text after a whole expression (`True;`). The daemons do so only after `a ? b : c`, so both
  sides get the text inside one. test_against_config_val.py covers the end of a bare expression.
- Its default parser takes `0x10` and reads backslashes as escapes, so its old-ClassAd parser is used.
- It speaks only the newest language: no unit suffixes, and a tightly binding `?:`.

Known differences between the daemons and condorlint, which the generator avoids:
- `absTime("junk")` and `relTime("junk")` do not parse there, and are UNKNOWN here.
- An unclosed `/*` just after a closing bracket counts there as another such bracket; here it is an error.
- Recent releases refuse some nesting and chain lengths that are within the limits here.
- The items of a list in another ad are evaluated there in the scope of the function that reads them.
- Function values follow the newest release; in older ones a reference cycle is an error, not undefined.
"""

import ast
import importlib.util
import json
import os
import random
import subprocess
import sys
from collections import Counter
from pathlib import Path

from condorlint.condor.classad import (
    UNKNOWN,
    ExpressionError,
    Outcome,
    Special,
    canonical,
    evaluate,
    outcomes,
)
from tests.condor.classad.generated import HIDDEN, MY, TARGET, expression, mutated
from tests.rig.components import uses
from tests.rig.tools import unavailable

SAMPLES = int(os.environ.get("CLASSAD_SAMPLES", "2500"))


@uses("bindings")
def official(cases):
    if importlib.util.find_spec("classad2") is None:
        unavailable("the htcondor package is not installed")
    child = subprocess.run(
        [sys.executable, str(Path(__file__).with_name("official.py"))],
        input=json.dumps(cases),
        env={**os.environ, "CONDOR_CONFIG": os.devnull},
        capture_output=True,
        encoding="utf-8",
        timeout=600,
    )
    assert child.returncode == 0, child.stderr
    return json.loads(child.stdout)


def ours(text, my, target):
    try:
        value = evaluate(text, my, target)
    except ExpressionError:
        return "REFUSED"
    return repr(value) if isinstance(value, int | float | str | Special) else "OTHER"


def outcome(answer):
    if answer in Outcome.__members__:
        return Outcome[answer]
    value = 1 if answer.lstrip("-") in ("inf", "nan") else ast.literal_eval(answer)
    return Outcome.OTHER if isinstance(value, str) else Outcome.TRUE if value else Outcome.FALSE


def cases(seed, change=lambda rng, text: text):
    rng = random.Random(seed)
    return [
        (
            f"false ? 0 : ({change(rng, expression(rng, rng.randint(1, 4)))})",
            {**MY, "u": rng.choice(HIDDEN)},
            {**TARGET, "v": rng.choice(HIDDEN)},
        )
        for _ in range(SAMPLES)
    ]


def compare(asked, answers):
    """Fail on any disagreement, and count how many answers were exact, unknown or refusals."""
    wrong, counts = [], Counter()
    for case, theirs in zip(asked, answers, strict=True):
        mine = ours(*case)
        counts[mine if mine in ("UNKNOWN", "REFUSED") else "exact"] += 1
        covered = mine == "UNKNOWN" and theirs != "REFUSED" and outcome(theirs) in outcomes(*case)
        if mine != theirs and not covered:
            wrong.append(f"{case[0]}: {mine}, but HTCondor gives {theirs}")
    print(dict(counts))
    assert not wrong, f"{len(wrong)} differ:\n" + "\n".join(sorted(wrong, key=len)[:25])
    return counts


def test_well_formed_expressions_have_the_same_value():
    asked = cases(1)
    assert compare(asked, official(asked))["exact"] > 0.9 * SAMPLES


def test_damaged_expressions_get_the_same_verdict():
    asked = cases(2, mutated)
    assert 0.3 * SAMPLES < compare(asked, official(asked))["REFUSED"] < 0.9 * SAMPLES


def test_what_is_claimed_despite_unknowns_holds_for_their_real_values():
    asked = cases(3, lambda rng, text: text.replace("missing", "u").replace("2.5", "TARGET.v", 1))
    blind = [(text, {**my, "u": UNKNOWN}, {**target, "v": UNKNOWN}) for text, my, target in asked]
    assert compare(blind, official(asked))["UNKNOWN"] > 0.05 * SAMPLES


def test_the_canonical_form_means_the_same_to_htcondor():
    pairs = [(case, (form, *case[1:])) for case in cases(4) if (form := canonical(case[0]))]
    # A list or ad turned into a string shows its spelling.
    pairs = [pair for pair in pairs if ours(*pair[0]) != "UNKNOWN"]
    assert len(pairs) > 0.8 * SAMPLES
    assert official([before for before, _ in pairs]) == official([after for _, after in pairs])
