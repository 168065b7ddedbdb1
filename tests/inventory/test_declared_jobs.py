"""The policy's key `jobs`."""

import pytest

from condorlint.inventory import load_inventory
from condorlint.inventory.ansible_policy import policy_in_variables
from condorlint.inventory.policy import read_policy_file
from condorlint.model.errors import InputError
from condorlint.model.inventory import DeclaredJob

BIG = {"name": "big", "submit": "request_memory = 12000", "runs_on": "ep*", "owner": "alice"}


def test_an_inventory_a_policy_file_and_a_variable_declare_the_same_job(tmp_path):
    inventory, policy = tmp_path / "inventory.yml", tmp_path / "policy.yml"
    inventory.write_text(f"hosts: [ep1]\njobs: [{BIG}]\n")
    policy.write_text(f"jobs: [{BIG}]\n")
    variables = {name: {"condorlint_jobs": [BIG]} for name in ("ap", "ep1")}
    assert load_inventory(inventory).policy.jobs == (DeclaredJob(**BIG, place=f"{inventory}:2"),)
    assert read_policy_file(policy).jobs == (DeclaredJob(**BIG, place=f"{policy}:1"),)
    assert policy_in_variables(variables, {"ap": (), "ep1": ()}, (), [tmp_path]).jobs == (
        DeclaredJob(**BIG, place="condorlint_jobs"),
    )


@pytest.mark.parametrize(
    ("entry", "error"),
    [
        ("name: b\n    submit: request_memory = 1\n    runs_on: ep[2:1]", ":6: runs_on: .* runs backwards"),
        ("name: b\n    submit: executable = a", ":5: submit: .*executable is not supported"),
        ("name: b\n    submit: |\n      rank = 1\n      univers = java", ":5: submit: line 2 .* universe"),
        ("name: b\n    runs_on: epp1", ":4: runs_on: 'epp1' selects no host; did you mean 'ep1'"),
        ("name: b\n    hosts: ep1", ":5: .*hosts"),
        ("name: A", ":4: name: there is already a job 'A'"),
        ("name: 12.0", ":4: name: must be one word"),
        ("submit: rank = 1", ":4: .*name"),
    ],
)
def test_a_bad_entry_is_refused_at_its_line(tmp_path, entry, error):
    inventory = tmp_path / "inventory.yml"
    inventory.write_text(f"hosts: [ep1]\njobs:\n  - name: a\n  - {entry}\n")
    with pytest.raises(InputError, match=error):
        load_inventory(inventory)
