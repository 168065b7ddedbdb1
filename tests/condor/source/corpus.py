"""Synthetic config files: traps written for each quirk, and a seeded generator.

None runs a program. Some hang or abort HTCondor when expanded (see UNEXPANDABLE), so set a time limit.
"""

import random

# Files that the traps and generated files include, to be written beside them.
INCLUDED = {
    "inner.conf": b"ZZ_A = $(ZZ_A) inner\nZZ_INNER = 1\n",
    "broken.conf": b"ZZ_A = 1\nnot a setting\n",
    "itself.conf": b"include : itself.conf\n",
}

ACCEPTED = {
    "empty": b"",
    "trailing-comment": b"ZZ_A = a=b # note\n",
    "commented-out-continuation": b"ZZ_A = a, \\\n# c, \\\n  d\n",
    "comment-ends-continuation": b"ZZ_A = a, b, \\\n# last one\nZZ_B = 2\n",
    "comment-leaves-one-byte": b"ZZ_A = a \\\n# caf\xc3\xa9\n",
    "swallowed-assignment": b"ZZ_A = a \\  \nZZ_B = b\n",
    "continued-blank": b"ZZ_A = a \\\n\nZZ_B = b\n",
    "two-backslashes": b"ZZ_A = a\\\\\n\nZZ_B = b\n",
    "comment-with-backslash": b"# comment \\\nZZ_A = 1\n",
    "continued-name": b"\\\nZZ_\\\n  A \\\n= 1\n",
    "backslash-at-end": b"ZZ_A = 1 \\\n",
    "backslash-without-newline": b"ZZ_A = 1 \\",
    "no-final-newline": b"ZZ_A = 1\nZZ_B = 2  ",
    "old-comments": b"#opt:oldcomment\n# c \\\nZZ_A = 1\nZZ_B = a \\\n# kept\n",
    "new-comments": b"#opt:oldcomment\n#opt:newcomment\n# c \\\nZZ_A = 1\n",
    "plus-equals": b"ZZ_A = 1\nZZ_A += 2\nZZ_B = 1\nZZ_B +,= 2\n",
    "junk": b"ZZ_A B = 1\nuse ROLE = Execute\n",
    "colon": b"ZZ_A : 1\n",
    "section": b"[section]\nZZ_A = 1\n",
    "empty-value": b"ZZ_A =\nUPDATE_INTERVAL =\n",
    "case": b"zz_Case = 1\nZZ_CASE = 2\n",
    "self": b"ZZ_A = a\nZZ_A = $(zz_a) b\nZZ_B = $(ZZ_B) b\nZZ_C = $(ZZ_C:d) $$(ZZ_C)\n",
    "self-default": b"START = ($(START)) && foo\n",
    "self-nested": b"ZZ_A = a\nZZ_A = $(ZZ_$(ZZ_A)) $(ZZ_B:$(ZZ_C)) $$([ $(ZZ_A) ])\n",
    "self-prefixed": b"ZZ_A = a\nSTARTD.ZZ_A = $(ZZ_A) s\nZZ_A = $(ZZ_A) z\n",
    "macros": b"ZZ_A = x$(NOPE)y $(NOPE:d) $$(Memory) $(DOLLAR) ${X} $(B\n",
    "computed-name": b"ZZ_A = B\nZZ_$(ZZ_A) = 1\n",
    "crlf": b"ZZ_A = 1\r\nZZ_B = a \\\r\n b\r\nZZ_C @=e\r\nx\r\ny\r\n@e\r\n",
    "bytes": b"ZZ_A = caf\xe9 a\x0cb c\rd \xc2\x85 \xe2\x80\xa8 e\xc2\xa0\n",
    "nul": b"ZZ_A = a\0lost\nZZ_B = 2\n\0ZZ_C = 3\n",
    "huge": b"ZZ_A = " + b"x" * 1_000_000 + b"\n",
    "block": b"ZZ_B = bee\nZZ_A @=x\n  one $(ZZ_B)\n\n  # gone\n  ZZ_F = b\n  @end\n  a \\\n  b\n @x\n",
    "block-spill": b"ZZ_A @=x\na\n$(NOPE) # at: /fake, line 1\n@x\nZZ_B = pre $(ZZ_A) post\nZZ_C = @=end\n",
    "block-self": b"ZZ_A = a\nZZ_A @=\n$(ZZ_A)\nb\n@\n",
    "block-ends-in-newline": b"ZZ_A @=x\na\n$(ZZ_A)\n@x\n",
    "prefixed-boolean": b"SCHEDD.USE_SHARED_PORT = True\n",
    "branches": b"if false\nZZ_A = 1\nelif defined ZZ_A\nZZ_A = 2\nelse\nZZ_A = 3\nendif\n",
    "else-if": b"if false\nelse if false\nZZ_A = 1\nendif # done\n",
    "colon-if": b":if true\n:ZZ_A = 1\n:endif\n",
    "version": b"if version >= 23.0.3\nZZ_A = new\nelse\nZZ_A = old\nendif\n",
    "skipped-faults": b"if false\nword\nA-B = 1\nerror : no\nif a == b\nendif\nZZ_A @=x\nendif\nZZ_B = 1\n",
    "deepest-if": b"if true\n" * 63 + b"ZZ_A = 1\n" + b"endif\n" * 63,
    "warning": b"warning : careful\nZZ_A = 1\n",
    "use": b"use ROLE : Execute, Submit\n@USE role:CentralManager\n",
    "use-trailing-comma": b"use ROLE : Execute,\n",
    "use-arguments": b"use FEATURE : PartitionableSlot(2, cpus=1, memory=50%)\n",
    "use-inherited-arguments": b"use FEATURE : PartitionableSlot(3, 2), PartitionableSlot\n",
    "use-nested": b"use POLICY : Hold_If_Memory_Exceeded\n",
    "include": b"ZZ_A = a\ninclude : inner.conf\ninclude ifexist : absent.conf\n",
    "include-cached": b"include command into inner.conf : no-such-program\n",
    "loop": b"ZZ_A = $(ZZ_B)\nZZ_B = $(ZZ_A)\n",
    "bad-int": b"ZZ_A = abc\nZZ_B = $INT(ZZ_A)\n",
    "bad-random": b"ZZ_A = $RANDOM_INTEGER(9,1)\n",
}
UNEXPANDABLE = frozenset({"loop", "bad-int", "bad-random"})

# The file, and the kind and line of its first fault.
REFUSED = {
    "no-operator": (b"ZZ_A = 1\nnonsense\n", "missing-operator", 2),
    "section-with-space": (b"[my section]\n", "missing-operator", 1),
    "lone-at": (b"ZZ_A @ = 1\n", "missing-operator", 1),
    "dash-name": (b"A-B = 1\n", "illegal-name", 1),
    "plus-name": (b"+A = 1\n", "illegal-name", 1),
    "tight-plus-equals": (b"ZZ_A+=1\n", "illegal-name", 1),
    "no-break-space": (b"ZZ_A\xc2\xa0= 1\n", "illegal-name", 1),
    "computed-bad-name": (b"ZZ_A = a b\n$(ZZ_A) = 1\n", "illegal-name", 2),
    "indented-last-line": (b"ZZ_A = 1\n  ZZ_B = 2", "illegal-name", 2),
    "bom": (b"\xef\xbb\xbfZZ_A = 1\n", "bom", 1),
    "bom-comment": (b"\xef\xbb\xbf# note\nZZ_A = 1\n", "bom", 1),
    "utf-16": ("\ufeffZZ_A = 1\r\n".encode("utf-16-le"), "utf-16", 1),
    "utf-16-big-endian": ("\ufeffZZ_A = 1\r\n".encode("utf-16-be"), "utf-16", 1),
    "utf-16-unmarked": ("ZZ_A = 1\r\n".encode("utf-16-le"), "utf-16", 1),
    "strict-colon": (b"#opt:strict\nZZ_A : 1\n", "obsolete-colon", 2),
    "open-block": (b"ZZ_A @=end\nsome text\n@END\n", "unclosed-block", 1),
    "open-if": (b"ZZ_A = 1\nif true\n", "unclosed-if", 2),
    "stray-endif": (b"endif\n", "unmatched-branch", 1),
    "two-elses": (b"if true\nelse\nelse\nendif\n", "unmatched-branch", 3),
    "complex-if": (b"if $(ZZ_A) == foo\nendif\n", "bad-condition", 1),
    "word-if": (b"ZZ_A = maybe\nif $(ZZ_A)\nendif\n", "bad-condition", 2),
    "tight-version": (b"if version>=9.0\nendif\n", "bad-condition", 1),
    "too-deep-if": (b"if true\n" * 64 + b"endif\n" * 64, "too-deep", 64),
    "skipped-block": (b"if false\nZZ_A @=x\nif [ -e f ]; then\nfi\n@x\nendif\n", "skipped-block", 2),
    "unknown-template": (b"use ROLE : Nope\n", "unknown-template", 1),
    "comment-after-use": (b"use ROLE : Execute # a worker\n", "comment-after-use", 1),
    "no-category": (b"use : Execute\n", "bad-use", 1),
    "error": (b"error 7 : stop\n", "error-directive", 1),
    "include-keyword": (b"include IFEXIST : inner.conf\n", "bad-include", 1),
    "include-into-drive": (b"include command into C:\\x\\cache.conf : gen.bat\n", "bad-include", 1),
    "include-into-quoted-drive": (b'include command into "c:/x/cache" : C:\\gen.bat\n', "bad-include", 1),
    "missing-include": (b"include : absent.conf\n", "missing-include", 1),
    "broken-include": (b"include : broken.conf\n", "missing-operator", 2),
    "include-loop": (b"include : itself.conf\n", "too-deep", 1),
}

# These crash 10.1.0 and 23.0.3.
EMPTY_BLOCKS = {"empty-block": b"ZZ_A @=x\n@x\n", "comment-block": b"ZZ_A @=x\n# only\n@x\n"}

# HTCondor loads these, and sets nothing.
IGNORED = {
    "utf-16-unmarked-comment": "# site\r\nZZ_A = 1\r\n".encode("utf-16-le"),
    "utf-16-unmarked-big-endian": "ZZ_A = 1\r\n".encode("utf-16-be"),
}

TRAPS = ACCEPTED | IGNORED | {name: trap[0] for name, trap in REFUSED.items()} | EMPTY_BLOCKS

_NAMES = ("ZZ_A", "ZZ_B", "ZZ_C", "ZZ_D", "ZZ_E")
_WORDS = (
    *("1", "0", "true", "No", "a,b", "x = y", "# note", '"q"', "(", ")", ":", "@", "@=e", "$", "\t"),
    *(
        "C:\\dir",
        "caf\udce9",
        "\u00a0",
        "\u2028",
        "\x0c",
        "a\rb",
        "$(DOLLAR)",
        "${ZZ_A}",
        "$$(ZZ_A)",
        "$(ZZ_A",
    ),
)
_REFERENCES = ("$({})", "$({})", "$({}:d)", "$({}:a b)", "$({}:a-b)", "$({}:f(x))", "$( {})", "$$([$({})])")
_CONDITIONS = (
    *("true", "FALSE", "yes", "f", "0", "1.5", "-0.0", "1e3", "!true", "! 0", "defined", "defined 7"),
    *("defined ZZ_A", "! defined zz_b", "defined START", "defined use ROLE:Submit", "defined use ROLE:Nope"),
    *("version >= 23.0", "version < 24.0.10", "version == 10.1", "version != 25.7.2", "version > v9.0"),
    *("$(ZZ_UNSET)", "! $(ZZ_UNSET)", "$(ZZ_UNSET:true)", "$(IsStartd)", "defined $(ZZ_UNSET)", "$(ZZ_A)"),
)
_BAD_CONDITIONS = ("", "maybe", "1 == 1", "true && true", "version >= 9", "defined a b", "true # c", "-true")
_OTHER_LINES = (
    *("", "  ", "# comment", "  # comment \\", "[section]", "warning : w", "\\", "#opt:oldcomment"),
    *("use ROLE : Execute", "use role:Submit CentralManager", "use FEATURE : PartitionableSlot(1, 50%)"),
    *("include : inner.conf", "@include ifexist:absent.conf", "ZZ_D = a\0b"),
)
_FAULTS = (
    "word",
    "two words",
    "A-B = 1",
    "= 1",
    "endif",
    "else",
    "if true",
    "ZZ_A @=z",
    "error : e",
    ":ZZ_A = 1",
)


def generate(seed):
    """A config file as bytes, valid more often than not. No macro refers to a later name."""
    rng = random.Random(seed)
    ending = rng.choice(("\n", "\n", "\r\n"))
    lines = [rng.choice(("", "", "", "  ", "\t")) + line for line in _lines(rng, rng.randint(1, 10), 0)]
    text = ending.join(lines) + (ending if rng.random() < 0.9 else "")
    return text.encode("utf-8", "surrogateescape")


def _value(rng, names):
    parts = [
        rng.choice(_REFERENCES).format(rng.choice(names)) if rng.random() < 0.4 else rng.choice(_WORDS)
        for _ in range(rng.randint(0, 3))
    ]
    return rng.choice((" ", " ", "")).join(parts)


def _lines(rng, count, depth):
    for _ in range(count):
        index = rng.randrange(len(_NAMES))
        name = rng.choice((_NAMES[index], _NAMES[index], _NAMES[index].lower(), "STARTD." + _NAMES[index]))
        names = _NAMES[: index + 1] if "." not in name else ("ZZ_UNSET",)
        roll = rng.random()
        if roll < 0.45:
            yield (
                name
                + rng.choice((" = ", " = ", "=", "\t=  ", " : ", " += ", " junk = "))
                + _value(rng, names)
            )
        elif roll < 0.6:
            yield f"{name} = {_value(rng, names)} \\" + rng.choice(("", " "))
            for _ in range(rng.randint(0, 2)):
                yield rng.choice(("# out \\", "more \\", "\\", "x\\\\"))
            yield rng.choice(("", "# last", "#", "ZZ_E = 1", _value(rng, names)))
        elif roll < 0.68:
            tag = rng.choice(("end", "x", "", "a b"))
            yield f"{name} @={tag}"
            for _ in range(rng.randint(0, 4)):
                yield rng.choice(("", "# c", "@other", "a \\\nb", "ZZ_E = 1", _value(rng, names)))
            yield f"@{tag}"
        elif roll < 0.83 and depth < 3:
            for keyword in ["if", *["elif"] * rng.choice((0, 0, 1, 2)), *["else"] * rng.randint(0, 1)]:
                condition = rng.choice(_CONDITIONS if rng.random() < 0.96 else _BAD_CONDITIONS)
                yield "else" if keyword == "else" else f"{rng.choice((keyword, keyword.upper()))} {condition}"
                yield from _lines(rng, rng.randint(0, 3), depth + 1)
            yield "endif"
        else:
            yield rng.choice(_OTHER_LINES if roll < 0.985 else _FAULTS)
