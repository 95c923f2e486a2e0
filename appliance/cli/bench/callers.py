"""Synthesised callers, and what each of their turns shows."""

import asyncio
import itertools
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from appliance.audio.pcm import Samples
from appliance.cli.bench.lines import SPECIAL
from appliance.engines.catalog import default_for, installed_path
from appliance.engines.tts import Voice
from appliance.store.reader import newest_first
from appliance.telephony.loopback import LoopbackTrunk

Sounds = Mapping[str, Samples]

ALL_BEGUN_WITHIN_S = 8.0  # about one exchange, so that the callers do not speak in chorus
LATE_PACKET_S = 0.06


@dataclass(frozen=True)
class Turn:
    gap_ms: int | None  # None with no reply, and negative where the caller was talked over
    kind: str  # the rung that decided it, unless its line is one of the SPECIAL
    timings: Mapping[str, int]


@dataclass(frozen=True)
class Visit:
    turns: list[Turn]
    packets: int
    late_packets: int


def sounds_of(conversations: Iterable[Sequence[str]]) -> Sounds:
    voice = Voice(installed_path(default_for("tts")))
    return {line: voice.speak(line) for line in itertools.chain(*conversations)}


class Callers:
    def __init__(self, trunk: LoopbackTrunk, data: Path, sounds: Sounds) -> None:
        self._trunk, self._data, self._sounds = trunk, data, sounds
        self._numbers = (f"+1202555{each:04}" for each in itertools.count())

    async def ring_at_once(self, conversations: Sequence[Sequence[str]], count: int) -> list[Visit]:
        async def in_turn(place: int) -> Visit:
            await asyncio.sleep(ALL_BEGUN_WITHIN_S * place / count)
            return await self.ring(conversations[place % len(conversations)])

        return await asyncio.gather(*map(in_turn, range(count)))

    async def ring(self, lines: Sequence[str]) -> Visit:
        number, replies = next(self._numbers), []
        call = await self._trunk.ring(number)
        await call.hear_reply()
        for line in lines:
            await call.say(self._sounds[line])
            replies.append((line, call.line.caller_stopped_at, await call.hear_reply()))
        await call.hang_up()
        transcript = await asyncio.to_thread(self._transcript, number)
        pauses = [later - earlier for (earlier, _), (later, _) in itertools.pairwise(call.line.received)]
        turns = [_turn(*reply, transcript) for reply in replies]
        return Visit(turns, len(pauses), sum(pause > LATE_PACKET_S for pause in pauses))

    def _transcript(self, number: str) -> list[dict[str, Any]]:
        return next(list(each["transcript"]) for each in newest_first(self._data) if each["from"] == number)


def _turn(line: str, stopped_at: float, gap: float | None, transcript: Sequence[Mapping[str, Any]]) -> Turn:
    replies = [entry for entry in transcript if "gap_ms" in entry.get("timings", {})]
    if gap is None or not replies:
        return Turn(None, "", {})
    entry = min(replies, key=lambda each: abs(each["at"] - (stopped_at + gap)))
    return Turn(round(gap * 1000), SPECIAL.get(line, entry["by"]), entry["timings"])
