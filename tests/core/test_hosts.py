import pytest

from core.errors import RefusalError
from core.hosts import clean_pattern, destination, is_public, permitted

NOT_PUBLIC = """127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.0.1 169.254.1.1 100.64.0.1 224.0.0.1
255.255.255.255 :: ::1 fe80::1 fe80::1%eth0 fd00::1 fec0::1 ff0e::1 ::ffff:10.0.0.1 ::10.0.0.1
64:ff9b::10.0.0.1 2002:a00:1::"""


def test_only_public_addresses_are_public_however_they_are_wrapped():
    assert not [address for address in NOT_PUBLIC.split() if is_public(address)]
    assert all(map(is_public, ["93.184.216.34", "2606:2800::1", "64:ff9b::93.184.216.34"]))


def test_a_private_address_needs_its_host_on_the_sites_list():
    wanted = destination("git.example.com:443")

    assert permitted(wanted, ["10.0.0.5", "93.184.216.34"], []) == ["93.184.216.34"]
    assert permitted(wanted, ["10.0.0.5"], ["*.example.com"]) == ["10.0.0.5"]
    with pytest.raises(RefusalError, match="not a public address"):
        permitted(wanted, ["10.0.0.5"], ["git.example.com:8443"])


@pytest.mark.parametrize(
    ("pattern", "address", "covered"),
    [
        ("example.com", "EXAMPLE.com.:80", True),
        ("example.com", "www.example.com:80", False),
        ("*.example.com", "a.b.example.com:80", True),
        ("*.example.com", "example.com:80", False),
        ("*.example.com", "notexample.com:80", False),
        ("*.example.com", "a.example.com.test:80", False),
        ("*.example.com:443", "a.example.com:443", True),
        ("example.com:443", "example.com:80", False),
        ("[::1]", "[0::1]:80", True),
    ],
)
def test_what_a_pattern_covers(pattern, address, covered):
    assert destination(address).is_in([pattern]) is covered


def test_what_people_type_is_tidied():
    typed = [" https://Example.com/a?b ", "https://*.example.com:8443", "bücher.example", "git"]

    tidied = ["example.com", "*.example.com:8443", "xn--bcher-kva.example", "git"]
    assert list(map(clean_pattern, typed)) == tidied


@pytest.mark.parametrize(
    "typed", ["", "*", "*.com", "*.0.0.1", "a.*.com", "a b", "a:0", "a:x", "["]
)
def test_what_is_no_host_is_refused(typed):
    with pytest.raises(RefusalError, match="Give a host"):
        clean_pattern(typed)
