"""Seeded, synthetic expressions for comparing with HTCondor."""

import re

NUMBERS = ["0", "1", "2", "3", "7", "-1", "-5", "64", "90061", "9223372036854775807", "-9223372036854775808"]
NUMBERS += ["0.0", "2.5", "-0.5", "1e3", ".5", "1e308", "true", "FALSE"]
STRINGS = ['""', '"a"', '"A"', '"a, b,,c"', '"b a"', '"1,2, 3"', '"2.5x"', '"true"', '"u@h@i"', '"1 + n"']
STRINGS += ['"8.9.11"', '"8.10.02"', '"8.9.011"', '", "', '"i"', '"g"', r'"q\"r"', r'"<\1\0>"', '"\u00e9"']
PATTERNS = ['"^a"', '"(a|b)(, )?"', r'"\d+\.\d"', '"[^a-c]+$"', '"*a"', '"(a"', '"(a+)+"', '"b*"', '"(?i)A"']
NAMES = ["n", "S", "l", "ad", "loop", "missing", "theirs", "MY.n", "TARGET.n", "TARGET.back", "MY.theirs"]
NAMES += ["undefined", "error", "ad.x", "ad.y", "ad.n", "u", "u", "TARGET.v"]
OPERATORS = "|| || && && | ^ & == != =?= =!= is ISNT < <= > >= << >> >>> + - * / % ?:"
MY = {"N": "4", "s": '"a"', "L": "{1, 2.5, n}", "ad": "[x = 1; y = x + parent.n]", "loop": "loop + 1"}
TARGET = {"n": "9", "Theirs": "n * 2", "back": "TARGET.n + size(s)"}
# What the attributes u and v may turn out to be.
HIDDEN = [*NUMBERS, '"a"', '""', "error", "{1}", "[x = 1]", "relTime(5)"]

# n: number, s: string, p: pattern, l: list, c: comparison, x: anything. A capital may be left out.
SIGNATURES = {
    "x": "isUndefined isError isString isInteger isReal isList isClassAd isBoolean isRelTime int real bool "
    "string size eval noSuchFunction",
    "n": "floor ceil ceiling round interval",
    "nn": "pow quantize",
    "nl": "quantize",
    "l": "sum avg min max join",
    "xl": "member identicalMember",
    "clx": "anyCompare allCompare",
    "xxx": "ifThenElse ifThenElse",
    "sXX": "strcat join",
    "sl": "join",
    "s": "toUpper toLower splitUserName splitSlotName",
    "snN": "substr",
    "ss": "strcmp stricmp versioncmp versionLT versionLE versionGT versionGE versionEQ",
    "sss": "version_in_range",
    "sS": "split stringListSize stringListSum stringListAvg stringListMin stringListMax",
    "ssS": "stringListMember stringListIMember stringListSubsetMatch stringListISubsetMatch "
    "stringListsIntersect",
    "psS": "regexp stringList_regexpMember",
    "plS": "regexpMember",
    "pssS": "regexps replace replaceAll",
}
CALLS = [(name, signature) for signature, names in SIGNATURES.items() for name in names.split()]
DEBRIS = [*"()[]{}\"'\\;,.=?:!-+#$e0 ", "0x1", "G", "/* c */", "*/", "//", "=?", "1.", "09"]


def expression(rng, depth=3):
    def inner():
        return expression(rng, rng.randrange(depth))

    if depth == 0:
        return rng.choice(rng.choice([NUMBERS, NUMBERS, STRINGS, NAMES, NAMES]))
    shape = rng.randrange(20)
    if shape < 7:
        return f"{inner()} {rng.choice(OPERATORS.split())} {inner()}"
    if shape < 15:
        name, signature = rng.choice(CALLS)
        kinds = [kind.lower() for kind in signature if kind.islower() or rng.random() < 0.4]
        return f"{name}({', '.join(_argument(rng, kind, inner) for kind in kinds)})"
    forms = [
        "({})",
        "!{}",
        "-{}",
        "~{}",
        "+{}",
        "{} ? {} : {}",
        "{{{}, {}}}[{}]",
        "[x = {}; y = {}].y",
        "(isList({0}) ? 1 : ({0})).x",  # The bindings crash on selecting from a list.
    ]
    return rng.choice([*forms, '[x = {}]["X"]']).format(inner(), inner(), inner())


def _argument(rng, kind, inner):
    if kind == "x" or rng.random() < 0.15:
        return inner()
    if kind == "l":
        pool = rng.choice([NUMBERS, STRINGS, [*NUMBERS, *NAMES]])
        return "{" + ", ".join(rng.choices(pool, k=rng.randrange(4))) + "}"
    return rng.choice(
        {"n": NUMBERS, "s": STRINGS, "p": PATTERNS, "c": ['"<"', '"=="', '"isnt"', '"~"']}[kind]
    )


def mutated(rng, text):
    pieces = re.findall(r"\w+|.", text)
    for _ in range(rng.randint(1, 2)):
        place = rng.randrange(len(pieces) + 1)
        pieces[place : place + rng.randrange(2)] = [rng.choice(["", rng.choice(DEBRIS)])]
    return "".join(pieces)
