"""The trunk's side of one call's signalling, whichever side rang."""

import itertools
import secrets
from typing import Self

from appliance.telephony.loopback.sip import Address, Headers, SipMessage, SipSocket


class Dialog:
    def __init__(
        self, sip: SipSocket, box: Address, target: str, ours: str, theirs: str, call_id: str
    ) -> None:
        self.sip, self.box, self.id = sip, box, call_id
        self.ours = f"{ours};tag={secrets.token_hex(8)}"
        self.theirs = theirs
        self.contact = "<sip:trunk@{}:{}>".format(*sip.address)
        self._target = target
        self._route: Headers = {}
        self._sequence = itertools.count(1)

    @classmethod
    def begun_by(cls, invite: SipMessage, sip: SipSocket, box: Address) -> Self:
        headers = invite.headers
        return cls(sip, box, invite.uri("Contact"), headers["To"], headers["From"], headers["Call-ID"])

    async def ask(self, method: str, headers: Headers, body: str = "") -> SipMessage:
        own = self._headers(self.sip.new_via(), f"{next(self._sequence)} {method}")
        request = SipMessage(f"{method} {self._target} SIP/2.0", own | headers, body)
        response = await self.sip.ask(request, self.box)
        if method == "INVITE":
            self._acknowledge(request, response)
        return response

    def _acknowledge(self, invite: SipMessage, response: SipMessage) -> None:
        self.theirs = response.headers["To"]
        via = invite.headers["Via"]  # The ACK of a refusal belongs to the INVITE's transaction.
        if response.status == 200:
            via, self._target = self.sip.new_via(), response.uri("Contact")
            if proxy := response.headers.get("Record-Route"):
                self._route = {"Route": proxy}
        headers = self._headers(via, invite.headers["CSeq"].replace("INVITE", "ACK"))
        self.sip.send(SipMessage(f"ACK {self._target} SIP/2.0", headers), self.box)

    def _headers(self, via: str, sequence: str) -> Headers:
        return {
            "Via": via,
            "From": self.ours,
            "To": self.theirs,
            "Call-ID": self.id,
            "CSeq": sequence,
            "Contact": self.contact,
            "Max-Forwards": "70",
            **self._route,
        }
