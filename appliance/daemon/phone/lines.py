"""Keeps a phone process running. It is replaced if it dies or hangs, and between calls for new settings."""

import asyncio
import contextlib
import logging
from typing import NoReturn

from msgspec.structs import replace

from appliance.config.office import SETTINGS_FILE, Office
from appliance.daemon.phone.switchboard import Switchboard
from appliance.daemon.phone.trunks import start_message
from appliance.daemon.reception import Reception
from appliance.daemon.soundtrack import make_sounds
from appliance.errors import DeskbellError
from appliance.outcomes import Outcome
from appliance.telephony import protocol
from appliance.telephony.client import START_TIMEOUT_S, CannotListenError, Phone

log = logging.getLogger(__name__)

RESTART_PAUSE_S = 1
LULL_EVERY_S = 0.1  # how often a change that waits for the calls to end looks whether they have
WAITS_FOR_CALLS = "the new settings take effect when the calls in progress have ended"


class Lines:
    def __init__(self, reception: Reception, phone: Phone) -> None:
        self.board: Switchboard | None = None  # while calls can be taken
        self.are_open = asyncio.Event()  # from the first time that they can
        self._reception, self._phone = reception, phone
        self._running = self._wanted = reception.office  # the one that the process has, and the newest
        self._refusal: str | None = None  # why no process could start for the newest
        self._is_asked = False
        self._is_due, self._is_settled = asyncio.Event(), asyncio.Event()
        self._closing: set[asyncio.Task[None]] = set()

    async def run(self) -> NoReturn:
        try:
            while True:
                if not await self._answer_calls():
                    log.error("The phone process stopped; starting another")
                    await asyncio.sleep(RESTART_PAUSE_S)
                await self._start_another()
        finally:
            await self._phone.close()
            await asyncio.gather(*self._closing)

    async def follow(self, office: Office) -> None:
        """For the moment that the reception has taken it. Waits for a new process, but not for any call."""
        self._wanted, self._refusal = office, None
        await self._settle()

    async def reconnect(self) -> None:
        """Tries the trunks again now, or when the calls have ended. A refused one may wait for minutes."""
        self._is_asked = True
        await self._settle()

    async def _settle(self) -> None:
        self._reconcile()
        if self._is_due.is_set():
            self._is_settled.clear()
            with contextlib.suppress(TimeoutError):  # `run` may be unable to start any process at all
                await asyncio.wait_for(self._is_settled.wait(), 2 * START_TIMEOUT_S)

    def _reconcile(self) -> None:
        wanted, running = start_message(self._wanted), start_message(self._running)
        if (self._is_asked or wanted != running) and not self._refusal:
            self._is_due.set()
        else:
            self._is_due.clear()
        # The process goes on offering calls from a trunk that the files no longer have.
        trunks, agents = dict(self._wanted.settings.sip.trunks), self._wanted.agents
        for name, trunk in self._running.settings.sip.trunks.items():
            if not {trunk.agent, *trunk.numbers.values()} <= {None, *agents}:
                trunk = trunk.model_copy(update={"agent": None, "numbers": {}})
            trunks.setdefault(name, trunk)
        self._reception.list_trunks(trunks)
        if self.board:
            self.board.outdated.clear()
            for name in (trunk.name for trunk in wanted.trunks if trunk not in running.trunks):
                self.board.outdated[name] = protocol.Registration(
                    name, False, self._refusal or WAITS_FOR_CALLS
                )

    async def _answer_calls(self) -> bool:
        """True if the process is to make way for one with other settings, and False if it has died."""
        board = self.board = Switchboard(self._reception, self._phone)
        self._reconcile()
        for sound in make_sounds(self._reception.office.agents.values()):
            self._phone.keep(sound)
        self._phone.send(protocol.Register())
        self.are_open.set()
        tasks = [asyncio.create_task(each) for each in (board.run(), board.watch(), self._lull(board))]
        outcome: Outcome = "agent_hung_up"
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            outcome = "gateway_lost"
            return any(task.result() for task in done)
        finally:
            self.board = None
            for task in tasks:
                task.cancel()
            # Their tools run on, and must not keep the phone from ringing again.
            closing = asyncio.create_task(board.close(outcome))
            self._closing.add(closing)
            closing.add_done_callback(self._closing.discard)
            await self._phone.close()

    async def _lull(self, board: Switchboard) -> bool:
        while not self._is_due.is_set() or len(board.legs):
            self._is_settled.set()
            await self._is_due.wait()
            await asyncio.sleep(LULL_EVERY_S)
        return True

    async def _start_another(self) -> None:
        while True:
            office = self._wanted if self._is_due.is_set() else self._running
            moves = office.settings.sip.listen.host != self._running.settings.sip.listen.host
            try:
                last, self._phone = self._phone, await start_phone(office, is_a_change=moves)
                self._phone.take_over_from(last)
                self._running, self._is_asked = office, False
                return
            except DeskbellError as error:
                log.error("%s", error)
                if office is self._wanted and self._is_due.is_set():
                    self._refusal = str(error)
                    self._reception.fault = f"{error} Until then the phone line keeps its earlier settings."
                    self._reconcile()
                else:
                    await asyncio.sleep(RESTART_PAUSE_S)


async def start_phone(office: Office, *, is_a_change: bool = False) -> Phone:
    """At boot the network may be yet to come. A change to an address that the box lacks is a slip."""
    sip = office.settings.sip
    try:
        return await Phone.start(replace(start_message(office), awaits_address=not is_a_change))
    except CannotListenError as error:
        causes = {
            "port_busy": "another program is using that port",
            "no_such_address": "this box has no such address",
        }
        if error.cause not in causes:
            raise DeskbellError(
                f"Cannot start SIP: {error.detail}. See {office.folder / SETTINGS_FILE}."
            ) from error
        raise DeskbellError(
            f"Cannot listen for SIP on {sip.listen}: {causes[error.cause]}."
            f" Change sip.listen in {office.folder / SETTINGS_FILE}."
        ) from error
