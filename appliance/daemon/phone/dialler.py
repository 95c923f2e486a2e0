"""The control commands that make a call, follow it and hang it up, and the limits that they keep to."""

import asyncio
import sqlite3
from collections.abc import Callable, Mapping
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial
from itertools import takewhile

from appliance.config.dialling import is_emergency
from appliance.config.directory import dialable
from appliance.config.office import SETTINGS_FILE, Office
from appliance.config.outbound import MOST_GOALS
from appliance.config.problems import unknown
from appliance.control.server import Command
from appliance.daemon.phone.outbound import OutboundCall
from appliance.daemon.phone.switchboard import Switchboard
from appliance.daemon.reception import Reception
from appliance.errors import DeskbellError
from appliance.language.text import tidy, words
from appliance.store import clock, reader

LONGEST_VALUE = 2000
_HOUR = timedelta(hours=1)


class Dialler:
    def __init__(self, reception: Reception, switchboard: Callable[[], Switchboard | None]) -> None:
        """There is no switchboard while the daemon or its phone process is starting."""
        self._reception, self._switchboard = reception, switchboard
        self._one_at_a_time = asyncio.Lock()  # or two requests could each find room for one more call
        self.commands: dict[str, Command] = {
            "call": self.call,
            "record": self.record,
            "hang_up": self.hang_up,
        }

    async def call(
        self,
        number: str,
        agent: str | None = None,
        variables: dict[str, str] | None = None,
        trunk: str | None = None,
        menu: list[str] | None = None,
    ) -> dict[str, str]:
        """Returns the record's `id` as soon as it is dialled."""
        reception, office = self._reception, self._reception.office
        number = _allowed(number, office)
        agent, trunk = _agent_and_trunk(agent, trunk, office)
        values = _checked(variables or {}, agent, office)
        if menu and (len(menu) > MOST_GOALS or not all(words(g) and len(g) <= LONGEST_VALUE for g in menu)):
            raise DeskbellError(f"A menu takes up to {MOST_GOALS} goals, each a few words such as 'billing'.")
        async with self._one_at_a_time:
            now = clock.read(reception.store.folder).now
            self._keep_to_the_rate(await reception.store.transact(partial(_dialled_lately, now=now)), now)
            if reception.office is not office:
                raise DeskbellError("The office has just changed. Try again.")
            board = self._with_a_line_free(agent, trunk)
            own = office.settings.sip.trunks[trunk]
            facts = reception.facts("sip", own.caller_id or own.username or "", number)
            facts = replace(facts, direction="outbound", variables=values)
            call, line = board.connect(reception, board.legs.dial(trunk, number), agent, facts)
            board.start(OutboundCall(call, line, board.legs, menu or ()).run())
        return {"id": call.id, "to": number}

    async def record(self, id: str) -> reader.Record:
        def read(db: sqlite3.Connection) -> reader.Record | None:
            is_known = db.execute("SELECT 1 FROM calls WHERE id = ?", (id,)).fetchone()
            return reader.record_of(db, id) if is_known else None

        if not (record := await self._reception.store.transact(read)):
            raise DeskbellError("No call has that id.")
        return record

    async def hang_up(self, id: str) -> None:
        """A call that is over already is no fault."""
        board = self._switchboard()
        for call in board.served if board else ():
            if call.id == id:
                call.hang_up("agent_hung_up")

    def _keep_to_the_rate(self, starts: list[datetime], now: datetime) -> None:
        most = self._reception.office.settings.dial.per_hour
        if len(starts) >= most:
            minutes = (starts[most - 1] + _HOUR - now) // timedelta(minutes=1) + 1
            raise DeskbellError(
                f"The box has made {len(starts)} calls in the last hour, and dial.per_hour is {most}."
                f" Try again in {minutes} min."
            )

    def _with_a_line_free(self, agent: str, trunk: str) -> Switchboard:
        settings = self._reception.office.settings
        if not (board := self._switchboard()):
            raise DeskbellError("The box is still starting. Try again in a moment.")
        if self._reception.is_draining:
            raise DeskbellError("The box is stopping. Try again when it is back.")
        if (registration := board.registrations.get(trunk)) and not registration.registered:
            raise DeskbellError(f"The trunk {trunk} is down: {registration.detail}")
        if not self._reception.can_hear(agent):
            raise DeskbellError(f"The agent {agent} cannot hear. `deskbell status` shows why.")
        if sum(call.seat.desk.call.direction == "outbound" for call in board.served) >= settings.dial.at_once:
            raise DeskbellError(
                f"The box is making as many calls as dial.at_once allows ({settings.dial.at_once})."
                " Try again when one has ended."
            )
        if len(board.served) >= max(1, settings.max_calls - 1):
            kept = ", and the last is kept for callers" * (settings.max_calls > 1)
            raise DeskbellError(f"No line is free: max_calls is {settings.max_calls}{kept}.")
        return board


def _allowed(given: str, office: Office) -> str:
    try:
        number = dialable(given[:200], office.settings.country)
    except ValueError as error:
        raise DeskbellError(f"{error}.") from None
    if refusal := office.settings.dial.refusal(number):
        if is_emergency(number, office.settings.country, office.settings.emergency_number):
            raise DeskbellError(f"{number} is an emergency number. If you need help, dial it from a phone.")
        raise DeskbellError(f"{refusal}, in {office.folder / SETTINGS_FILE}.")
    return number


def _agent_and_trunk(agent: str | None, trunk: str | None, office: Office) -> tuple[str, str]:
    """Whichever is not named goes with the other."""
    trunks = office.settings.sip.trunks
    if not trunks:
        raise DeskbellError(f"No trunk is set. Fill in sip.trunks in {office.folder / SETTINGS_FILE}.")
    if trunk is not None and trunk not in trunks:
        raise DeskbellError(unknown("trunk", trunk, trunks))
    agent = office.choose_agent(trunks[trunk].agent if trunk and agent is None else agent)
    if not office.agents[agent].enabled:
        raise DeskbellError(f"The agent {agent} is disabled.")
    its_own = (name for name, each in trunks.items() if agent in (each.agent, *each.numbers.values()))
    return agent, trunk or next(its_own, next(iter(trunks)))


def _checked(variables: Mapping[str, str], agent: str, office: Office) -> dict[str, str]:
    known = office.agents[agent].variables
    for name, value in variables.items():
        if name not in known:
            listed = ", ".join(known) or "none"
            raise DeskbellError(f"Unknown variable '{name}'. The `variables` of the agent {agent}: {listed}.")
        if len(value) > LONGEST_VALUE:
            raise DeskbellError(f"The variable '{name}' is longer than {LONGEST_VALUE:,} characters.")
    return {name: tidy(value) for name, value in variables.items()}


def _dialled_lately(db: sqlite3.Connection, now: datetime) -> list[datetime]:
    """Within the hour, newest first. From the records, so that a restart frees nothing."""
    rows = db.execute("SELECT started_at FROM calls WHERE direction = 'outbound' ORDER BY rowid DESC")
    starts = (datetime.fromisoformat(started) for (started,) in rows)
    return list(takewhile(lambda start: abs(now - start) < _HOUR, starts))  # the clock may have gone back
