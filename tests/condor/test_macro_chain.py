import pytest

from condorlint.condor.macro_chain import macros_in

VALUES = {"HOSTNAME": "ep2", "N": "1", "KIND_1": "gpu", "UNSET": ""}


@pytest.mark.parametrize(
    ("raw", "names"),
    [
        ("$(A) && $INT(B)", "A B"),
        ("$(POLICY_$(HOSTNAME))", "HOSTNAME POLICY_EP2"),
        ("$($(HOSTNAME)_POLICY:False)", "HOSTNAME EP2_POLICY"),
        ("$(POLICY_$(KIND_$INT(N)))", "N KIND_1 POLICY_GPU"),
        ("$(POLICY_$(UNSET:any))", "UNSET POLICY_ANY"),
        ("$ENV(X) $(A_$(UNKNOWN)) $(B_$(N))", "UNKNOWN N B_1"),
    ],
)
def test_computed_names_are_followed_as_far_as_they_are_known(raw, names):
    assert macros_in(raw, VALUES.get) == tuple(names.split())
