"""What SIP headers say of a call, and what the box says in them."""

import re
from collections.abc import Mapping
from typing import NamedTuple, Self

from appliance.telephony.protocol import Ringing, Trunk
from appliance.telephony.uris import address_of, is_dialable, printable, user_in

MOST_HEADERS = 32
LONGEST_NAME = 64
LONGEST_VALUE_IN = 512
LONGEST_VALUE_OUT = 256

_CUSTOM = re.compile(r"x-[a-z0-9_.-]+|user-to-user", re.IGNORECASE | re.ASCII)
_OF_INTEREST = ("diversion", "history-info", "user-agent")
_COMPACT = {
    "f": "from",
    "t": "to",
    "c": "content-type",
    "o": "event",
    "v": "via",
    "i": "call-id",
    "m": "contact",
}
_WITHHELD = re.compile(r"anonymous|restricted|private|unavailable|unknown", re.IGNORECASE)


class Wire(NamedTuple):
    """A message that PJSIP has accepted, of which its Python binding gives only the text."""

    first_line: str
    headers: dict[str, str]  # in lower case, with repeated ones joined by commas
    body: str

    @classmethod
    def parse(cls, message: str) -> Self:
        head, *body = re.split(r"\r?\n\r?\n", message.lstrip(), maxsplit=1)
        first_line, *lines = re.split(r"\r?\n", re.sub(r"\r?\n[ \t]+", " ", head))
        values: dict[str, list[str]] = {}
        for line in lines:
            name, _, value = line.partition(":")
            name = name.strip().lower()
            values.setdefault(_COMPACT.get(name, name), []).append(value.strip())
        return cls(first_line, {name: ", ".join(each) for name, each in values.items()}, "".join(body))

    def header(self, name: str) -> str:
        return self.headers.get(name, "")


def ringing(call: int, trunk: Trunk, invite: Wire) -> Ringing:
    names = [name for name in invite.headers if name in _OF_INTEREST or _is_custom(name)]
    names.sort(key=lambda name: name.startswith("x-"))  # so that a flood of those crowds out no other
    headers = {name: printable(invite.headers[name])[:LONGEST_VALUE_IN] for name in names[:MOST_HEADERS]}
    return Ringing(call, trunk.name, _caller(invite), _dialled(invite, trunk), headers)


def _caller(invite: Wire) -> str:
    """A trunk may assert the number of someone who has withheld it, and trusts us not to show it."""
    claimed = invite.header("from")
    caller = user_in(invite.header("p-asserted-identity")) or user_in(claimed)
    is_withheld = (
        {"id", "user"} & set(re.findall(r"\w+", invite.header("privacy").lower()))
        or "@anonymous.invalid" in claimed.lower()
        or any(_WITHHELD.fullmatch(user) for user in (caller, user_in(claimed)))
    )
    return "" if is_withheld else caller[:LONGEST_NAME]


def _dialled(invite: Wire, trunk: Trunk) -> str:
    """A registrar sends every number to the address that we registered, and names it in another header."""
    target = user_in(invite.first_line.split()[1])
    if target in ("", trunk.username):
        target = user_in(invite.header("p-called-party-id")) or user_in(invite.header("to")) or target
    return target[:LONGEST_NAME]


def custom_headers(headers: Mapping[str, str]) -> dict[str, str]:
    """Values may hold a caller's words, so they are mended rather than refused."""
    for name in headers:
        if not _is_custom(name):
            raise ValueError(f"the header {name!r} neither starts with X- nor is User-to-User")
    return {name: printable(" ".join(value.split()))[:LONGEST_VALUE_OUT] for name, value in headers.items()}


def _is_custom(name: str) -> bool:
    return len(name) <= LONGEST_NAME and bool(_CUSTOM.fullmatch(name))


class Identity(NamedTuple):
    sender: str  # for From; the account's own where empty
    headers: dict[str, str]


def identity(trunk: Trunk, caller_id: str) -> Identity:
    """A registrar finds the account by From, so there the caller ID must go in other headers.

    A trunk with no registration knows us by address or by password, and reads From. A caller ID that is no
    number gives way to the trunk's own, since it may be whatever a caller's network sent.
    """
    number = next(filter(is_dialable, (caller_id, trunk.caller_id)), None)
    if number is None:
        return Identity("", {})
    domain = trunk.domain or trunk.server
    shown = address_of(number, domain)
    if not trunk.register:
        return Identity(shown, {"P-Asserted-Identity": shown})
    sender = f'"{number}" {address_of(trunk.username, domain)}'
    return Identity(sender, {"P-Asserted-Identity": shown, "P-Preferred-Identity": shown})
