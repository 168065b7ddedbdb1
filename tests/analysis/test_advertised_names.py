import pytest

from condorlint.analysis.advertised import names_in
from condorlint.model.ads import Ad


@pytest.mark.parametrize(
    ("machine", "names"),
    [
        ("EP1.example.org", {"ep1.example.org", "ep1"}),
        ("10.0.0.7", {"10.0.0.7"}),
        ("7.rack.example.org", {"7.rack.example.org"}),
    ],
)
def test_a_name_that_starts_with_a_digit_stays_whole(machine, names):
    ad = Ad({"machine": f'"{machine}"', "myaddress": '"<192.0.2.1:9618?sock=startd>"'})
    assert names_in(ad) == {*names, "192.0.2.1"}
