"""Callers of the depot, who know only what they hear on the line."""

import asyncio
import contextlib
from dataclasses import dataclass, field

import numpy as np

from appliance.audio import pcm
from appliance.store import database
from appliance.telephony.loopback import g711
from appliance.telephony.loopback.line import AGENT_SPEECH_LEVEL, FRAME_S
from tests.faults import depot

PATIENCE_S = 90
SHORTEST_REPLY_S = 0.7  # longer than the depot's "Wait."
BOOKING = ("Book a delivery on Tuesday at ten for Peter Jones.", "Yes that is right.")


@dataclass
class Visit:
    """One call, to leave a message or, given the sounds of BOOKING, to book."""

    serial: int
    lines: tuple = ()
    call: object = field(default=None, repr=False)
    last_step_at: float | None = None  # seconds into the call

    @property
    def number(self):
        return f"+1312555{self.serial:04}"

    @property
    def kind(self):
        return "booking" if self.lines else "message"

    async def pay(self, trunk, before_the_last_step=lambda: None, at_the_answer=lambda: None):
        call = self.call = await trunk.ring(self.number)
        if self.lines:
            request, yes = self.lines
            steps = [request, self.number[2:] + "#", yes]
        else:
            steps = [depot.MESSAGE_KEY, f"{self.serial:04}#"]
        for step in steps:
            if not await self._hears_a_reply():
                return
            if step is steps[-1]:
                before_the_last_step()
            await (call.press(step) if isinstance(step, str) else call.say(step))
        self.last_step_at = call.line.now()
        await self._hears_a_reply(at_the_answer)

    async def _hears_a_reply(self, as_it_begins=lambda: None):
        """It counts the frames of speech, since a busy machine leaves pauses of any length."""
        line = self.call.line
        read, spoken, deadline = len(line.received), 0, line.now() + PATIENCE_S
        while spoken * FRAME_S < SHORTEST_REPLY_S:
            if self.call.ended.is_set() or line.now() > deadline:
                return False
            await asyncio.sleep(0.05)
            spoken += sum(frame.std() > AGENT_SPEECH_LEVEL for _, frame in line.received[read:])
            read = len(line.received)
        as_it_begins()
        while line.now() - line.agent_speech[-1].end < 1:
            await asyncio.sleep(0.05)
        return not self.call.ended.is_set()

    def last_words(self, transcribe):
        """What reached the caller after their last step, however little of it."""
        if self.last_step_at is None:
            return ""
        frames = [frame for at, frame in self.call.line.received if at > self.last_step_at - 0.5]
        loud = [place for place, frame in enumerate(frames) if frame.std() > AGENT_SPEECH_LEVEL]
        near = sorted(
            {each for place in loud for each in range(max(0, place - 10), min(len(frames), place + 11))}
        )
        return (
            transcribe(pcm.resample(np.concatenate([frames[each] for each in near]), g711.RATE)).lower()
            if loud
            else ""
        )

    def is_confirmed_by(self, words):
        return (depot.BOOKED if self.lines else depot.SAVED).lower()[:4] in words

    def is_stored(self, data):
        sql, value = (
            ("SELECT 1 FROM bookings WHERE state = 'booked' AND phone = ?", self.number)
            if self.lines
            else ("SELECT 1 FROM messages WHERE confirmed AND text = ?", f"Ticket {self.serial:04}")
        )
        with contextlib.closing(database.connect(data)) as db:
            return bool(db.execute(sql, (value,)).fetchall())
