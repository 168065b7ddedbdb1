"""Fuzz the ClassAd parser and evaluator. Needs atheris; pytest does not run it.

python tests/fuzz/fuzz_classad.py -max_total_time=180 -timeout=20
"""

import contextlib
import sys
import tempfile
import warnings
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["condorlint"]):
    from condorlint.condor import classad

SEEDS = [
    'MY.a =?= "x" || (TARGET.b > 4G ? {1, 2.5e3}[0] : [c = a; d = parent.b].d) ?: -1 >>> 2 // c',
    *(
        f"{name}({arguments})"
        for name in classad.FUNCTION_NAMES
        for arguments in ('"1,2"', "u, {1, 2.5}", r'"(a|[b-c]+)\d*", "ab1", "\1"', '"<", {3, "a"}, 2')
    ),
]


def check(data):
    text = data.decode("utf-8", "surrogateescape")
    version = (10, 0, 0) if len(data) % 2 else None
    classad.read_boolean(text, version)
    classad.read_number(text, version)
    classad.read_number(text, version, real=True)
    try:
        expr = classad.parse(text, version)
    except classad.ExpressionError as error:
        assert 0 <= error.offset <= len(text)
        return
    except classad.ExpressionLimitError:
        return
    assert all(0 <= node.start < node.end <= len(text) for node in classad.walk(expr))
    assert all(0 <= reference.offset < len(text) for reference in classad.attributes(expr))
    if (form := classad.canonical(text, version)) is not None:
        assert classad.canonical(form, version) == form
    with contextlib.suppress(classad.ExpressionLimitError):
        classad.evaluate(expr, {"a": expr, "u": classad.UNKNOWN}, {"b": "a + 1"}, version)


if __name__ == "__main__":
    warnings.simplefilter("error")
    with tempfile.TemporaryDirectory() as corpus:
        for number, seed in enumerate(SEEDS):
            Path(corpus, str(number)).write_text(seed, encoding="utf-8")
        atheris.Setup([*sys.argv, corpus], check)
        atheris.Fuzz()
