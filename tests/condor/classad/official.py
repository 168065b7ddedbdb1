"""Answer cases with HTCondor's own bindings. Runs as a child process: importing them reads config."""

import json
import sys

import classad2
import htcondor2  # noqa: F401  (adds HTCondor's functions and the old-ClassAd rules)


def old_ad(attributes):
    lines = "\n".join(f"{name} = {text}" for name, text in attributes.items())
    return classad2.parseOne(lines, classad2.Parser.Old)


def described(value):
    if isinstance(value, classad2.Value):
        return value.name.upper()
    return repr(value) if isinstance(value, int | float | str) else "OTHER"


def answer(text, my, target):
    try:
        parsed = old_ad({"tested": text})
    except classad2.ClassAdException:
        return "REFUSED"
    if "tested" not in parsed:
        return "REFUSED"
    # Converting a list or an ad to Python evaluates its members out of scope.
    ad = old_ad({**my, "tested": text})
    probe = classad2.ExprTree("isList(tested) || isClassAd(tested) ? {} : tested")
    try:
        return described(probe.eval(ad, old_ad(target)))
    except UnicodeDecodeError:  # A string cut inside a character.
        return "OTHER"
    except (classad2.ClassAdException, RuntimeError):
        return "ERROR"


if __name__ == "__main__":
    json.dump([answer(*case) for case in json.load(sys.stdin)], sys.stdout)
