"""What becomes of a call that a trunk offers: refused, rung through to the staff, or answered."""

from __future__ import annotations

import logging
import time
from collections import Counter
from typing import TYPE_CHECKING, NamedTuple

from appliance.conversation.hours import keeps_closed_rules
from appliance.daemon.call import Call
from appliance.daemon.phone import transfers
from appliance.daemon.phone.sip_line import SipLine
from appliance.daemon.phone.transfers.search import bridge
from appliance.outcomes import Outcome
from appliance.telephony import protocol as p

if TYPE_CHECKING:
    from appliance.daemon.phone.switchboard import Switchboard

log = logging.getLogger(__name__)

BUSY_HERE, UNAVAILABLE, DECLINE = 486, 503, 603


class Apology(NamedTuple):
    phrase: str
    outcome: Outcome


BUSY = Apology("busy", "refused_capacity")
DISABLED = Apology("unavailable", "agent_hung_up")
BROKEN = Apology("unavailable", "provider_error")


class Inbound:
    def __init__(self, board: Switchboard, ringing: p.Ringing) -> None:
        self._board, self._leg = board, board.legs.offered(ringing)
        self._reception = board.reception.as_it_is()
        self._settings = self._reception.office.settings
        self._facts = self._reception.facts("sip", ringing.caller, ringing.dialled)
        self._agent_id = self._reception.office.agent_for(ringing.trunk, ringing.dialled)
        self._agent = self._reception.office.agents[self._agent_id]
        self._came_back = transfers.came_back(board, ringing)

    def begin(self) -> None:
        """Takes its line before it returns, so that a burst of calls cannot all find the last one free."""
        ring_first = self._agent.ring_first
        if self._came_back == "ours":
            log.warning("A transfer was forwarded back to the box. Check the forwarding on that phone")
            self._leg.reject(BUSY_HERE)
        elif self._facts.caller in self._settings.blocklist:
            log.info("Refused a caller who is blocked", extra={"TRUNK": self._leg.trunk})
            self._leg.reject(DECLINE)
        elif self._reception.is_draining and not self._came_back:
            log.warning("Refused a call: the box is stopping")
            self._leg.reject(UNAVAILABLE)
            self._reception.record_unanswered(self._agent_id, self._facts, BUSY.outcome)
        elif (
            ring_first
            and not self._came_back
            and not keeps_closed_rules(self._agent, self._facts, self._facts.answered_at)
        ):
            self._leg.alert()
            self._board.start(self._ring_the_staff(ring_first.to, ring_first.seconds))
        else:
            self._answer()

    async def _ring_the_staff(self, numbers: list[str], seconds: float) -> None:
        leg, began = self._leg, time.monotonic()
        caller_id = transfers.shown_number(self._settings, leg.trunk, self._facts.caller)
        with self._reception.held():
            staff = await transfers.ring_together(self._board.legs, leg, numbers, seconds, caller_id)
        if staff:
            leg.answer()
            bridge(leg, staff)
        if staff or leg.ending:
            outcome: Outcome = (
                "transferred" if staff else "gateway_lost" if self._board.legs.is_lost else "caller_hung_up"
            )
            self._reception.record_unanswered(self._agent_id, self._facts, outcome, time.monotonic() - began)
        else:
            self._answer()

    def _answer(self) -> None:
        board, apology = self._board, self._apology()
        # Saying "busy" takes a line too, so a flood gets it only so far.
        is_flooded = len(board.turned_away) >= self._settings.max_calls
        if apology is BUSY and (self._settings.when_full == "reject" or is_flooded):
            log.warning("Refused a call: all %d lines are busy (max_calls)", self._settings.max_calls)
            self._leg.reject(BUSY_HERE)
            self._reception.record_unanswered(self._agent_id, self._facts, BUSY.outcome)
            return
        call, line = board.connect(self._reception, self._leg, self._agent_id, self._facts)
        self._leg.answer()
        if apology:
            board.turned_away.add(call)
            board.start(self._turn_away(call, line, apology))
            return
        call.on_failure = lambda: board.start(self._turn_away(call, line, BROKEN))
        line.carry(call)
        call.ring()
        board.start(self._greet(call))

    def _apology(self) -> Apology | None:
        if self._board.is_full and not self._gets_the_spare_line():
            return BUSY
        if not self._agent.enabled:
            return DISABLED
        return None if self._reception.can_hear(self._agent_id) else BROKEN

    def _gets_the_spare_line(self) -> bool:
        """So that one number cannot shut everyone else out, and nobody has to be cut off to see to that."""
        holders = Counter(call.seat.desk.call.caller for call in self._board.served)
        return self._settings.max_calls > 1 and len(holders) == 1 and self._facts.caller not in holders

    async def _greet(self, call: Call) -> None:
        if await self._leg.answered():
            call.greet(after_a_failed_transfer=self._came_back == "returned")

    async def _turn_away(self, call: Call, line: SipLine, apology: Apology) -> None:
        leg, fallback = self._leg, self._settings.fallback
        leg.on_event = lambda event: None
        is_through = False
        if await leg.answered() and fallback and not self._came_back:
            is_through = await transfers.put_through(self._board, leg, fallback, self._facts.caller)
            call.log.info("The fallback number %s the call", "took" if is_through else "did not take")
        if is_through or leg.ending:
            call.end("transferred" if is_through and apology is DISABLED else apology.outcome)
        else:
            line.carry(call)
            call.turn_away(*apology)
