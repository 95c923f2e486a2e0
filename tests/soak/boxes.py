"""Two boxes behind Kamailio share llama.cpp's server and a CalDAV calendar, and one loses power in a call.

A caller books on one box, which then dies. They must be hung up on, and on ringing again reach the other
box, which must move that booking.
"""

import argparse
import asyncio
import contextlib
import json
import shutil
import time
from pathlib import Path

import httpx2

from appliance.engines.catalog import default_for, installed_path
from appliance.engines.tts import Voice
from tests.calendars.servers import Radicale
from tests.conversation.front_desk import DENTAL
from tests.daemon.test_booking_calls import BOOKS, MOVES, PATIENT, THEN_CANCELS, Caller
from tests.rigs.dispatcher import cut_the_power, site, status_of
from tests.rigs.namespaces import LOOPBACK
from tests.rigs.programs import free_port, running, scratch
from tests.support import edit, until

NUMBER = f"+1{PATIENT}"
AGREES = THEN_CANCELS[:1]


def main(argv):
    parser = argparse.ArgumentParser(prog="scripts/soak boxes", description=__doc__)
    parser.add_argument(
        "--llama-server",
        default=shutil.which("llama-server"),
        metavar="PROGRAM",
        help="(default: on the PATH)",
    )
    if not (program := parser.parse_args(argv).llama_server):
        parser.error("install llama.cpp's llama-server, or name it with --llama-server")
    voice = Voice(installed_path(default_for("tts")))
    sounds = {words: voice.speak(words) for words, _ in BOOKS + MOVES + AGREES}
    with (
        scratch("boxes") as folder,
        model_server(Path(program), folder) as model,
        contextlib.closing(Radicale(folder / "calendar")) as calendar,
    ):
        asyncio.run(soak(folder, model, calendar, sounds))
    print("The caller was served throughout, and the booking was kept.")


@contextlib.contextmanager
def model_server(program, folder):
    port, model = free_port(), installed_path(default_for("llm"))
    command = [program, "--model", model, "--port", port, "--ctx-size", 4096]

    def is_loaded():
        with contextlib.suppress(httpx2.HTTPError):
            return httpx2.get(f"http://127.0.0.1:{port}/health", trust_env=False).is_success

    with running(command, folder, LOOPBACK) as server:
        server.until(is_loaded, 300)
        yield f"http://127.0.0.1:{port}"


def clinic(folder, calendar):
    office = shutil.copytree(DENTAL, folder / "office")
    edit(office / "agents/reception.yaml", "holidays: [public, 24 December to 26 December]", "speed: 2")
    settings = office / "deskbell.yaml"
    edit(settings, "sip:\n  listen: 0.0.0.0:5060\n", "")
    edit(settings, "admin:\n", "")
    edit(settings, "  listen: 0.0.0.0:8080", "")
    edit(settings, "  clinic:\n", f"  clinic:\n    caldav: {json.dumps(calendar.rules['caldav'])}\n")
    return office


async def soak(folder, model, calendar, sounds):
    engines = f"engines: {{llm: [{{url: '{model}', timeout: 60}}, none]}}\n"
    async with site(folder, clinic(folder, calendar), engines) as here:
        caller, one = await here.ring(NUMBER)
        await Caller(one, caller.call, sounds).follow(BOOKS)
        [booked] = calendar.starts()
        print(f"One box has booked {booked}.")

        for box in here.boxes:
            [server] = [engine for engine in status_of(box)["engines"] if engine["role"] == "llm"]
            assert server["ok"] and not server["device"], server
        print("Both boxes have had an answer from the model server.")

        cut_the_power(one)
        cut_at = time.monotonic()
        await until(caller.call.ended.is_set, 90)
        print(f"The dispatcher hung up on the dead box's caller after {time.monotonic() - cut_at:.0f} s.")

        caller, other = await here.ring(NUMBER)
        assert other is not one
        await Caller(other, caller.call, sounds).follow(MOVES + AGREES)
        [moved] = calendar.starts()
        assert moved > booked
        print(f"The other box has moved it to {moved}.")
