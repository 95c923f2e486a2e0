"""Plays the agent's sentences in order, and keeps in the record only what the caller really heard."""

import asyncio
import itertools
import time
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from appliance.audio import pcm
from appliance.conversation.events import Say
from appliance.daemon.line import Line
from appliance.daemon.notes import TurnNotes
from appliance.daemon.speech import Speech
from appliance.engines.scheduler import Priority
from appliance.language.phrasing import going_on
from appliance.store.writer import CallRecord

_BREATH = pcm.to_bytes(pcm.silence(0.25))
_COMMA = pcm.to_bytes(pcm.silence(0.1))
_JOIN = pcm.to_bytes(pcm.silence(0.05))


@dataclass
class _Entry:
    """One reply, as it stands in the transcript."""

    position: int
    sentences: list[str] = field(default_factory=list)
    at: float | None = None
    heard: list[str] = field(default_factory=list)
    details: dict[str, Any] = field(default_factory=dict)


@dataclass
class _Sentence:
    """Or a part of one, where the whole would keep the caller waiting."""

    text: str
    mark: int
    entry: _Entry
    lead: bytes  # the pause between it and whatever is playing
    is_unfinished: bool
    samples: int = 0

    def cut_after(self, samples: float) -> None:
        if self.samples:  # or else it never reached the line
            words = self.text.split()
            self.entry.heard += words[: round(len(words) * samples / self.samples)]


class Speaker:
    def __init__(self, line: Line, record: CallRecord, notes: TurnNotes, clock: Callable[[], float]) -> None:
        self._line, self._record = line, record
        self._notes, self._clock = notes, clock
        self._entry: _Entry | None = None
        self._marks = itertools.count(1)
        self._unsent: asyncio.Queue[_Sentence] = asyncio.Queue()
        self._unplayed: deque[_Sentence] = deque()
        self._cut_off: deque[deque[_Sentence]] = deque()  # for each flush that the line has yet to report on
        self._prepared: dict[str, bytes] = {}
        self._preparing: dict[str, asyncio.Event] = {}
        self._playing_since = 0.0

    def take_voice(self, speech: Speech, agent_id: str) -> None:
        self._speech, self._agent_id, self._prepared = speech, agent_id, {}

    async def run(self) -> None:
        while True:
            sentence = await self._unsent.get()
            began = time.perf_counter()
            if sentence in self._unplayed:
                if prepared := self._preparing.get(sentence.text):
                    await prepared.wait()
                sound = await self._sound(sentence.text, Priority.WAITING, sentence.is_unfinished)
                self._notes.spent("tts", began)
                if sentence in self._unplayed:
                    self._send(sentence, sound)

    async def prepare(self, sentences: Sequence[str]) -> None:
        """Only the first: the others can be made while it plays."""
        if self._unplayed or not sentences:  # The turn may have ended already.
            return
        text, over = sentences[0], asyncio.Event()
        self._preparing = {text: over}
        try:
            self._prepared = {text: await self._sound(text, Priority.SPECULATIVE)}
        finally:
            over.set()

    def say(self, say: Say) -> None:
        if not (say.continues and self._entry):
            self._entry = _Entry(
                self._record.next_position(),
                details={"agent": self._agent_id, "by": say.by, "answer": say.answer},
            )
        entry = self._entry
        entry.sentences += say.sentences
        if entry.at is not None:
            self._write(entry, entry.sentences)
        for text in say.sentences:
            has_time = self._unplayed or text in self._prepared
            parts = [text] if has_time else self._speech.in_parts(text)
            for place, part in enumerate(parts, 1):
                lead = _JOIN if place > 1 else _COMMA if part[0].islower() else _BREATH
                sentence = _Sentence(part, next(self._marks), entry, lead, place < len(parts))
                self._unplayed.append(sentence)
                self._unsent.put_nowait(sentence)

    def stop(self) -> None:
        self._cut_off.append(self._unplayed)
        self._unplayed = deque()
        self._line.flush()

    def played(self, mark: int) -> bool:
        """Whether a sentence has ended, other than just as it was being stopped."""
        for sentences in (*self._cut_off, self._unplayed):
            if sentences and sentences[0].mark == mark:
                sentence, self._playing_since = sentences.popleft(), self._clock()
                sentence.entry.heard.append(sentence.text)
                return sentences is self._unplayed and not sentence.is_unfinished
        return False

    def flushed(self, mark: int | None, samples: int) -> None:
        sentences = self._cut_off.popleft()
        if sentences and sentences[0].mark == mark:
            sentences[0].cut_after(samples)
        self._correct_record(sentences)

    def close(self) -> None:
        """The line is gone, and cannot say how far it came, so the clock does."""
        for sentences in (*self._cut_off, self._unplayed):
            if sentences:
                sentences[0].cut_after((self._clock() - self._playing_since) * pcm.RATE)
            self._correct_record(sentences)
        self._cut_off.clear()
        self._unplayed.clear()

    async def _sound(self, text: str, priority: Priority, is_unfinished: bool = False) -> bytes:
        text = going_on(text) if is_unfinished else text
        return self._prepared.get(text) or await self._speech.sound(text, priority)

    def _send(self, sentence: _Sentence, sound: bytes) -> None:
        if sentence is self._unplayed[0]:
            self._playing_since = self._clock()
        elif sound:
            sound = sentence.lead + sound
        sentence.samples = len(sound) // 2
        self._line.play(sound, sentence.mark)
        entry = sentence.entry
        if entry.at is None:
            entry.at = self._clock()
            entry.details |= self._notes.take(entry.at)
            self._write(entry, entry.sentences)

    def _correct_record(self, unplayed: Sequence[_Sentence]) -> None:
        for entry in {sentence.entry.position: sentence.entry for sentence in unplayed}.values():
            entry.details["interrupted"] = True
            if entry.heard and entry.at is not None:
                self._write(entry, entry.heard)
            else:
                self._record.forget_turn(entry.position)

    def _write(self, entry: _Entry, parts: Sequence[str]) -> None:
        self._record.turn(entry.position, "agent", " ".join(parts), entry.at or 0, **entry.details)
