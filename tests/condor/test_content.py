"""Synthetic texts, as repositories and config folders hold them."""

import pytest

from condorlint.condor.source.content import Content, content_of

KNOBS = "UID_DOMAIN = example.org\nCONDOR_HOST = cm\nNUM_CPUS = 4\nDAEMON_LIST = MASTER\n"
TEXTS = {
    Content.CONFIGURATION: [
        KNOBS,
        "use ROLE : Execute\n",
        "use ROLE Execute\n",
        "START True\n",
        "UID_DOMAIN : example.org\n",
        "Site settings\n" + KNOBS,
        KNOBS + "queue\n",
        f"```\n{KNOBS}```\n",
        "if defined A\nNUM_CPUS = 1\nfi\n",
        "ALLOW_WRITE = a,\n b,\n c,\n d,\n e\n",
        "JOB_TRANSFORM_A @=end\nSET A 1\nSET B 2\nSET C 3\n",
        "\ufeffNUM_CPUS = 4\r\n",
        *(KNOBS.encode(name).decode("utf-8", "surrogateescape") for name in ("utf-16", "utf-16-be")),
    ],
    Content.MACROS: ["", "# Nothing yet\n", "SITE = a\n", "[mysqld]\nlog = /var/log/a\n", "MY KNOB = 1\n"],
    Content.BINARY: [bytes(range(256)).decode("utf-8", "surrogateescape")],
    Content.KEY: ["-----BEGIN CERTIFICATE-----\nAAAA\n", "ssh-ed25519 AAAA me\n"],
    Content.SCRIPT: [
        "#!/bin/sh\nA=1\n",
        f"#!/bin/sh\ncat <<EOF\n{KNOBS}EOF\n",
        f"cat > /etc/condor/config.d/a <<'EOF'\n{KNOBS}EOF\n",
        "@echo off\necho CREDD_HOST = cm\n",
    ],
    Content.DOCKERFILE: [
        "# An image\nFROM htcondor/base\nENV CONDOR_HOST=cm\n",
        "ARG BASE=el9\nFROM $BASE\nRUN make\n",
    ],
    Content.SUBMIT_FILE: ["executable = a\nlog = a.log\n+Site = 1\nqueue 3\n"],
    Content.CLASSAD: ['MyType = "Machine"\nTargetType = "Job"\nStart = true\nCpus = 4\n'],
    Content.OTHER: [
        f"# A pool\n\nPut this on each host:\n\n```\n{KNOBS}```\n",
        'SSL "/DC=org/CN=cm" condor\n* alice group_a\n',
        "services:\n  cm:\n    environment:\n      CONDOR_HOST: cm\n",
        "server {\n  listen 80;\n  include /etc/a;\n}\n",
        "JOB A a.sub\nJOB B b.sub\nPARENT A CHILD B\n",
        "correct horse\n",
    ],
}


@pytest.mark.parametrize(("content", "text"), [(kind, text) for kind in TEXTS for text in TEXTS[kind]])
def test_what_a_text_is(content, text):
    assert content_of(text) is content
