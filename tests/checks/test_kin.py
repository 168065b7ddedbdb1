"""Hosts whose files differ only in their own names share a quiet verdict, and never a finding's text."""

from condorlint.checks.twins import group_kin, group_twins
from condorlint.usecases.check import JudgeOptions, judge
from tests.rig.example_pool import example_snapshot


def test_each_of_kin_is_told_of_its_own_file_and_value(tmp_path):
    hosts = {name: f"START = Machine == {name}.example.org)\n" for name in ("ep1", "ep2")} | {
        "ep3": "START = True\n"
    }
    snapshot = example_snapshot({"hosts": hosts}, tmp_path)
    assert [len(family) for family in group_kin(group_twins(snapshot.hosts))] == [2, 1]
    found = judge(snapshot, JudgeOptions(["invalid-expression"])).findings
    places = {at.host: at for finding in found for at in finding.locations}
    assert set(places) == {"ep1.example.org", "ep2.example.org"}
    assert all(host in at.file and host in at.text for host, at in places.items())


def test_a_rule_on_the_whole_pool_also_tells_each_of_kin(tmp_path):
    hosts = {
        name: f'START = RequestMemroy < 9 && Machine == "{name}.example.org"\n' for name in ("ep1", "ep2")
    }
    snapshot = example_snapshot({"hosts": hosts}, tmp_path)
    assert [len(family) for family in group_kin(group_twins(snapshot.hosts))] == [2]
    found = judge(snapshot, JudgeOptions(["attribute-typo"])).findings
    places = {at.host: at.text for finding in found for at in finding.locations}
    assert [host for host, text in places.items() if host in text] == ["ep1.example.org", "ep2.example.org"]
