"""As much SIP as a trunk needs on loopback, where no packet is lost."""

import asyncio
import re
import secrets
from collections.abc import Callable
from dataclasses import dataclass
from http import HTTPStatus
from typing import Self

ANSWER_TIMEOUT_S = 32

Address = tuple[str, int]
Headers = dict[str, str]

_REASONS = {status.value: status.phrase for status in HTTPStatus} | {
    100: "Trying",
    180: "Ringing",
    183: "Session Progress",
    481: "No Such Call",
    486: "Busy Here",
    487: "Request Terminated",
}


@dataclass(frozen=True)
class SipMessage:
    first_line: str
    headers: Headers  # named as PJSIP spells them
    body: str = ""

    @classmethod
    def parse(cls, datagram: bytes) -> Self:
        head, _, body = datagram.decode(errors="replace").partition("\r\n\r\n")
        first_line, *lines = head.split("\r\n")
        fields = [line.partition(":")[::2] for line in lines]
        headers = {name: value.strip() for name, value in fields}
        if vias := [value.strip() for name, value in fields if name == "Via"]:  # A proxy adds its own.
            headers["Via"] = ", ".join(vias)
        return cls(first_line, headers, body)

    def __bytes__(self) -> bytes:
        body = self.body.encode()
        fields = (
            f"{name}: {value}" for name, value in (self.headers | {"Content-Length": len(body)}).items()
        )
        return "\r\n".join([self.first_line, *fields, "", ""]).encode(errors="surrogateescape") + body

    @property
    def method(self) -> str:
        return self.headers["CSeq"].split()[1]

    @property
    def status(self) -> int | None:
        return int(self.first_line.split()[1]) if self.first_line.startswith("SIP/2.0 ") else None

    @property
    def transaction(self) -> tuple[str, str]:
        return self.headers["Call-ID"], self.headers["CSeq"]

    def uri(self, header: str) -> str:
        value = self.headers[header]
        bracketed = re.search("<(.*)>", value)
        return bracketed[1] if bracketed else value

    def reply(self, status: int, headers: Headers | None = None, body: str = "") -> SipMessage:
        echoed = {name: self.headers[name] for name in ("Via", "From", "To", "Call-ID", "CSeq")}
        return SipMessage(status_line(status), echoed | (headers or {}), body)


def status_line(status: int) -> str:
    return f"SIP/2.0 {status} {_REASONS.get(status, 'Refused')}"


class SipSocket(asyncio.DatagramProtocol):
    """Pairs responses with our requests, and has `serve` answer each of the box's requests once."""

    address: Address

    def __init__(self, serve: Callable[[SipMessage, Address], SipMessage | None]) -> None:
        self.progress: list[int] = []  # the provisional statuses that have come
        self._serve = serve
        self._awaited: dict[tuple[str, str], asyncio.Future[SipMessage]] = {}
        self._replies: dict[tuple[str, str], SipMessage | None] = {}

    async def open(self, host: str, port: int = 0) -> Self:
        loop = asyncio.get_running_loop()
        self._transport, _ = await loop.create_datagram_endpoint(lambda: self, local_addr=(host, port))
        self.address = self._transport.get_extra_info("sockname")
        return self

    def close(self) -> None:
        self._transport.close()

    def new_via(self) -> str:
        host, port = self.address
        return f"SIP/2.0/UDP {host}:{port};rport;branch=z9hG4bK{secrets.token_hex(8)}"

    def send(self, message: SipMessage, to: Address) -> None:
        self._transport.sendto(bytes(message), to)

    def respond(self, response: SipMessage, to: Address) -> None:
        """For a response that comes later than `serve`'s."""
        self._replies[response.transaction] = response
        self.send(response, to)

    async def ask(self, request: SipMessage, to: Address) -> SipMessage:
        """The final response; as in any SIP stack, a 408 of our own where none comes."""
        response = self._awaited[request.transaction] = asyncio.Future[SipMessage]()
        self.send(request, to)
        try:
            return await asyncio.wait_for(response, ANSWER_TIMEOUT_S)
        except TimeoutError:
            return request.reply(408)
        finally:
            del self._awaited[request.transaction]

    def datagram_received(self, data: bytes, source: Address) -> None:
        message = SipMessage.parse(data)
        if "CSeq" not in message.headers:  # a keep-alive
            return
        if message.status is None:
            if message.transaction not in self._replies:
                self._replies[message.transaction] = self._serve(message, source)
            if reply := self._replies[message.transaction]:
                self.send(reply, source)
        elif message.status < 200:
            self.progress.append(message.status)
        elif (response := self._awaited.get(message.transaction)) and not response.done():
            response.set_result(message)
