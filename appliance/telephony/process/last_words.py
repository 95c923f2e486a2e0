"""The message that would end a call, written ahead of time in case this process is killed.

PJSIP cannot take up a dialog that another process began, so the next one sends that text as it is.
"""

import re
import secrets
from dataclasses import dataclass

from appliance.telephony.headers import Wire
from appliance.telephony.process import abi
from appliance.telephony.process.account import Account
from appliance.telephony.process.addresses import Target, is_address
from appliance.telephony.protocol import LastWords

# PJSIP counts a dialog's requests from below 32,768, and the far end must accept a gap (RFC 3261, 12.2.2).
BYE_SEQUENCE = 1_000_000
PAUSES_S = (0.5, 1, 2)  # between copies over UDP. Nobody is left to read the answer.
CONNECTION_PATIENCE_S = 120  # A daemon that is starting connects only once its models are loaded.

_ADDRESS = re.compile(r"<[^>]*>")
_QUOTED = re.compile(r'"(?:[^"\\]|\\.)*"')
_HOST = re.compile(r"sips?:(?:[^@]*@)?([0-9.]+)(?::([0-9]{1,5}))?(?:[;>?]|$)")


class Will:
    """Follows one call's INVITEs, and rewrites its last words as the call goes from ringing to talking."""

    def __init__(self, call: int, account: Account) -> None:
        self._call, self._account = call, account
        self._invite: Wire | None = None  # the last that the far end sent
        self._dialog: list[str] = []
        self._routes: list[str] = []
        self._peer = Target("", 0)

    def sent(self, message: Wire) -> LastWords | None:
        status = _status(message)
        if status == 200 and self._invite:
            return self._bye(message, self._invite, ours="to", theirs="from")
        if self._dialog:
            return None
        copied = [f"{name}: {message.header(name)}" for name in ("via", "from", "to", "call-id")]
        number = message.header("cseq").split()[0]
        if status == 180:
            return self._words(
                self._peer, "SIP/2.0 503 Service Unavailable", *copied, f"CSeq: {number} INVITE"
            )
        if not status and (server := self._account.target):
            first = message.first_line.replace("INVITE", "CANCEL", 1)
            routes = [f"Route: {route}" for route in _addresses(message.header("route"))]
            return self._words(server, first, *copied, *routes, f"CSeq: {number} CANCEL", "Max-Forwards: 70")
        return None

    def received(self, message: Wire, source: str) -> LastWords | None:
        address, _, port = source.rpartition(":")
        self._peer = Target(address, int(port))
        if not (status := _status(message)):
            self._invite = message
        return self._bye(message, message, ours="from", theirs="to") if status == 200 else None

    def _bye(self, answer: Wire, far: Wire, ours: str, theirs: str) -> LastWords | None:
        """A later INVITE can move the far end, but changes neither the dialog's names nor its route."""
        if not self._dialog:
            names = {"From": ours, "To": theirs, "Call-ID": "call-id"}
            self._dialog = [f"{name}: {answer.header(source)}" for name, source in names.items()]
            self._routes = _addresses(answer.header("record-route"))[:: 1 if ours == "to" else -1]
        if not (contact := far.header("contact")):
            return None
        target = next(iter(_addresses(contact)), contact.partition(";")[0]).strip("<>")
        listener = self._account.listener
        via = f"SIP/2.0/{listener.transport.upper()} {listener.host}:{listener.port}"
        return self._words(
            self._next_hop([*self._routes, target][0]),
            f"BYE {target} SIP/2.0",
            f"Via: {via};rport;branch=z9hG4bK{secrets.token_hex(8)}",
            *(f"Route: {route}" for route in self._routes),
            *self._dialog,
            f"CSeq: {BYE_SEQUENCE} BYE",
            "Max-Forwards: 70",
        )

    def _next_hop(self, uri: str) -> Target:
        """Only ever one of the trunk's own addresses."""
        found = _HOST.match(uri.lstrip("<"))
        if found and is_address(found[1]) and self._account.admits(found[1]) and int(found[2] or 0) < 65536:
            return Target(found[1], int(found[2] or 5060))
        return self._peer

    def _words(self, to: Target, *lines: str) -> LastWords:
        text = "\r\n".join([*lines, "Content-Length: 0", "", ""])
        return LastWords(self._call, self._account.trunk.name, *to, text.encode(errors="replace"))


@dataclass
class _Letter:
    words: LastWords
    account: Account
    due_at: float
    pauses_s: list[float]


class Executor:
    """Sends the last words of the process before this one."""

    def __init__(self) -> None:
        self._letters: list[_Letter] = []

    def take(self, words: LastWords, account: Account, now: float) -> None:
        self._letters.append(_Letter(words, account, now, list(PAUSES_S)))

    def tick(self, now: float) -> None:
        self._letters = [each for each in self._letters if now < each.due_at or _is_still_owed(each, now)]


def _is_still_owed(letter: _Letter, now: float) -> bool:
    words, connection = letter.words, letter.account.connection
    if letter.account.trunk.transport != "udp":
        if connection:
            abi.send_text(words.text, connection.peer, connection)
        return not connection and now < letter.due_at + CONNECTION_PATIENCE_S
    abi.send_text(words.text, Target(words.address, words.port))
    if not letter.pauses_s:
        return False
    letter.due_at = now + letter.pauses_s.pop(0)
    return True


def _status(message: Wire) -> int | None:
    return int(message.first_line.split()[1]) if message.first_line.startswith("SIP/") else None


def _addresses(header: str) -> list[str]:
    return _ADDRESS.findall(_QUOTED.sub("", header))
