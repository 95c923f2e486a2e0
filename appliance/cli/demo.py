"""`deskbell demo`: the real daemon, rung over real SIP by a synthesised caller."""

import argparse
import asyncio
import logging
import secrets
import sys
from pathlib import Path

import soundfile

from appliance.audio.pcm import Samples
from appliance.cli.logs import start_logging
from appliance.cli.office import office_at
from appliance.cli.on_loopback import on_loopback
from appliance.config.office import Office
from appliance.daemon.service import serve
from appliance.daemon.soundtrack import loudest_level
from appliance.engines.catalog import default_for, installed_path
from appliance.engines.tts import Voice
from appliance.errors import DeskbellError
from appliance.store.reader import newest_first
from appliance.telephony.loopback import LoopbackTrunk, g711

CALLER_SAYS = (
    "Hello, could you tell me where your office is?",
    "Is there somewhere to park?",
    "Are you open on Saturday?",
    "No, that's all, thank you.",
)


def run(args: argparse.Namespace) -> None:
    start_logging(args.verbose, usual_level=logging.WARNING)
    office = office_at(args.config)
    print("Starting the daemon and a trunk on loopback...", file=sys.stderr)
    voice = Voice(installed_path(default_for("tts")))
    asyncio.run(_demonstrate(office, args.data, [voice.speak(line) for line in CALLER_SAYS]))


async def _demonstrate(office: Office, data: Path, turns: list[Samples]) -> None:
    password = secrets.token_hex()
    async with LoopbackTrunk(password) as trunk:
        office = on_loopback(office, trunk.server, password)
        ringing = _ring(trunk, data, turns, loudest_level(office.agents[office.choose_agent(None)].ambience))
        tasks = asyncio.create_task(serve(office, data)), asyncio.create_task(ringing)
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)
        for task in done:
            task.result()


async def _ring(trunk: LoopbackTrunk, data: Path, turns: list[Samples], ambience_level: float) -> None:
    await trunk.registered()
    call = await trunk.ring()
    call.line.ambience_level, shown = ambience_level, 0
    for turn in [None, *turns]:
        if turn is not None:
            await call.say(turn)
        gap = await call.hear_reply()
        if gap is None:
            raise DeskbellError("The agent did not reply. `deskbell demo --verbose` shows what it heard.")
        transcript = next(newest_first(data))["transcript"]
        for entry in transcript[shown:]:
            is_reply = turn is not None and entry is transcript[-1]
            timing = f"  [{gap * 1000:.0f} ms, {entry.get('by')}]" if is_reply else ""
            print(f"{entry['role'].title():>6}: {entry['text']}{timing}", flush=True)
        shown = len(transcript)
        if call.ended.is_set():
            break
    await call.hang_up()
    recording = data / "demo.wav"
    soundfile.write(recording, call.recording(), g711.RATE)
    print("\nEach time runs from the caller's last word to the agent's first, on the wire.")
    print(f"Saved the call as {recording}")
