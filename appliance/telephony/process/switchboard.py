"""The main loop: the daemon's commands on one side, PJSIP's events on the other."""

import contextlib
import itertools
import logging
import os
import threading
import time
from collections import deque
from collections.abc import Iterator

import pjsua2 as pj

from appliance.telephony import protocol as p
from appliance.telephony.headers import Wire, ringing
from appliance.telephony.process.account import Account
from appliance.telephony.process.audio import CallAudio
from appliance.telephony.process.call import Call, Exchange, refuse
from appliance.telephony.process.endpoint import start_endpoint
from appliance.telephony.process.last_words import Executor
from appliance.telephony.process.link import Link
from appliance.telephony.process.transactions import Shield
from appliance.telephony.process.trunks import Trunks

# Only SIP can wake PJSIP's poll, so signalling commands wait for this long. Audio never does.
BUSY_POLL_MS = 10
IDLE_POLL_MS = 50
GOODBYE_S = 2

log = logging.getLogger(__name__)


class Switchboard:
    def __init__(self, link: Link, settings: p.Start, *, trace: bool) -> None:
        self._link = link
        self._daemon_pid = os.getppid()
        self._endpoint = start_endpoint(trace=trace)
        self._trunks = Trunks(self._endpoint, settings, link.send, self._offered)
        self._exchange = Exchange(link.send, Shield(), settings.media_timeout_s)
        self._executor = Executor()
        self._calls: dict[int, Call] = {}
        self._audio: dict[int, CallAudio] = {}  # for the reader, which may be ahead of a Dial
        self._sounds: dict[int, bytes] = {}
        self._call_numbers = itertools.count(1)
        self._signalling: deque[p.Command] = deque()
        self._taking_calls = False
        self._stopping = False

    def run(self, commands: Iterator[p.Command]) -> None:
        outcome = self._trunks.open()
        self._link.send(outcome)
        if isinstance(outcome, p.CannotListen):
            return
        threading.Thread(target=self._read, args=[commands], name="commands", daemon=True).start()
        # A child of the daemon may keep the socket open after the daemon has died.
        while not self._stopping and os.getppid() == self._daemon_pid:
            self._turn()
        self._say_goodbye()

    def stop(self) -> None:
        """From any thread, or a signal handler."""
        self._stopping = True

    def _read(self, commands: Iterator[p.Command]) -> None:
        try:
            for command in commands:
                if isinstance(command, p.Dial):
                    self._audio[command.call] = CallAudio(command.call, self._link.send)
                if not isinstance(command, p.Play | p.Flush):
                    self._signalling.append(command)
                elif audio := self._audio.get(command.call):
                    if isinstance(command, p.Play):
                        audio.play(command.pcm, command.mark)
                    else:
                        audio.flush()
        finally:
            self.stop()

    def _turn(self) -> None:
        self._endpoint.libHandleEvents(BUSY_POLL_MS if self._calls else IDLE_POLL_MS)
        now = time.monotonic()
        while self._signalling:
            self._obey(self._signalling.popleft(), now)
        self._trunks.tick(now)
        self._executor.tick(now)
        self._exchange.shield.tick(now)
        for number, call in list(self._calls.items()):
            if call.ended:
                del self._calls[number], self._audio[number]
            else:
                with _ending_on_error(call):
                    call.tick(now)
        self._link.drain()

    def _obey(self, command: p.Command, now: float) -> None:
        match command:
            case p.Register():
                self._taking_calls = not self._stopping
                self._trunks.register()
            case p.Ping():
                self._link.send(p.Pong())
            case p.Keep(number, pcm):
                self._sounds[number] = pcm
            case p.Loop(number, sound, layer, volume) if call := self._live(number):
                call.audio.loop(self._sounds[sound] if isinstance(sound, int) else sound, layer, volume)
            case p.LastWords():
                if account := self._trunks.accounts.get(command.trunk):
                    self._executor.take(command, account, now)
            case p.Dial():
                self._dial(command)
            case p.Join():
                self._join(self._live(command.call), self._live(command.other))
            case _ if not isinstance(command, p.Start) and (call := self._live(command.call)):
                with _ending_on_error(call):
                    _apply(command, call, now)

    def _live(self, number: int) -> Call | None:
        call = self._calls.get(number)
        return call if call and not call.ended else None

    def _dial(self, order: p.Dial) -> None:
        account = self._trunks.accounts.get(order.trunk)
        if account and not self._stopping:
            call = self._calls[order.call] = Call(account, self._audio[order.call], self._exchange)
            call.dial(order)
        else:
            self._audio.pop(order.call).close()
            detail = "the phone process is stopping" if account else f"no trunk is named {order.trunk!r}"
            self._link.send(p.Ended(order.call, pj.PJSIP_SC_SERVICE_UNAVAILABLE, detail))

    def _join(self, one: Call | None, other: Call | None) -> None:
        if one and other:
            one.join(other)
        elif left_alone := one or other:  # as if the other had ended a moment later
            left_alone.hang_up()

    def _offered(self, account: Account, invite: pj.OnIncomingCallParam) -> None:
        if not self._taking_calls:
            refuse(account, invite.callId, pj.PJSIP_SC_SERVICE_UNAVAILABLE)
        else:
            number = next(self._call_numbers)
            offer = ringing(number, account.trunk, request := Wire.parse(invite.rdata.wholeMsg))
            audio = self._audio[number] = CallAudio(number, self._link.send)
            self._calls[number] = Call(account, audio, self._exchange, invite.callId)
            self._calls[number].will.received(request, invite.rdata.srcAddress)
            self._link.send(offer)

    def _say_goodbye(self) -> None:
        self._taking_calls = False
        for call in self._calls.values():
            call.hang_up()
        self._trunks.unregister()
        deadline = time.monotonic() + GOODBYE_S
        while time.monotonic() < deadline and (
            self._calls or self._signalling or self._trunks.are_registered
        ):
            self._turn()


def _apply(command: p.Command, call: Call, now: float) -> None:
    match command:
        case p.Alert():
            call.alert()
        case p.Answer():
            call.pick_up()
        case p.Reject(status=status):
            call.reject(status)
        case p.Press(keys=keys, mark=mark):
            call.fingers.press(keys, mark)
        case p.Transfer():
            call.transfer(command, now)
        case p.HangUp():
            call.hang_up()


@contextlib.contextmanager
def _ending_on_error(call: Call) -> Iterator[None]:
    """What PJSIP will not do for one call costs that call, not the process."""
    try:
        yield
    except pj.Error as error:
        log.warning("Ending a call: %s", error.info())
        call.abandon()
