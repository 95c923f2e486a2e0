"""Reads the little that trunks need from SIP and SDP, which PJSIP's binding gives only as text."""

import re
from collections.abc import Sequence

from appliance.telephony.headers import Wire
from appliance.telephony.process.addresses import Target, is_address
from appliance.telephony.trunk import Codec

_PAYLOAD_TYPES: dict[Codec, str] = {"pcmu": "0", "pcma": "8", "g722": "9"}
_AUDIO = re.compile(r"^(m=audio ([1-9][0-9]*) \S+) ([0-9 ]+)", re.MULTILINE)


def parameter(value: str, name: str) -> str:
    found = re.search(rf";\s*{name}\s*=\s*([^;,>\s]*)", value, re.IGNORECASE)
    return found[1] if found else ""


def tag(message: Wire, name: str) -> str:
    return parameter(message.header(name).rpartition(">")[2], "tag")


def realms(challenge: Wire) -> set[str]:
    """Every value that could be read as one, so that none can hide inside another parameter."""
    offers = challenge.header("www-authenticate") + "," + challenge.header("proxy-authenticate")
    found = re.findall(r'realm\s*=\s*(?=(?:"([^"]*)"|([^,\s]*)))', offers, re.IGNORECASE)
    return {(quoted or bare).lower() for quoted, bare in found}


def seen_from_outside(response: Wire) -> Target | None:
    """Where our request seemed to come from (RFC 3581). The port is 0 where the server does not say."""
    via = response.header("via")
    address, port = parameter(via, "received"), parameter(via, "rport")
    if not is_address(address):
        return None
    return Target(address, int(port) if re.fullmatch("[0-9]{1,5}", port) and int(port) < 65536 else 0)


def audio_ports(sdp: str) -> list[int]:
    return [int(found[2]) for found in _AUDIO.finditer(sdp)]


def media_addresses(sdp: str) -> list[str]:
    return list(filter(is_address, re.findall(r"^c=IN IP4 ([0-9.]+)", sdp, re.MULTILINE)))


def rules_out(offer: str, codecs: Sequence[Codec]) -> bool:
    """Whether it offers sound, but in none of these."""
    kinds = {kind for line in _AUDIO.finditer(offer) for kind in line[3].split()}
    named = offer.lower()
    return bool(kinds) and not any(_PAYLOAD_TYPES[each] in kinds or f" {each}/" in named for each in codecs)


def trimmed(sdp: str) -> str:
    """Our own SDP, less what goes without saying, since routers lose a packet that had to be split."""
    return re.sub(r"(?m)^(b=|a=ssrc:|a=rtcp:).*\n", "", sdp)


def with_address(sdp: str, address: str) -> str:
    """Our own SDP, in which PJSIP would go on naming the address that the box had when the call began."""
    return re.sub(r"(?m)^c=IN IP4 [0-9.]+", f"c=IN IP4 {address}", sdp) if address else sdp


def with_codecs(sdp: str, codecs: Sequence[Codec]) -> str:
    """Our own SDP, with only these codecs, in this order, and whatever else it had, such as keys."""
    wanted, known = [_PAYLOAD_TYPES[codec] for codec in codecs], _PAYLOAD_TYPES.values()

    def choose(line: re.Match[str]) -> str:
        return " ".join([line[1], *wanted, *(kind for kind in line[3].split() if kind not in known)])

    for unwanted in set(known) - set(wanted):
        sdp = re.sub(rf"(?m)^a=rtpmap:{unwanted} .*\n", "", sdp)
    return _AUDIO.sub(choose, sdp)
