"""The interpreter, held against condor_transform_ads."""

import pytest

from condorlint.condor.job_ad import JobAd
from condorlint.condor.transforms import parse_transform
from condorlint.condor.transforms.interpreter import Interpreter
from tests.condor.jobs.oracle import SubmitHost
from tests.rig.tools import CONDOR_VERSIONS

JOB = {
    "Owner": '"alice"',
    "RequestMemory": "2048",
    "RequestDisk": "DiskUsage * 2",
    "DiskUsage": "50",
    "Requirements": "TARGET.Memory >= RequestMemory || TARGET.Big",
    "Site_A": "1",
    "Site_B": '"b"',
}
MACROS = 'LIMIT = 4096\nNESTED = $(LIMIT) + $(MY.DiskUsage)\nQUOTED = "q"\n'
TRANSFORMS = [
    "SET A 1\nset B = 2\nSET E , 5\nSET F \"x y\"\nSET 'G' 7",
    "DEFAULT RequestMemory 1\nDEFAULT MaxRuntime 60 * 60",
    'EVALSET A RequestMemory * 2\nEVALSET B strcat(Owner, "@x")\nEVALSET C Missing\nEVALSET D 1.5 * 3',
    'EVALSET A split("a b")\nEVALSET B 1 / 0\nEVALSET C TARGET.Owner\nEVALSET D regexp("^\\\\w+$", Owner)',
    'EVALMACRO m RequestMemory / 2\nEVALMACRO o = Owner\nSET A $(m)\nSET B "$(o)"',
    "SET Requirements $(MY.Requirements) && TARGET.Fast",
    'SET A "$(MY.Owner)"\nSET B $(MY.Owner)\nSET C $(MY.Missing:7)\nSET D $(MY.RequestDisk)',
    "SET A $(LIMIT)\nSET B $(NESTED)\nSET C $(NOTHING)\nSET D $(NOTHING) + 1\nSET E $(NOTHING:$(LIMIT))",
    "x = 1\ny = $(x)\nx = $(x) + 2\nSET A $(y)\nLIMIT = 5\nSET B $(LIMIT)",
    "k = MIT\nSET A $(LI$(k))\n+Own = 3\nSET B $(MY.Own)",
    'SET A "$F(MY.Owner)"\nSET B $Fq(MY.Owner)\nSET C "$F(Owner)"\nSET D "$F(QUOTED)"',
    'x = 3 * 4.2\nSET A $INT(x)\nSET B $REAL(x)\nSET C "$STRING(QUOTED)"\ne = Owner\nSET D "$EVAL(e)"',
    'SET A "$SUBSTR(MY.Owner,1,2)"\nSET B $CHOICE(1,10,20)\nSET C "$(DOLLAR)(x)"\nSET D "$$(Name)"',
    "SET A $INT(MY.RequestDisk)",
    "COPY Owner Who\nCOPY Missing Gone\nRENAME Site_A = Moved\nDELETE Site_B\nCOPY Owner not-a-name",
    "COPY /^site_(.*)/ Old_\\1\nRENAME /^Request(Disk)$/ \\1Wanted\nDELETE /usage/",
    "DELETE /(/\nSET A 1",
    "DELETE /unclosed",
    'REQUIREMENTS Owner == "alice"\nSET A 1',
    'SET A 1\nrequirements Owner == "bob"',
    "REQUIREMENTS Missing > 1\nSET A 1",
    "REQUIREMENTS RequestMemory\nSET A 1",
    'Requirements = Owner == "bob"\nSET A 1',
    "if false\nREQUIREMENTS false\nendif\nSET A 1",
    "NAME x\nUNIVERSE vanilla\nSET A 1\nTRANSFORM",
    "if defined MY.Owner\nSET A 1\nelse\nSET A 2\nendif\nif ! defined MY.Missing\nSET B 1\nendif",
    "if $(NOTHING)\nSET A 1\nelif version >= 23.0\nSET A 2\nelse\nif true\nSET A 3\nendif\nendif",
    "EVALMACRO big RequestMemory > 1000\nif $(big)\nSET A 1\nendif",
    "if RequestMemory < 5\nSET A 1\nendif",
    'EVALSET A 1 + 1;\nEVALSET B size("") # none',
    "if Missing > 1\nSET A 1\nendif",
    "if RequestMemory\nSET A 1\nendif",
    "if true\nSET A 1",
    "SET A 1\nendif",
    "if false\nDEFALT A 1\nendif\nSET B 1",
    "DEFALT A 1",
    "SET",
    "line = SET A 1\n$(line)",
    "SET A 1 +\nSET B 2\nEVALSET C $(NOTHING)",
    "SET = 1\nSET A $(SET)",
    "a-b = 1",
    "x @=tag\n1 +\n2\n@tag\nSET A $(x)",
    "error : no",
    "[ set_A = 1 + Owner; eval_set_B = RequestMemory + A2; set_A2 = $(LIMIT); delete_Site_A = true; ]",
    '[ copy_Requirements = "Old"; set_Requirements = Old && (TARGET.Fast || TARGET.Slow); ]',
    '[ Requirements = TARGET.Owner == "alice"; set_A = "a\\\\b"; ]',
    '[ Requirements = Owner == "bob"; set_A = 1; ]',
]
# Later tools refuse these before they look at an ad, which the schedd does not.
ON_THE_OLDEST = [
    "if $(MY.RequestMemory) > 1000\nSET A 1\nendif",
    "if ! RequestMemory > 1000 || true\nSET A 1\nendif",
]


def block(name, text):
    return f"JOB_TRANSFORM_{name} @=end\n{text}\n@end\n"


@pytest.mark.parametrize("version", CONDOR_VERSIONS)
def test_each_transform_does_what_the_real_tool_does(tmp_path, version):
    transforms = TRANSFORMS + (ON_THE_OLDEST if version == CONDOR_VERSIONS[0] else [])
    config = MACROS + "".join(block(f"T{number}", text) for number, text in enumerate(transforms))
    host = SubmitHost(tmp_path, config, version)
    view = host.point.schedd
    ours, real = {}, {}
    for number, text in enumerate(transforms):
        interpreter = Interpreter(JobAd.of(JOB), view, host.version)
        failure = interpreter.apply(parse_transform(view[f"JOB_TRANSFORM_T{number}"], host.version))
        assert not interpreter.doubts, text
        assert all(each.is_known for each in interpreter.ad.attributes.values()), text
        ours[text] = None if failure else host.canonical(interpreter.ad)
        ad = host.transformed(JOB, f"T{number}")
        real[text] = ad and host.canonical(ad)
    assert {text: (ours[text], real[text]) for text in ours if ours[text] != real[text]} == {}
