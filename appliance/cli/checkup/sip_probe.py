"""Asks a trunk a question from a port of its own, without PJSIP.

No request has a Contact. A REGISTER without one only lists the account's registrations (RFC 3261, 10.2.3),
so it proves the password and takes no call away from any box.
"""

import asyncio
import contextlib
import hashlib
import itertools
import re
import secrets
import socket
import ssl
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass, field
from urllib.request import parse_http_list, parse_keqv_list

from appliance.telephony.headers import Wire
from appliance.telephony.process.addresses import Hop, Target
from appliance.telephony.trunk import Trunk
from appliance.telephony.uris import address_of

RESEND_S = 0.5
_CHALLENGES = {401: ("www-authenticate", "Authorization"), 407: ("proxy-authenticate", "Proxy-Authorization")}
_HASHES = {"MD5": "md5", "SHA-256": "sha256", "SHA-512-256": "sha512_256"}


def status_of(message: Wire) -> int:
    """0 for what is no response."""
    found = re.match(r"SIP/2\.0 ([1-6][0-9][0-9])\b", message.first_line)
    return int(found[1]) if found else 0


@dataclass
class Probe:
    trunk: Trunk
    local: Target
    send: Callable[[bytes], object]
    receive: Callable[[], Awaitable[bytes]]
    _call_id: str = field(default_factory=lambda: secrets.token_hex(12))
    _sequence: itertools.count[int] = field(default_factory=lambda: itertools.count(1))

    async def options(self) -> Wire:
        return await self._ask("OPTIONS")

    async def log_in(self) -> Wire:
        """The password is tried once, since providers ban an address that keeps failing."""
        response = await self._ask("REGISTER")
        if status_of(response) not in _CHALLENGES:
            return response
        asked, answered = _CHALLENGES[status_of(response)]
        proof = credentials(response.header(asked), self.trunk, self._uri)
        return await self._ask("REGISTER", f"{answered}: {proof}") if proof else response

    @property
    def _uri(self) -> str:
        trunk = self.trunk
        return f"sip:{trunk.server if trunk.proxy else trunk.domain or trunk.server}"

    async def _ask(self, method: str, *more: str) -> Wire:
        trunk, branch = self.trunk, f"z9hG4bK{secrets.token_hex(8)}"
        address, port = self.local
        own = address_of(trunk.username, trunk.domain or trunk.server)
        lines = [
            f"{method} {self._uri} SIP/2.0",
            f"Via: SIP/2.0/{trunk.transport.upper()} {address}:{port};rport;branch={branch}",
            "Max-Forwards: 70",
            f"From: {own};tag={self._call_id[:8]}",
            f"To: {own if method == 'REGISTER' else f'<{self._uri}>'}",
            f"Call-ID: {self._call_id}",
            f"CSeq: {next(self._sequence)} {method}",
            "User-Agent: deskbell doctor",
            *more,
            "Content-Length: 0",
        ]
        request = "\r\n".join([*lines, "", ""]).encode()
        pause = RESEND_S if trunk.transport == "udp" else None
        while True:
            self.send(request)
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(pause):
                    return await self._final_response(branch)
            pause = pause and 2 * pause

    async def _final_response(self, branch: str) -> Wire:
        while True:
            message = Wire.parse((await self.receive()).decode(errors="replace"))
            if status_of(message) >= 200 and branch in message.header("via"):
                return message


@contextlib.asynccontextmanager
async def reaching(trunk: Trunk, hop: Hop, target: Target) -> AsyncIterator[Probe]:
    """Raises OSError, and sets no limit of time."""
    if trunk.transport == "udp":
        with socket.socket(type=socket.SOCK_DGRAM) as sock:
            sock.setblocking(False)
            sock.connect(target)
            loop = asyncio.get_running_loop()
            yield Probe(trunk, Target(*sock.getsockname()), sock.send, lambda: loop.sock_recv(sock, 65_535))
        return
    tls = _trusting(trunk.ca_file) if trunk.transport == "tls" else None
    reader, writer = await asyncio.open_connection(*target, ssl=tls, server_hostname=tls and hop.host)
    with contextlib.closing(writer):
        yield Probe(trunk, Target(*writer.get_extra_info("sockname")), writer.write, lambda: _head(reader))


def _trusting(ca_file: str) -> ssl.SSLContext:
    context = ssl.create_default_context(cafile=ca_file or None)
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT  # as for PJSIP, which takes a PBX's home-made certificate
    return context


async def _head(reader: asyncio.StreamReader) -> bytes:
    try:
        head = await reader.readuntil(b"\r\n\r\n")
        length = re.search(rb"(?im)^(?:content-length|l)[ \t]*:[ \t]*([0-9]{1,6})", head)
        await reader.readexactly(int(length[1]) if length else 0)
    except asyncio.IncompleteReadError, asyncio.LimitOverrunError:
        raise ConnectionError("it does not speak SIP there") from None
    return head


def credentials(challenges: str, trunk: Trunk, uri: str) -> str | None:
    """For a REGISTER, by the first challenge that can be met (RFC 8760)."""
    for challenge in re.split(r"(?i)(?:^|,)\s*digest\s+", challenges)[1:]:
        pairs = [re.sub(r"\s*=\s*", "=", each, count=1) for each in parse_http_list(challenge)]
        known = parse_keqv_list([each for each in pairs if each.partition("=")[2]])
        asked = {name.lower(): value for name, value in known.items()}
        if asked.get("algorithm", "MD5").upper() in _HASHES and {"realm", "nonce"} <= asked.keys():
            return _digest(asked, trunk, uri)
    return None


def _digest(asked: dict[str, str], trunk: Trunk, uri: str) -> str:
    algorithm, user = asked.get("algorithm", "MD5").upper(), trunk.auth_id or trunk.username

    def hashed(*parts: str) -> str:
        return hashlib.new(_HASHES[algorithm], ":".join(parts).encode()).hexdigest()

    texts = {"username": user, "uri": uri} | {
        key: asked[key] for key in ("realm", "nonce", "opaque") if key in asked
    }
    tokens, counted = {"algorithm": algorithm}, []
    if "auth" in re.split(r"[,\s]+", asked.get("qop", "")):
        texts["cnonce"] = secrets.token_hex(8)
        tokens |= {"nc": "00000001", "qop": "auth"}
        counted = [tokens["nc"], texts["cnonce"], "auth"]
    secret = hashed(user, asked["realm"], trunk.password)
    texts["response"] = hashed(secret, asked["nonce"], *counted, hashed("REGISTER", uri))
    quoted = {name: '"{}"'.format(re.sub(r'["\\]', r"\\\g<0>", text)) for name, text in texts.items()}
    return "Digest " + ", ".join(f"{name}={value}" for name, value in (quoted | tokens).items())
