"""Backs up the real daemon in mid-call, erases the caller, and rings a new box restored from the backup.

Fails if the backup lacks what the caller had said, if a byte of them stays in the data folder or comes back
with a restore, if their call added to the cache of speech, or if the new box does not answer.
"""

import argparse
import asyncio
import contextlib
import shutil
import sqlite3
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from appliance.audio.pcm import Samples
from appliance.engines.catalog import default_for, installed_path
from appliance.engines.tts import Voice
from appliance.store import cache, database, erasure
from appliance.store.reader import newest_first
from tests.daemon.box import exchange, running_box, said
from tests.store.backups import files_with
from tests.support import GARAGE, deskbell, edit

NUMBER, OTHER = "7735550163", "7735550188"
LINES = ["Can I leave a message?", "My name is Peter Jones.", "Use the number I am calling from."]
LINES += ["My purple bicycle is making a noise.", "That is correct."]
TRACES = (NUMBER, "peter", "jones", "purpl", "bicycl")
NO_MODEL = "engines: {llm: none}\n"

Check = Callable[[object, str], None]


def main(argv: list[str]) -> None:
    argparse.ArgumentParser(prog="scripts/soak backup", description=__doc__).parse_args(argv)
    voice, failures = Voice(installed_path(default_for("tts"))), []

    def check(holds: object, claim: str) -> None:
        print(f"{'ok' if holds else 'FAILED'}: {claim}", flush=True)
        failures.extend([claim] * (not holds))

    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(_old_box(Path(scratch), [voice.speak(line) for line in LINES], check))
        asyncio.run(_new_box(Path(scratch), check))
    sys.exit(bool(failures))


async def _old_box(folder: Path, sounds: list[Samples], check: Check) -> None:
    office = shutil.copytree(GARAGE, (data := folder / "old") / "office")
    with (office / "agents" / "desk.yaml").open("a") as file:
        file.write("\nrecord: true\nrecording_notice: false\n")
    async with running_box(office, data, NO_MODEL) as box:
        await (await box.ring(OTHER)).hang_up()
        cached, call = _cached(data), await box.ring(NUMBER)
        for sound in sounds:
            await exchange(call, sound)
        await _run("backup", folder / "mid-call.tar.gz", "--data", data)
        refusal = await asyncio.to_thread(deskbell, "restore", folder / "mid-call.tar.gz", "--data", data)
        check("systemctl stop" in refusal.stderr, "a restore is refused while the daemon runs")
        await call.hang_up()
        await box.finished_records(2)
        check(_cached(data) == cached, "the call added nothing to the cache")
        check(len({trace for _, trace in files_with(data, *TRACES)}) > 1, "the caller was in the data folder")
        await _run("erase", NUMBER, "--yes", "--data", data)
        with contextlib.closing(database.connect(data)) as db:
            async with asyncio.timeout(60):
                while erasure.is_wipe_due(db):
                    await asyncio.sleep(0.2)
        check(not (left := files_with(data, *TRACES)), f"no byte of them is left {left or ''}")
        check(len(list(data.glob("recordings/*"))) == 1, "only the other caller's recording is left")
    await _run("restore", folder / "mid-call.tar.gz", "--data", data)
    check(not files_with(data, *TRACES), "a restore on this box does not bring them back")


async def _new_box(folder: Path, check: Check) -> None:
    await _run("restore", folder / "mid-call.tar.gz", "--data", data := folder / "new")
    record = next(newest_first(data))
    check(len(said(record, "caller")) >= len(LINES), "a new box has the call as far as it had got")
    check(record["messages"] and Path(record["recording"]).stat().st_size, "with its message and its sound")
    shutil.copy(folder / "old" / cache.FILE_NAME, data)  # only so that it starts sooner
    settings = data / "office" / "deskbell.yaml"
    edit(settings, next(line for line in settings.read_text().splitlines() if line.startswith("sip:")), "")
    async with running_box(data / "office", data) as box:
        await (await box.ring(OTHER)).hang_up()
        check(len(await box.finished_records(3)) == 3, "the new box answers")


async def _run(*args: str | Path) -> None:
    if (result := await asyncio.to_thread(deskbell, *args)).returncode:
        sys.exit(f"FAILED: deskbell {args[0]}: {result.stderr}")


def _cached(data: Path) -> list[tuple[bytes]]:
    with contextlib.closing(sqlite3.connect(data / cache.FILE_NAME)) as db:
        return db.execute("SELECT key FROM results ORDER BY key").fetchall()
