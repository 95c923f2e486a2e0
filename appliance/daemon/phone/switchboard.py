"""Takes the calls that the phone process offers, and sees each one through."""

import asyncio
import logging
from collections import ChainMap
from collections.abc import Coroutine
from typing import Any

from appliance.conversation.desk import CallFacts
from appliance.daemon.call import Call
from appliance.daemon.phone.inbound import Inbound
from appliance.daemon.phone.legs import Leg, Legs
from appliance.daemon.phone.sip_line import SipLine
from appliance.daemon.reception import Reception
from appliance.outcomes import Outcome
from appliance.telephony import protocol as p
from appliance.telephony.client import Phone

log = logging.getLogger(__name__)

TOOLS_GRACE_S = 15  # for tools that are still at work when the daemon is stopped
PING_EVERY_S, MOST_UNANSWERED_PINGS = 2.0, 5


class Switchboard:
    """Lives as long as one phone process."""

    def __init__(self, reception: Reception, phone: Phone) -> None:
        self.reception, self.legs, self._phone = reception, Legs(phone), phone
        self._reports: dict[str, p.Registration] = {}
        self.outdated: dict[str, p.Registration] = {}  # trunks whose settings this process does not have
        self.registrations = ChainMap(self.outdated, self._reports)
        self.calls: list[Call] = []
        self.turned_away: set[Call] = set()
        self._unanswered_pings = 0
        self._tasks: set[asyncio.Task[None]] = set()

    @property
    def served(self) -> list[Call]:
        return [call for call in self.reception.calls if call not in self.turned_away]

    @property
    def is_full(self) -> bool:
        return len(self.served) >= self.reception.office.settings.max_calls

    async def run(self) -> None:
        """Returns when the phone process has gone."""
        async for event in self._phone.events():
            match event:
                case p.Registration():
                    self._report(event)
                case p.Ringing():
                    Inbound(self, event).begin()
                case p.Pong():
                    self._unanswered_pings = 0
                case p.Listening() | p.CannotListen() | p.LastWords():
                    pass
                case _:
                    self.legs.handle(event)

    async def watch(self) -> None:
        """Returns if the phone process hangs. In pings, not seconds: the daemon too may have stood still."""
        while self._unanswered_pings < MOST_UNANSWERED_PINGS:
            self._unanswered_pings += 1
            self._phone.send(p.Ping())
            await asyncio.sleep(PING_EVERY_S)
        log.error("The phone process does not respond")

    def connect(
        self, reception: Reception, leg: Leg, agent_id: str, facts: CallFacts
    ) -> tuple[Call, SipLine]:
        """The call is seen through to its record. It hears nothing until the line is told to `carry` it."""
        line = SipLine(leg, self.legs)
        call = reception.connect(agent_id, facts, line)
        call.log.extra = {**(call.log.extra or {}), "TRUNK": leg.trunk}
        call.log.info("Call on the trunk %s for the agent %s", leg.trunk, agent_id)
        self.calls.append(call)
        self.start(self._see_through(call))
        return call, line

    def start(self, work: Coroutine[Any, Any, None]) -> None:
        """For work on a call, which ends by itself once its legs have."""
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._reap)

    async def close(self, outcome: Outcome) -> None:
        """Ends the calls that are left, and waits for every record to be complete."""
        for call in self.calls:
            call.end(outcome)
        self.legs.lose()
        if self._tasks:
            await asyncio.wait(self._tasks, timeout=TOOLS_GRACE_S)
        for call in self.calls:
            call.abandon_tools()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def _report(self, standing: p.Registration) -> None:
        name, extra = standing.trunk, {"TRUNK": standing.trunk}
        self._reports[name] = standing
        registers = self.reception.office.settings.sip.trunks[name].registers
        if standing.registered:
            log.info("%s the trunk %s", "Registered to" if registers else "In touch with", name, extra=extra)
        else:
            state = "Not registered to" if registers else "Out of touch with"
            log.warning("%s the trunk %s: %s", state, name, standing.detail, extra=extra)

    def _reap(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            log.error("Work on a call failed with %s; run with --verbose for details", type(error).__name__)
            log.debug("Details:", exc_info=error)

    async def _see_through(self, call: Call) -> None:
        await call.finished()
        self.calls.remove(call)
        self.turned_away.discard(call)
