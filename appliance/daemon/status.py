"""What the owner is told of the trunks, the engines and the calls in progress, and how they end a call."""

import asyncio
from collections.abc import Callable
from typing import Any
from weakref import WeakSet

from appliance.control.server import Command
from appliance.daemon.call import Call
from appliance.daemon.phone.switchboard import Switchboard
from appliance.daemon.reception import Reception
from appliance.outcomes import Outcome
from appliance.store import clock

LONGEST_GOODBYE_S = 15.0


class Oversight:
    def __init__(self, reception: Reception, switchboard: Callable[[], Switchboard | None]) -> None:
        self._reception, self._switchboard = reception, switchboard
        self.commands: dict[str, Command] = {"status": self.status, "say_goodbye": self.say_goodbye}
        self._leaving: WeakSet[Call] = WeakSet()

    async def status(self) -> dict[str, Any]:
        office = str(self._reception.office.folder.absolute())
        return status_of(self._reception, self._switchboard()) | {"office": office}

    async def say_goodbye(self, id: str) -> bool:
        """Returns at once, with whether the call was in progress. It ends when the goodbye has been said."""
        call = next((call for call in self._reception.calls if call.id == id), None)
        if call and not call.conversation.is_open:  # It still rings, or a machine has answered.
            _drop(call, "no_answer" if call.seat.desk.call.direction == "outbound" else "agent_hung_up")
        elif call and call not in self._leaving:
            self._leaving.add(call)
            call.turn_away("goodbye", "agent_hung_up")
            asyncio.get_running_loop().call_later(LONGEST_GOODBYE_S, _drop, call, "agent_hung_up")
        return call is not None


def _drop(call: Call, outcome: Outcome) -> None:
    if not call.outcome:
        call.hang_up(outcome)


def status_of(reception: Reception, board: Switchboard | None) -> dict[str, Any]:
    """There is no switchboard while the models load, or the phone process is being replaced."""
    settings, reports = reception.office.settings, board.registrations if board else {}
    trunks = [
        {
            "name": name,
            "registered": name in reports and reports[name].registered,
            "detail": reports[name].detail if name in reports else "not tried yet",
        }
        for name in settings.sip.trunks
    ]
    engines = [
        {
            "role": role,
            "name": engine.name,
            "ok": not engine.fault,
            "detail": engine.fault,
            "device": engine.device,
        }
        for role, engine in reception.models.in_use()
    ]
    calls = [
        {
            "id": call.id,
            "direction": facts.direction,
            "channel": facts.channel,
            "from": facts.caller,
            "to": facts.dialled,
            "agent": call.seat.agent_id,
            "duration_s": round((call.now - facts.answered_at).total_seconds()),
        }
        for call in (board.served if board else reception.calls)
        if (facts := call.seat.desk.call)
    ]
    return {
        "ready": board is not None,
        "draining": reception.is_draining,
        "fault": reception.fault,
        "clock": clock.read(reception.store.folder).doubt,
        "agents": list(reception.office.agents),
        "trunks": trunks,
        "engines": engines,
        "calls": calls,
        "max_calls": settings.max_calls,
        "legs": len(board.legs) if board else 0,
    }
