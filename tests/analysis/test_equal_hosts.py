"""Hosts whose files differ only in their own names share a quiet verdict, and never a finding's text."""

from condorlint.analysis.equal_hosts import templates_of
from condorlint.condor.security import security_profile
from condorlint.model.pool import Pool
from condorlint.usecases.check import JudgeOptions, judge
from condorlint.usecases.collect import collect
from tests.rig.example_pool import example_snapshot
from tests.rig.tools import condor_bin


def test_each_host_of_a_template_is_told_of_its_own_file_and_value(tmp_path):
    hosts = {name: f"START = Machine == {name}.example.org)\n" for name in ("ep1", "ep2")} | {
        "ep3": "START = True\n"
    }
    snapshot = example_snapshot({"hosts": hosts}, tmp_path)
    assert [len(family) for family in templates_of(Pool("", snapshot.hosts))] == [2, 1]
    found = judge(snapshot, JudgeOptions(["invalid-expression"])).findings
    places = {at.host: at for finding in found for at in finding.locations}
    assert set(places) == {"ep1.example.org", "ep2.example.org"}
    assert all(host in at.file and host in at.text for host, at in places.items())


def test_a_rule_on_the_whole_pool_also_tells_each_host_of_a_template(tmp_path):
    hosts = {
        name: f'START = RequestMemroy < 9 && Machine == "{name}.example.org"\n' for name in ("ep1", "ep2")
    }
    snapshot = example_snapshot({"hosts": hosts}, tmp_path)
    assert [len(family) for family in templates_of(Pool("", snapshot.hosts))] == [2]
    found = judge(snapshot, JudgeOptions(["attribute-typo"])).findings
    places = {at.host: at.text for finding in found for at in finding.locations}
    assert [host for host, text in places.items() if host in text] == ["ep1.example.org", "ep2.example.org"]


COMPUTED = "POLICY_ep1 = True\nPOLICY_ep2 = {}\nSTART = $(POLICY_$(HOSTNAME))\n"


def sharing_one_tree(folder, config, version=None):
    (folder / "condor_config").write_text(
        "DAEMON_LIST = MASTER, STARTD\nCONDOR_HOST = cm.example.org\n" + config
    )
    tools = condor_bin(version) if version else condor_bin()
    (folder / "pool.yml").write_text(
        f"defaults: {{connection: files, root_config: condor_config, condor_bin: {tools}}}\n"
        "hosts: [ep1.example.org, ep2.example.org]\n"
    )
    return collect(folder / "pool.yml")


def test_a_typo_behind_a_computed_name_is_found_on_its_host_and_line(tmp_path):
    snapshot = sharing_one_tree(tmp_path, COMPUTED.format("RequestMemroy < 4096"))
    (finding,) = judge(snapshot, JudgeOptions(["attribute-typo"])).findings
    assert finding.affected == ("ep2.example.org",)
    assert (finding.locations[0].line, finding.locations[0].column) == (4, 14)


def test_hosts_with_one_raw_text_and_different_values_are_each_judged_for_an_upgrade(tmp_path):
    snapshot = sharing_one_tree(tmp_path, COMPUTED.format("Disk > 10G"), "10.1.0")
    options = JudgeOptions(["upgrade-unit-suffix"], target_version=(24, 0, 0))
    assert [finding.affected for finding in judge(snapshot, options).findings] == [("ep2.example.org",)]


def test_a_hosts_name_is_not_found_inside_a_longer_one(tmp_path):
    hosts = {name: f"ALLOW_WRITE = {name}0.example.org\n" for name in ("ep1", "ep2")}
    first, second = example_snapshot({"hosts": hosts}, tmp_path).hosts
    assert len(templates_of(Pool("", (first, second)))) == 2
    assert security_profile(first) is not security_profile(second)
