"""One call on a trunk, in either direction, from its INVITE to its end."""

# ruff: noqa: N802 (PJSIP names the callbacks)

import math
import time
from collections.abc import Callable
from typing import NamedTuple, Self

import pjsua2 as pj

from appliance.telephony.headers import Wire, custom_headers, identity
from appliance.telephony.process.account import Account
from appliance.telephony.process.audio import CallAudio
from appliance.telephony.process.fingers import Fingers
from appliance.telephony.process.keys import BARE_KEY, KeyEvent, KeyReader, body_type
from appliance.telephony.process.last_words import Will
from appliance.telephony.process.media import Media
from appliance.telephony.process.options import options
from appliance.telephony.process.referral import News, Outcome, Referral
from appliance.telephony.process.swig import callback, destroy
from appliance.telephony.process.transactions import EXPENDABLE, Shield, accept
from appliance.telephony.process.trunk_call import TrunkCall
from appliance.telephony.protocol import Dial, Ended, Event, Key, Pressed, Transfer, TransferEnded
from appliance.telephony.uris import printable

# A BYE or a REFER empties the far end's jitter buffer, with the last word still in it.
LAST_WORD_S = 0.3

_KEY_IS_OVER = 2  # PJMEDIA_STREAM_DTMF_IS_END


class Exchange(NamedTuple):
    """What all calls share."""

    send: Callable[[Event], None]
    shield: Shield
    media_timeout_s: float


class Call(TrunkCall):
    def __init__(
        self, account: Account, audio: CallAudio, exchange: Exchange, slot: int = pj.PJSUA_INVALID_ID
    ) -> None:
        """`slot` is that of a call that is coming in. One without is yet to be dialled."""
        super().__init__(account, slot)
        self.audio = audio
        self.fingers = Fingers(self, lambda mark: exchange.send(Pressed(audio.call, mark)))
        self.ended = False
        self._account = account
        self._send, self._shield = exchange.send, exchange.shield
        self._media = Media(self, audio, exchange.media_timeout_s)
        self._keys = KeyReader()
        self.will = Will(audio.call, account)
        self._is_outgoing = slot == pj.PJSUA_INVALID_ID
        self._owes_answer = not self._is_outgoing
        self._is_dialling = False
        self._is_confirmed = False
        self._hang_up_at = math.inf
        self._referral: Referral | None = None
        self._refers: list[int] = []  # the CSeq of each that has been sent
        self._partner: Call | None = None

    def dial(self, order: Dial) -> None:
        self._is_dialling = True
        try:
            sender, asserted = identity(self._account.trunk, order.caller_id)
            headers = asserted | custom_headers(order.headers)
            self.makeCall(self._account.address_for(order.to), options(headers=headers, sender=sender))
        except ValueError as error:
            self._finish(pj.PJSIP_SC_BAD_REQUEST, str(error))
        except pj.Error as error:
            self._finish(pj.PJSIP_SC_SERVICE_UNAVAILABLE, error.reason)
        self._is_dialling = False
        if self.ended:
            destroy(self)

    def alert(self) -> None:
        if self._owes_answer:
            self.answer(options(pj.PJSIP_SC_RINGING))

    def pick_up(self) -> None:
        if self._owes_answer:
            self._owes_answer = False
            self.answer(options(pj.PJSIP_SC_OK))

    def reject(self, status: int) -> None:
        if self._owes_answer:
            self.hangup(options(status if 400 <= status < 700 else pj.PJSIP_SC_DECLINE))

    def hang_up(self) -> None:
        self.audio.close()
        self._hang_up_at = self.audio.last_sound_at + LAST_WORD_S

    def abandon(self) -> None:
        """Ends the call without waiting for PJSIP to agree. The destructor hangs up if it still can."""
        self._finish(pj.PJSIP_SC_INTERNAL_SERVER_ERROR, "the phone process gave up on the call")

    def join(self, other: Self) -> None:
        if other is not self and not (self._partner or other._partner):
            self._partner, other._partner = other, self
            self.audio.relay_to(other.audio)
            other.audio.relay_to(self.audio)

    def transfer(self, order: Transfer, now: float) -> None:
        if self._referral or not self.audio.connected:
            self._send(TransferEnded(order.call, False, "the call cannot be transferred now"))
            return
        try:
            self._referral = Referral(self, self._account, order, self.audio.last_sound_at + LAST_WORD_S, now)
        except ValueError as error:
            self._send(TransferEnded(order.call, False, str(error)))

    def tick(self, now: float) -> None:
        if self._referral and self._referral.outcome:
            self._end_transfer(self._referral.outcome)
        if now >= self._hang_up_at:
            self._end_transfer(Outcome(False, "the call was hung up"))
            self.hangup(options(pj.PJSIP_SC_TEMPORARILY_UNAVAILABLE if self._owes_answer else 0))
        elif self._is_confirmed and self._hang_up_at == math.inf:
            self.follow_trunk(now)
            self._media.tick(now)
            if self._media.has_just_fallen_silent(now):
                self._account.check_in()
            if self._referral:
                self._media.expect_packets(now)  # a trunk may send none while it rings someone else
                self._referral.tick(now)
            elif self._media.has_died(now):
                self.hang_up()
            elif self.audio.connected:
                self.fingers.tick(now)

    def _end_transfer(self, outcome: Outcome) -> None:
        if self._referral:
            self._referral = None
            self._send(TransferEnded(self.audio.call, *outcome))

    def _finish(self, status: int, detail: str) -> None:
        if self.ended:
            return
        self.ended = True
        self.audio.close()
        if self._referral:
            self._end_transfer(self._referral.at_end_of_call())
        never_answered = self._is_outgoing and not self._is_confirmed
        self._send(Ended(self.audio.call, status, detail) if never_answered else Ended(self.audio.call))
        if self._partner:
            self._partner.hang_up()
        self._media.close()
        if not self._is_dialling:  # makeCall has yet to write to the object
            destroy(self)  # here and no later: the very next packet may be given this slot

    def _pressed(self, key: str | None) -> None:
        if key and self._partner:
            self._partner.fingers.pass_on(key)
        elif key and self._is_confirmed:
            self._send(Key(self.audio.call, key))

    @callback
    def onCallState(self, _: pj.OnCallStateParam) -> None:
        info = self.getInfo()
        if info.state == pj.PJSIP_INV_STATE_CONFIRMED:
            self._is_confirmed = True
            self._media.expect_packets(time.monotonic())
        elif info.state == pj.PJSIP_INV_STATE_DISCONNECTED:
            self._finish(info.lastStatusCode, printable(info.lastReason))

    @callback
    def onCallMediaState(self, _: pj.OnCallMediaStateParam) -> None:
        self._media.reconnect(time.monotonic())

    @callback
    def onDtmfEvent(self, event: pj.OnDtmfEventParam) -> None:
        if event.method == pj.PJSUA_DTMF_METHOD_RFC2833:  # Of an INFO, PJSIP reads "11" as 1 and not as #.
            packet = KeyEvent(event.digit, event.timestamp, event.duration, bool(event.flags & _KEY_IS_OVER))
            self._pressed(self._keys.from_rtp(packet, time.monotonic()))

    @callback
    def onCallTsxState(self, change: pj.OnCallTsxStateParam) -> None:
        event = change.e.body.tsxState
        if event.tsx.state == pj.PJSIP_TSX_STATE_CALLING and event.tsx.method in EXPENDABLE:
            self._note_own_request(Wire.parse(event.tsx.lastTx.wholeMsg))
        elif event.tsx.state == pj.PJSIP_TSX_STATE_TRYING and event.tsx.role == pj.PJSIP_ROLE_UAS:
            self._note_request(event)
        if event.tsx.method == "INVITE" and not self.ended:
            self._update_will(event)

    def _update_will(self, event: pj.TsxStateEvent) -> None:
        words = None
        if event.type == pj.PJSIP_EVENT_TX_MSG:
            words = self.will.sent(Wire.parse(event.src.tdata.wholeMsg))
        elif event.type == pj.PJSIP_EVENT_RX_MSG:
            words = self.will.received(Wire.parse(event.src.rdata.wholeMsg), event.src.rdata.srcAddress)
        if words:
            self._send(words)

    def _note_own_request(self, sent: Wire) -> None:
        request = self._shield.cover(sent, time.monotonic())
        if request.method == "REFER" and self._referral:
            self._refers.append(request.sequence)
            self._referral.sent(request)

    def _note_request(self, event: pj.TsxStateEvent) -> None:
        request = Wire.parse(event.src.rdata.wholeMsg)
        match event.tsx.method:
            case "OPTIONS":  # how some trunks ask whether the call is still up, as others do by an empty INFO
                accept(event)
            case "INFO":
                self._pressed(self._keys.from_info(request, time.monotonic()))
                if not request.body or body_type(request) == BARE_KEY:
                    accept(event)
            case "NOTIFY" if self._refers:
                accept(event)
                if news := News.read(request):
                    self._note_news(news)

    def _note_news(self, news: News) -> None:
        if self._referral:
            self._referral.notified(news, self._refers)
        if news.is_success:  # even of a transfer that was given up on: the caller has gone
            self.hang_up()

    @callback
    def onCallTransferRequest(self, request: pj.OnCallTransferRequestParam) -> None:
        request.statusCode = pj.PJSIP_SC_FORBIDDEN  # by default PJSIP dials whatever a REFER names

    @callback
    def onCallReplaceRequest(self, request: pj.OnCallReplaceRequestParam) -> None:
        request.statusCode = pj.PJSIP_SC_FORBIDDEN  # such an INVITE would pass the check on its source

    def onCallRedirected(self, _: pj.OnCallRedirectedParam) -> int:
        return int(pj.PJSIP_REDIRECT_REJECT)  # the office has listed the number, not where it may point


def refuse(account: Account, slot: int, status: int) -> None:
    """Turns an INVITE away without the daemon hearing of it."""
    call = pj.Call(account, slot)
    call.hangup(options(status))
    destroy(call)
