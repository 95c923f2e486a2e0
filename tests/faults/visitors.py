"""Callers of the depot, who know only what they hear on the line."""

import contextlib
from dataclasses import dataclass, field

from appliance.audio import pcm
from appliance.store import database
from tests.faults import depot

PATIENCE_S = 45
BOOKING = ("Book a delivery on Tuesday at ten.", "My name is Peter Jones.", "Yes that is right.")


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

    async def pay(self, trunk, before_the_last_step=lambda: None):
        call = self.call = await trunk.ring(self.number)
        if self.lines:
            request, name, yes = self.lines
            steps = [request, name, self.number[2:] + "#", yes]
        else:
            steps = [depot.MESSAGE_KEY, f"{self.serial:04}"]
        for step in steps:
            if await call.hear_reply(PATIENCE_S, over_after=0.8) is None or call.ended.is_set():
                return
            if step is steps[-1]:
                before_the_last_step()
            await (call.press(step) if isinstance(step, str) else call.say(step))
        self.last_step_at = call.line.now()
        await call.hear_reply(PATIENCE_S, over_after=0.8)

    def last_words(self, transcribe):
        """What reached the caller after their last step, however little of it."""
        if self.last_step_at is None:
            return ""
        sound = self.call.heard()[round((self.last_step_at - 0.5) * pcm.RATE) :]
        return transcribe(sound[: 20 * pcm.RATE]).lower() if len(sound) and abs(sound).max() > 0.01 else ""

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
