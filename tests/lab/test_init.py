from condorlint.collect.options import CollectOptions
from condorlint.inventory import load_inventory
from condorlint.usecases.init import first_inventory
from tests.rig.cli import condorlint
from tests.rig.local_host import write_config
from tests.rig.tools import condor_bin
from tests.rig.winrm import WinRmServer


def groups_in(path):
    return {target.name: target.groups for target in load_inventory(path).targets}


EXPECTED = {
    "ap.pool.test": ("access_points",),
    "cm.pool.test": ("central_managers",),
    "ep1.pool.test": ("execute",),
    "ep2.pool.test": ("execute",),
}


def test_through_one_ssh_host_without_root(pool, tmp_path):
    output = tmp_path / "inventory.yml"
    login = ("--port", pool.port, "--key-file", pool.key_file, "--known-hosts", pool.known_hosts)
    arguments = ("init", "--ssh", f"alice@{pool.address('ep1')}", *login, "-o", output)
    assert condorlint(*arguments).returncode == 0
    assert groups_in(output) == EXPECTED
    target = load_inventory(output).targets[0]
    assert (target.user, target.port, target.key_file) == ("alice", pool.port, pool.key_file)

    again = condorlint(*arguments)
    assert (again.returncode, "exists" in again.stderr) == (2, True)


def test_through_the_local_tools(pool, tmp_path):
    env = {"CONDOR_CONFIG": str(write_config(tmp_path, f"NETWORK_INTERFACE = {pool.address('ap')}\n"))}
    result = condorlint("init", "--condor-bin", condor_bin(), "--collector", pool.address("cm"), env=env)
    (tmp_path / "inventory.yml").write_text(result.stdout)
    assert groups_in(tmp_path / "inventory.yml") == EXPECTED

    result = condorlint(
        "init", "--condor-bin", condor_bin(), "--collector", f"{pool.address('cm')}:1", env=env
    )
    assert (result.returncode, "could not list the pool" in result.stderr) == (2, True)


def test_through_powershell(pool, tmp_path):
    config = write_config(
        tmp_path, f"NETWORK_INTERFACE = {pool.address('ap')}\nCOLLECTOR_HOST = {pool.address('cm')}\n"
    )
    with WinRmServer(env={"CONDOR_CONFIG": config}) as server:
        (tmp_path / "inventory.yml").write_text(
            first_inventory(server.target(condor_bin=str(condor_bin())), None, CollectOptions(), None)
        )
    assert groups_in(tmp_path / "inventory.yml") == EXPECTED
