"""What the daemon and the phone process say to each other.

`call` numbers are never reused, unlike PJSIP's slots, so a late command cannot reach a newer call. The phone
process numbers the calls that come in, from 1 up, and the daemon those that it dials, from -1 down.
Audio is 16-bit mono at 16 kHz, whatever the codec.
"""

from typing import Literal

import msgspec

from appliance.audio.mixer import Layer
from appliance.telephony.trunk import Network as Network
from appliance.telephony.trunk import Trunk as Trunk

KEYS = "0123456789*#ABCD"  # in the order of their RFC 4733 event codes


class Message(msgspec.Struct, frozen=True, tag=True, array_like=True):
    pass


# From the daemon


class Start(Message, frozen=True):
    """Always first. Answered by Listening or CannotListen."""

    host: str
    port: int  # 0 for any free one
    trunks: list[Trunk]
    network: Network = Network()
    media_timeout_s: float = 60  # a call that brings neither RTP nor RTCP for this long is ended
    awaits_address: bool = True  # or else a `host` that the box does not have is CannotListen


class Register(Message, frozen=True):
    """The daemon can answer now. Until then nothing is registered and calls are refused."""


class Ping(Message, frozen=True):
    """Answered by Pong, from the loop that serves SIP."""


class Dial(Message, frozen=True):
    """Answered by Connected once it is picked up, and in any case by Ended. HangUp cancels it."""

    call: int
    trunk: str
    to: str  # a number, an extension or a SIP URI
    caller_id: str = ""  # the trunk's own where empty, or no number
    headers: dict[str, str] = {}  # X- and User-to-User only; a value is cut at 256 characters


class Alert(Message, frozen=True):
    """The caller hears it ring. An Answer or a Reject is still owed."""

    call: int


class Answer(Message, frozen=True):
    call: int


class Reject(Message, frozen=True):
    call: int
    status: int


class Play(Message, frozen=True):
    """Queues audio. Played carries `mark` back once the last sample has gone out."""

    call: int
    pcm: bytes
    mark: int


class Flush(Message, frozen=True):
    """Drops whatever is queued. Answered by Flushed."""

    call: int


class Keep(Message, frozen=True):
    """A sound for any call's Loop, so that it is sent only once."""

    number: int
    pcm: bytes


class Loop(Message, frozen=True):
    """Plays round and round, under whatever is queued, until the layer's next Loop. An empty one stops it.

    The sound that a layer has already goes on from where it is. While `hold` plays, the others are silent.
    """

    call: int
    sound: bytes | int  # or the number under which it is kept
    layer: Layer = "hold"
    volume: float = 1


class Press(Message, frozen=True):
    """Sends keys, where a comma is a pause of half a second. Pressed carries `mark` back after the last."""

    call: int
    keys: str
    mark: int


class Join(Message, frozen=True):
    """From now on the two hear each other, and what is played to each. When one ends, so does the other.

    Their loops stop, keys are passed across, and neither Audio nor Key is sent for either any more.
    """

    call: int
    other: int


class Transfer(Message, frozen=True):
    """A cold transfer by REFER. Answered by TransferEnded, before any Ended."""

    call: int
    to: str  # a number, an extension or a SIP URI
    headers: dict[str, str] = {}  # for the INVITE that the trunk then sends
    timeout_s: float = 45


class HangUp(Message, frozen=True):
    """Drops whatever is queued, but lets what has gone out reach the caller's ear."""

    call: int


class LastWords(Message, frozen=True):
    """The SIP message that would end a call as it now stands. It goes both ways.

    The phone process sends one whenever that changes. If it dies, the daemon hands them to the next to send.
    """

    call: int
    trunk: str
    address: str
    port: int
    text: bytes


CallCommand = Dial | Alert | Answer | Reject | Play | Flush | Loop | Press | Join | Transfer | HangUp
Command = Start | Register | Ping | Keep | LastWords | CallCommand


# From the phone process


class Listening(Message, frozen=True):
    port: int = 0


class CannotListen(Message, frozen=True):
    cause: Literal["port_busy", "no_such_address", "other"]
    detail: str


class Pong(Message, frozen=True):
    pass


class Registration(Message, frozen=True):
    trunk: str
    registered: bool
    detail: str


class Ringing(Message, frozen=True):
    """A trunk offers a call. The daemon owes an Answer or a Reject."""

    call: int
    trunk: str
    caller: str  # the user part of the address, as the trunk sent it; empty if withheld
    dialled: str
    headers: dict[str, str] = {}  # its X- headers, User-to-User, Diversion, History-Info and User-Agent


class Connected(Message, frozen=True):
    """The call is answered and audio flows. Sent once."""

    call: int


class Audio(Message, frozen=True):
    """20 ms from the caller, with what went out to them in the same 20 ms."""

    call: int
    heard: bytes
    played: bytes


class Played(Message, frozen=True):
    call: int
    mark: int


class Flushed(Message, frozen=True):
    """`mark` was cut off after `samples` of it had gone out; None when nothing was playing."""

    call: int
    mark: int | None
    samples: int


class Key(Message, frozen=True):
    """The far end has pressed one."""

    call: int
    key: str


class Pressed(Message, frozen=True):
    call: int
    mark: int


class TransferEnded(Message, frozen=True):
    call: int
    succeeded: bool
    detail: str
    refused: bool = False  # The trunk did not take the REFER, so nobody has been rung.
    status: int = 0  # with which the destination answered, as far as the trunk has said


class Ended(Message, frozen=True):
    """The last word on every call that rang, whoever ended it."""

    call: int
    status: int = 0  # for a Dial that was never answered, the SIP status that ended it
    detail: str = ""


CallEvent = Connected | Audio | Played | Flushed | Key | Pressed | TransferEnded | Ended
Event = Listening | CannotListen | Pong | Registration | Ringing | LastWords | CallEvent
