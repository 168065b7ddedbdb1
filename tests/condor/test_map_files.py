"""The parser of maps, held against the real userMap."""

import json
import subprocess

import pytest

from condorlint.condor.map_files import looks_like_a_map, parse_map
from tests.rig.tools import CONDOR_VERSIONS, condor_bin

MAP = """\
# * alice commented
* alice a,b dropped
* /^b(.*)$/i x\\1
* "carol d" "two words"
* /one/two three
* dave d\r
* .* literal
* /(/ invalid
* /^a\\/b(c)$/ \\0-\\1-\\2
* erin
\t*\tfrank\tf
"""
NAMES = ["alice", "Bob", "carol d", "one", "dave", ".*", "zed", "(", "a/bc", "erin", "frank"]


@pytest.mark.parametrize("version", CONDOR_VERSIONS)
def test_each_name_is_mapped_as_htcondor_maps_it(version, tmp_path):
    (tmp_path / "map").write_bytes(MAP.encode())
    (tmp_path / "config").write_text(
        f"TOOL_CLASSAD_USER_MAP_NAMES = m\nCLASSAD_USER_MAPFILE_m = {tmp_path}/map\n"
    )
    (tmp_path / "ad").write_text('MyType = "Machine"\nName = "synthetic"\n')
    calls = [f'userMap("m", {json.dumps(name)}) ?: "none"' for name in NAMES]
    command = [condor_bin(version) / "condor_status", "-ads", tmp_path / "ad", "-af:t", *calls]
    printed = subprocess.run(
        command, env={"CONDOR_CONFIG": tmp_path / "config"}, capture_output=True, check=True
    )

    def ours(name):
        return next(filter(None, (line.maps(name) for line in parse_map(MAP, True))), "none")

    assert [ours(name) for name in NAMES] == printed.stdout.decode().rstrip("\n").split("\t")


def test_a_file_of_passwords_or_keys_is_no_map():
    assert looks_like_a_map(MAP)
    assert not looks_like_a_map("root:$6$synthetic:19000:0:99999:7:::\n")
    assert not looks_like_a_map("-----BEGIN KEY-----\nc3ludGhldGlj\nc3ludGhldGlj\nc3lu\n-----END KEY-----\n")
