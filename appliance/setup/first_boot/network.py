"""Turns network.txt into settings for systemd-networkd and wpa_supplicant."""

import difflib
import hashlib
import re
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv4Interface

from appliance.errors import BadInputError

PASSWORD_TAKEN = "(kept on the box)"
_PASSWORD_UNCLEAR = "(type it again, between quotes)"

_PASSWORD = "wifi password"
_SETTINGS = ("address", "gateway", "dns", "wifi name", _PASSWORD, "wifi country")
_SPELLINGS = {name.replace(" ", ""): name for name in _SETTINGS} | {
    **dict.fromkeys(("ip", "ipaddress"), "address"),
    **dict.fromkeys(("wifi", "ssid"), "wifi name"),
    **dict.fromkeys(("password", "passphrase", "psk", "wifikey"), _PASSWORD),
    "router": "gateway",
    "country": "wifi country",
}
_LINE = re.compile(r"([^:=]*)[:=](.*)", re.DOTALL)
_QUOTES = "|".join(('"(.*)"', "'(.*)'", "“(.*)”", "\u2018(.*)\u2019"))
_QUOTED = re.compile(rf"(?:{_QUOTES})(?:\s+#.*)?")
_COMMENT = re.compile(r"(?:^|\s)#.*")
_RAW_KEY = re.compile("[0-9a-fA-F]{64}")


@dataclass(frozen=True)
class Wifi:
    name: str
    password: str  # empty for an open network
    country: str


@dataclass(frozen=True)
class Network:
    address: IPv4Interface | None
    gateway: IPv4Address | None
    dns: list[IPv4Address]
    wifi: Wifi | None

    def __str__(self) -> str:
        address = f"the address {self.address}" if self.address else "an address from the router"
        return f"{address}, on {f"the Wi-Fi '{self.wifi.name}'" if self.wifi else 'the cable'}"


def without_password(lines: list[str]) -> tuple[list[str], str | None]:
    """The lines that may stay on the partition, and the password if one was typed, even under a slip."""
    kept, passwords = [], []
    for line in lines:
        found = _LINE.fullmatch(line) or re.fullmatch(r"(?i)(\W*wi-?fi.?pass\w*)\s(.*)", line)
        is_one = found and (_nearest(found[1]) == _PASSWORD or re.search(r"(?i)pass\w*\s*$", found[1]))
        if found and is_one and (value := _value(found[2])):
            if value in (PASSWORD_TAKEN, _PASSWORD_UNCLEAR):
                value = PASSWORD_TAKEN
            elif _may_hold_a_comment(found[2]):
                line, value = f"{found[1]}: {_PASSWORD_UNCLEAR}", PASSWORD_TAKEN
            else:
                line = f"{found[1]}: {PASSWORD_TAKEN}"
            passwords.append((_is_a_comment(line), value))
        kept.append(line)
    _, password = min(passwords, key=lambda each: each[0], default=(False, PASSWORD_TAKEN))
    return kept, None if password == PASSWORD_TAKEN else password


def is_blank(lines: list[str]) -> bool:
    return not _settings(lines)


def parse(lines: list[str], password: str | None) -> Network:
    """Takes what `without_password` gave, or else the password from before. No message quotes that."""
    given = _settings(lines)
    address = _address(given.get("address", ""))
    gateway = _host("gateway", given["gateway"]) if given.get("gateway") else None
    if gateway and not address:
        raise BadInputError("'gateway' goes with a fixed 'address'; give both or neither")
    if address and not gateway:
        raise BadInputError("'gateway' is missing; give the router's address, as in 192.168.1.1")
    if address and gateway and (gateway not in address.network or gateway == address.ip):
        raise BadInputError(f"'gateway' should be another address in the box's network, {address.network}")
    dns = [_host("dns", each) for each in re.findall(r"[^\s,;]+", given.get("dns", ""))]
    return Network(address, gateway, dns, _wifi(given, password))


def for_networkd(network: Network) -> str | None:
    """None where the image's own settings will do."""
    if not network.address and not network.dns:
        return None
    lines = ["[Match]", f"Type={'wlan' if network.wifi else 'ether'}", "Kind=!*"]
    servers = " ".join(map(str, network.dns)) or network.gateway
    lines += ["[Network]", "MulticastDNS=resolve", f"DNS={servers}"]
    if network.address:
        lines += [f"Address={network.address}", f"Gateway={network.gateway}"]
    else:
        lines += ["DHCP=yes", "[DHCPv4]", "ClientIdentifier=mac", "UseDNS=no"]
    return "\n".join([*lines, ""])


def for_wpa_supplicant(wifi: Wifi) -> str:
    """In hexadecimal, since its quotes cannot hold every name and password."""
    name, password = wifi.name.encode(), wifi.password.encode()
    if not password:
        keys = ["key_mgmt=NONE"]
    elif _RAW_KEY.fullmatch(wifi.password):
        keys = ["key_mgmt=WPA-PSK", f"psk={wifi.password}"]
    else:
        psk = hashlib.pbkdf2_hmac("sha1", password, name, 4096, 32)  # IEEE 802.11i
        keys = ["key_mgmt=WPA-PSK WPA-PSK-SHA256 SAE", "ieee80211w=1", f"psk={psk.hex()}"]
        keys.append(f"sae_password={password.hex()}")
    block = ["network={", f"ssid={name.hex()}", "scan_ssid=1", *keys, "}"]
    return "\n".join([f"country={wifi.country}", "sae_pwe=2", *block, ""])


def _settings(lines: list[str]) -> dict[str, str]:
    given: dict[str, str] = {}
    for number, line in enumerate(lines, 1):
        if not line.strip() or _is_a_comment(line):
            continue
        if not (found := _LINE.fullmatch(line)):
            raise BadInputError(f"line {number} should be a setting's name, a colon and its value")
        if not (name := _SPELLINGS.get(_letters(found[1]))):
            nearest = _nearest(found[1])
            advice = f"did you mean '{nearest}'?" if nearest else f"expected one of: {', '.join(_SETTINGS)}"
            raise BadInputError(f"line {number} has an unknown setting; {advice}")
        value = _value(found[2])
        if name not in ("wifi name", _PASSWORD):
            value = _COMMENT.sub("", value).strip()
        elif value == _PASSWORD_UNCLEAR or _may_hold_a_comment(found[2]):
            raise BadInputError(f"the # in line {number} may begin a comment; put '{name}' between quotes")
        if value:
            if name in given:
                raise BadInputError(f"line {number} gives '{name}' a second time; keep one")
            given[name] = value
    return given


def _address(given: str) -> IPv4Interface | None:
    if given.lower() in ("", "dhcp", "auto", "automatic"):
        return None
    try:
        address = IPv4Interface(re.sub(r"\s*/\s*", "/", given))
    except ValueError:
        raise BadInputError(f"'address' should be like 192.168.1.20/24, not '{given}'") from None
    if "/" not in given:
        raise BadInputError(f"'address' needs the network's size or mask, as in {given}/24")
    ends = (address.network.network_address, address.network.broadcast_address)
    if address.ip in ends or address.is_loopback or address.is_multicast:
        raise BadInputError(f"'address' cannot be {given}, which no device may have")
    return address


def _host(setting: str, given: str) -> IPv4Address:
    try:
        return IPv4Address(given)
    except ValueError:
        raise BadInputError(f"'{setting}' should be an address like 192.168.1.1, not '{given}'") from None


def _wifi(given: dict[str, str], password: str | None) -> Wifi | None:
    if not (name := given.get("wifi name")):
        if password and _PASSWORD in given:
            raise BadInputError(f"'wifi name' is missing; give it, or leave '{_PASSWORD}' empty")
        return None
    if len(name.encode()) > 32:
        raise BadInputError("'wifi name' is longer than the 32 bytes that a network's name can have")
    if not re.fullmatch("[A-Z]{2}", country := given.get("wifi country", "").upper()):
        raise BadInputError("'wifi country' should be two letters, as in US; it decides the legal channels")
    if _PASSWORD not in given:
        password = ""
    elif password is None:
        raise BadInputError(f"this box has not been given the '{_PASSWORD}'; type it again")
    elif not (8 <= len(password.encode()) <= 63 or _RAW_KEY.fullmatch(password)):
        raise BadInputError(f"'{_PASSWORD}' should have 8 to 63 characters; type it again")
    return Wifi(name, password, "GB" if country == "UK" else country)


def _value(written: str) -> str:
    written = written.replace("\N{NO-BREAK SPACE}", " ").strip()
    quoted = _QUOTED.fullmatch(written)
    return "".join(quoted.groups("")) if quoted else written


def _may_hold_a_comment(written: str) -> bool:
    """A network's name or password can hold a # too."""
    return not _QUOTED.fullmatch(written.strip()) and bool(re.search(r"\s#|^#\s", written.strip()))


def _is_a_comment(line: str) -> bool:
    return line.lstrip().startswith("#")


def _letters(name: str) -> str:
    return re.sub("[^a-z]", "", name.lower())


def _nearest(name: str) -> str | None:
    near = difflib.get_close_matches(_letters(name), _SPELLINGS, n=1, cutoff=0.75)
    return _SPELLINGS[near[0]] if near else None
