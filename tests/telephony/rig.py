"""A real phone process on a loopback trunk, with the test in the daemon's place."""

import asyncio
import contextlib
import itertools

import numpy as np
from msgspec.structs import replace

from appliance.audio import pcm
from appliance.telephony.client import Phone
from appliance.telephony.loopback import LoopbackTrunk
from appliance.telephony.protocol import (
    Answer,
    Audio,
    Connected,
    Dial,
    Ended,
    Play,
    Played,
    Register,
    Registration,
    Ringing,
    Start,
)
from tests.support import in_loop_for

PATIENCE_S = 60  # only a failing test waits for this long
in_loop = in_loop_for(PATIENCE_S)


async def until(condition):
    while not (result := condition()):
        await asyncio.sleep(0.01)
    return result


def tone(hertz, seconds):
    return (0.3 * np.sin(2 * np.pi * hertz * np.arange(round(seconds * pcm.RATE)) / pcm.RATE)).astype(
        np.float32
    )


def pitch(samples):
    """The strongest frequency, to the nearest 100 Hz."""
    return round(np.abs(np.fft.rfft(samples)).argmax() * pcm.RATE / len(samples), -2)


def seconds_of_sound(samples):
    frames = samples[: len(samples) // 80 * 80].reshape(-1, 80)
    return (np.abs(frames).max(axis=1) > 0.1).sum() * 80 / pcm.RATE


async def talk_both_ways(box, call, number, said, played):
    box.send(Play(number, pcm.to_bytes(tone(played, 0.5)), mark=played))
    await call.say(tone(said, 0.5))
    await box.next(Played, call=number, mark=played)
    await box.hear_frames(number, 10)


class Box:
    def __init__(self, phone):
        self.phone = phone
        self.send = phone.send
        self.events = []
        self._claimed = set()
        self._spare_numbers = itertools.count(-1_000_000, -1)
        self.reader = asyncio.create_task(self._read())

    async def _read(self):
        async for event in self.phone.events():
            self.events.append(event)

    def all(self, kind, **fields):
        return [
            event
            for event in self.events
            if isinstance(event, kind) and all(getattr(event, name) == fields[name] for name in fields)
        ]

    async def next(self, kind, **fields):
        """The earliest such event that has not been returned before."""
        event, *_ = await until(lambda: [e for e in self.all(kind, **fields) if id(e) not in self._claimed])
        self._claimed.add(id(event))
        return event

    async def answer(self, trunk, **options):
        """Rings and answers. Returns the caller, and the box's number for the call."""
        ringing = asyncio.create_task(trunk.ring(**options))
        number = (await self.next(Ringing)).call
        self.send(Answer(number))
        await self.next(Connected, call=number)
        return await ringing, number

    async def dial(self, trunk, number, to="201", **options):
        """Dials and is answered. Returns the one who answered."""
        self.send(Dial(number, "loopback", to))
        while (incoming := await trunk.next_call()).to != to:
            pass
        call = await incoming.answer(**options)
        await self.next(Connected, call=number)
        return call

    async def catch_up(self):
        """Returns once every command so far has been obeyed."""
        number = next(self._spare_numbers)
        self.send(Dial(number, "no such trunk", ""))
        self.events.remove(*await until(lambda: self.all(Ended, call=number)))

    def heard(self, call):
        return pcm.from_bytes(b"".join(audio.heard for audio in self.all(Audio, call=call)))

    async def hear_frames(self, call, count):
        wanted = len(self.all(Audio, call=call)) + count
        await until(lambda: len(self.all(Audio, call=call)) >= wanted)


@contextlib.asynccontextmanager
async def started_box(*trunks, **settings):
    box = Box(await Phone.start(Start("127.0.0.1", 0, list(trunks), **settings)))
    try:
        yield box
    finally:
        await box.phone.close()
        await box.reader


@contextlib.asynccontextmanager
async def registered_box(media_timeout_s=60, **trunk_settings):
    async with LoopbackTrunk(password="s3cret") as trunk:
        settings = replace(trunk.settings(), **trunk_settings)
        async with started_box(settings, media_timeout_s=media_timeout_s) as box:
            box.send(Register())
            await box.next(Registration, **{"registered": True} if settings.register else {})
            yield box, trunk
