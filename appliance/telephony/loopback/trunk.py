"""The provider's side: a registrar that checks the password, a way to ring the box, and its calls out."""

import asyncio
import hashlib
import secrets
from typing import Self
from urllib.request import parse_http_list, parse_keqv_list

from appliance.telephony.loopback.call import LoopbackCall, OnRefer
from appliance.telephony.loopback.dialog import Dialog
from appliance.telephony.loopback.incoming import IncomingCall
from appliance.telephony.loopback.sip import Address, Headers, SipMessage, SipSocket
from appliance.telephony.protocol import Trunk
from appliance.telephony.uris import address_of

HOST = "127.0.0.1"
REALM = "loopback"
NUMBER = "+12025550100"


class LoopbackTrunk:
    """Any user name may register, and call, with the password."""

    def __init__(self, password: str, port: int = 0) -> None:
        self.port = port
        self.box: Address | None = None  # where calls go; a registration sets it
        self.contact: str | None = None  # while the box is registered
        self.refusals: list[int] = []  # statuses with which to answer the next REGISTERs
        self.requests: list[SipMessage] = []  # all that the box has sent
        self.dialled: list[IncomingCall] = []  # every call that the box has made
        self._password = password
        self._nonce = secrets.token_hex(16)
        self._registered = asyncio.Event()
        self._sockets: list[SipSocket] = []
        self._calls: dict[str, LoopbackCall] = {}
        self._incoming: dict[str, IncomingCall] = {}
        self._untaken: asyncio.Queue[IncomingCall] = asyncio.Queue()

    async def __aenter__(self) -> Self:
        self.port = (await self._open_socket(HOST, self.port)).address[1]
        return self

    async def __aexit__(self, *_: object) -> None:
        for call in self._calls.values():
            call.drop()
        for sip in self._sockets:
            sip.close()
        await asyncio.sleep(0)  # transports let go of their ports on the loop's next turn

    @property
    def server(self) -> str:
        return f"{HOST}:{self.port}"

    @property
    def progress(self) -> list[int]:
        """The provisional statuses with which the box has met calls."""
        return self._sockets[0].progress

    def settings(self, name: str = "loopback") -> Trunk:
        """What the box needs in order to register here."""
        return Trunk(name, self.server, NUMBER, self._password)

    async def registered(self) -> None:
        await self._registered.wait()

    async def ring(
        self,
        caller: str = "+12025550143",
        *,
        dialled: str = NUMBER,
        source: str | None = None,
        on_refer: OnRefer = "connect",
        headers: Headers | None = None,
        keys_as: int | None = 101,
    ) -> LoopbackCall:
        """Returns once the box has answered.

        `source` rings from a new port on that loopback address. `keys_as` is the payload type for keys, or
        None for INFO.
        """
        if self.box is None:
            raise RuntimeError("the box has not registered")
        sip = await self._open_socket(source) if source else self._sockets[0]
        target = self.contact or "sip:{}:{}".format(*self.box)
        parties = address_of(caller, HOST), address_of(dialled, HOST)
        call = LoopbackCall(Dialog(sip, self.box, target, *parties, secrets.token_hex(8)), on_refer)
        call.line.keys_as = keys_as
        self._calls[call.id] = call
        await call.dial(headers or {})
        return call

    async def next_call(self) -> IncomingCall:
        """The box's calls, in the order in which it made them."""
        return await self._untaken.get()

    async def _open_socket(self, host: str, port: int = 0) -> SipSocket:
        sip = await SipSocket(self._serve).open(host, port)
        self._sockets.append(sip)
        return sip

    def _serve(self, request: SipMessage, source: Address) -> SipMessage | None:
        self.requests.append(request)
        call_id = request.headers["Call-ID"]
        match request.method:
            case "ACK":
                return None
            case "REGISTER":
                return self._register(request, source)
            case "OPTIONS":
                return request.reply(200)
            case "INVITE" if call_id not in self._calls:
                return self._take_call(request, source)
            case "CANCEL" if call_id in self._incoming:
                self._incoming[call_id].cancel()
        call = self._calls.get(call_id)
        return call.serve(request) if call else request.reply(481)

    def _take_call(self, invite: SipMessage, source: Address) -> SipMessage:
        if not self._knows_password(invite):
            return self._challenge(invite)
        call = LoopbackCall(Dialog.begun_by(invite, self._sockets[0], source))
        incoming = IncomingCall(invite, call)
        self._calls[call.id], self._incoming[call.id] = call, incoming
        self.dialled.append(incoming)
        self._untaken.put_nowait(incoming)
        return invite.reply(100)

    def _challenge(self, request: SipMessage) -> SipMessage:
        challenge = f'Digest realm="{REALM}", nonce="{self._nonce}", algorithm=MD5, qop="auth"'
        return request.reply(401, {"WWW-Authenticate": challenge})

    def _register(self, request: SipMessage, source: Address) -> SipMessage:
        if self.refusals:
            return request.reply(self.refusals.pop(0))
        if not self._knows_password(request):
            return self._challenge(request)
        if "Contact" not in request.headers:  # It only asks, as the doctor does.
            return request.reply(200)
        expires = request.headers["Expires"]
        if expires == "0":
            self.contact = None
            self._registered.clear()
            return request.reply(200)
        self.box, self.contact = source, request.uri("Contact")
        self._registered.set()
        return request.reply(200, {"Contact": f"<{self.contact}>;expires={expires}"})

    def _knows_password(self, request: SipMessage) -> bool:
        """Digest authentication, RFC 7616."""
        if "Authorization" not in request.headers:
            return False
        given = parse_keqv_list(parse_http_list(request.headers["Authorization"].removeprefix("Digest ")))
        secret = _md5(given["username"], REALM, self._password)
        action = _md5(request.method, given["uri"])
        return given["response"] == _md5(secret, self._nonce, given["nc"], given["cnonce"], "auth", action)


def _md5(*parts: str) -> str:
    return hashlib.md5(":".join(parts).encode(), usedforsecurity=False).hexdigest()
