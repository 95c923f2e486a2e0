"""What the hour's callers want of the example clinic, and how they go about it."""

import asyncio
import shutil
from dataclasses import dataclass, field
from typing import NamedTuple

import onnxruntime

from appliance.engines.catalog import default_for, installed_path
from appliance.engines.stt import Recogniser
from appliance.engines.tts import Voice
from appliance.store.reader import newest_first, record_of
from appliance.telephony.loopback.call import CallRefusedError
from appliance.telephony.loopback.line import Line
from tests.conversation.front_desk import DENTAL
from tests.daemon.box import said
from tests.daemon.conftest import with_retakes
from tests.support import edit

PATIENCE_S = 20  # a turn with no reply by then is unanswered
TAKES = 2  # of each line. A caller who is misunderstood says it again, a little differently.
TALKS_OVER_AFTER_S = 1.5
GOODBYE = "No thank you. Goodbye.", "Goodbye"
OWN_NUMBER = "Use the number I am calling from."


class Plot(NamedTuple):
    kind: str
    turns: tuple[tuple[str, str], ...]  # what the caller says, and words of the reply that lets them go on
    talks_over: bool = False  # the first reply
    hangs_up_after_s: float | None = None  # from their last words, or else from the answer


def _unclear(*lines):
    """The router is unsure of these, so the language model is asked. Any reply will do."""
    return Plot("unclear", tuple((line, "") for line in lines))


PLOTS = (
    Plot(
        "question",
        (("Do you take my insurance?", "PPO"), ("What are your opening hours?", "Monday"), GOODBYE),
    ),
    Plot("knowledge", (("Where can I park?", "Parking"), ("Do you see children?", "birthday"), GOODBYE)),
    Plot(
        "message",
        (
            ("I would like to leave a message.", "Who is calling"),
            ("My name is Peter Jones.", "number"),
            (OWN_NUMBER, "message"),
            ("My crown feels loose.", "Is that right?"),
            ("That is correct.", "pass that on"),
        ),
    ),
    Plot(
        "booking",
        (
            ("I would like to book a checkup.", "Which day"),
            ("Some time next week please.", "would you like"),
            ("I will take the first one.", "What name"),
            ("My name is Robert Miller.", "number"),
            (OWN_NUMBER, "Is that right?"),
            ("Yes that is right.", "You are booked in."),
        ),
    ),
    _unclear("We just moved here and need somebody for our teeth.", "Something came up on Monday."),
    Plot(
        "barge-in",
        (("I have a terrible toothache.", ""), ("Do you take credit cards?", "cards"), GOODBYE),
        talks_over=True,
    ),
    Plot("early hang-up", (), hangs_up_after_s=0.5),
    Plot("early hang-up", (("What is your address?", ""),), hangs_up_after_s=0.2),
)


def clinic_in(folder):
    """With its default engines, and every call recorded. The box adds its own `sip`."""
    office = shutil.copytree(DENTAL, folder / "office")
    edit(office / "agents/reception.yaml", "holidays: [public, 24 December to 26 December]", "record: true")
    edit(office / "deskbell.yaml", "sip:\n  listen: 0.0.0.0:5060\n", "")
    edit(office / "deskbell.yaml", "0.0.0.0:8080", "127.0.0.1:0")
    return office


def takes_of_every_line(seed):
    """The same few are used all hour, so each is one that the recogniser can make out."""
    onnxruntime.set_seed(seed)
    recogniser = Recogniser(installed_path(default_for("stt")))
    speak = with_retakes(Voice(installed_path(default_for("tts"))), recogniser.transcribe)
    lines = dict.fromkeys(words for plot in PLOTS for words, _ in plot.turns)
    return {words: [speak(words) for _ in range(TAKES)] for words in lines}


@dataclass
class Visit:
    """One call. Whatever goes wrong in it is noted, and stops no other."""

    plot: Plot
    number: str
    gaps: list[float] = field(default_factory=list)  # from the caller's last sound to the reply's first
    is_served: bool = False
    fault: str | None = None

    async def run(self, box, db, sounds):
        try:
            async with asyncio.timeout(PATIENCE_S):
                call = await box.trunk.ring(self.number)
        except (CallRefusedError, TimeoutError) as error:
            self.fault = f"was not answered: {error!r}"
            return
        try:
            await self._talk(call, _Replies(box.data, db, self.number), sounds)
            async with asyncio.timeout(PATIENCE_S):
                await call.hang_up()
        except Exception as error:
            self.fault = self.fault or f"broke off: {error!r}"
        finally:
            call.drop()
            call.line = (
                Line()
            )  # the trunk keeps its calls, and an hour of their sound would slow this process

    async def _talk(self, call, replies, sounds):
        turns, leaves_after_s = self.plot.turns, self.plot.hangs_up_after_s
        if turns and await call.hear_reply(PATIENCE_S) is None:
            self.fault = "heard no greeting"
            return
        for index, (words, wanted) in enumerate(turns):
            if leaves_after_s is not None and index == len(turns) - 1:
                await call.say(sounds[words][0])
            elif self.plot.talks_over and index == 0:
                await call.say(sounds[words][0])
                await call.agent_starts(PATIENCE_S)
                await asyncio.sleep(TALKS_OVER_AFTER_S)
            elif not await self._is_understood(call, replies, sounds[words], words, wanted):
                return
        await asyncio.sleep(leaves_after_s or 0)
        self.is_served = True

    async def _is_understood(self, call, replies, takes, words, wanted):
        for take in takes:
            before = len(replies.so_far())
            await call.say(take)
            if call.ended.is_set():  # misheard as a goodbye
                return False
            if (gap := await call.hear_reply(PATIENCE_S)) is None:
                self.fault = f"had no reply to {words!r}"
                return False
            if gap > 0:  # or else the agent spoke first, and no wait was measured
                self.gaps.append(gap)
            # A busy machine leaves pauses inside a reply, but each ends with a question or with the call.
            while "?" not in (reply := " ".join(replies.so_far()[before:])):
                if await call.hear_reply(PATIENCE_S) is None:
                    break
            if wanted in reply:
                return True
        return False


class _Replies:
    def __init__(self, data, db, number):
        self._data, self._db, self._number, self._id = data, db, number, None

    def so_far(self):
        self._id = self._id or next(r["id"] for r in newest_first(self._data) if r["from"] == self._number)
        return said(record_of(self._db, self._id))
