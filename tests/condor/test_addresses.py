import pytest

from condorlint.condor.addresses import matching_addresses
from condorlint.model.addresses import Address, parse_address
from condorlint.model.host import Host
from condorlint.model.pool import Pool


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("CM.example.org.", Address("cm.example.org")),
        ("cm:9619?sock=child", Address("cm", 9619, "child")),
        ("<10.0.0.5:9618?CCBID=192.0.2.1:9618%231&sock=startd>", Address("10.0.0.5", 9618, "startd")),
        ("[2001:db8::1]:9618", Address("2001:db8::1", 9618)),
        ("::1", Address("::1")),
        ("cm:port", None),
        ("", None),
    ],
)
def test_address(text, expected):
    assert parse_address(text) == expected


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [("ib0, ETH*", ["10.0.0.5"]), ("127.*", ["127.0.0.1"]), ("eth", []), ("192.0.2.9", ["192.0.2.9"])],
)
def test_interface_pattern(pattern, expected):
    assert matching_addresses(pattern, [("lo", "127.0.0.1"), ("eth0", "10.0.0.5")]) == expected


@pytest.mark.parametrize("address", ["fd00::1", "[fd00::1]:9618", "<[fd00::1]:9618?sock=collector>"])
def test_a_pool_finds_a_host_by_its_ipv6_address(address):
    host = Host("fd00::1")
    assert Pool("default", (Host("fd00"), host)).find(address) is host
