"""Keeps a call's audio connected to its RTP stream, and watches for the far end's packets."""

import math

import pjsua2 as pj

from appliance.telephony.process.audio import CallAudio
from appliance.telephony.process.port import Port
from appliance.telephony.process.swig import destroy

# The far end's media may open after its ACK, and would lose the greeting's first word. Its first
# packet shows that it is open, but one that suppresses silence may send none.
FIRST_PACKET_WAIT_S = 0.5

SUSPECT_SILENCE_S = 2
SUSPECT_EVERY_S = 15  # a far end that suppresses silence must not have its trunk asked at every pause
LONGEST_HOLD_S = 1800  # a holder owes us no packets, but may vanish like anyone else


class Media:
    def __init__(self, call: pj.Call, audio: CallAudio, timeout_s: float) -> None:
        self._call = call
        self._audio = audio
        self._timeout_s = timeout_s
        self._port: Port | None = None
        self._stream: int | None = None  # the audio's index in the SDP, while packets are owed
        self._packets = 0
        self._last_packet_at = math.inf
        self._next_count_at = 0.0
        self._next_suspicion_at = 0.0

    def expect_packets(self, now: float) -> None:
        self._last_packet_at = now

    def reconnect(self, now: float) -> None:
        """A re-INVITE may have replaced the stream, and with it the connections on the bridge."""
        self._port = self._port or Port(self._audio)
        self._stream = None
        self.expect_packets(now)
        info = self._call.getInfo()  # owns the media list
        for media in info.media:
            if media.type == pj.PJMEDIA_TYPE_AUDIO and media.audioConfSlot >= 0:
                self._port.join(self._call.getAudioMedia(media.index))
                if media.status == pj.PJSUA_CALL_MEDIA_ACTIVE:
                    self._stream = media.index

    def tick(self, now: float) -> None:
        """Only once the call is answered: early media is no answer."""
        if self._stream is not None and (now >= self._next_count_at or not self._audio.connected):
            self._next_count_at = now + 1
            stat = self._call.getStreamStat(self._stream)
            packets = stat.rtcp.rxStat.pkt + stat.rtcp.txStat.updateCount  # RTP, and reports on ours
            if packets != self._packets:
                self._packets, self._last_packet_at = packets, now
        if not self._audio.connected and (self._packets or now - self._last_packet_at > FIRST_PACKET_WAIT_S):
            self._audio.connect()

    def has_just_fallen_silent(self, now: float) -> bool:
        is_silent = self._stream is not None and now - self._last_packet_at > SUSPECT_SILENCE_S
        if is_news := is_silent and now >= self._next_suspicion_at:
            self._next_suspicion_at = now + SUSPECT_EVERY_S
        return is_news

    def has_died(self, now: float) -> bool:
        return now - self._last_packet_at > (LONGEST_HOLD_S if self._stream is None else self._timeout_s)

    def close(self) -> None:
        if self._port:
            destroy(self._port)
