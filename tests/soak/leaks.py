"""Rings the real daemon from SIPp with short calls that end at random moments, then kills its phone process.

Fails on a stuck line, a record without an outcome, threads, descriptors or memory that grow after the first
hundred calls, or a phone process that takes more than 5 s to be registered again.
"""

import argparse
import asyncio
import os
import shutil
import signal
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from random import Random

from appliance.audio import pcm
from appliance.engines.catalog import default_for, installed_path
from appliance.engines.tts import Voice
from appliance.store.reader import newest_first
from tests.daemon.box import running_box, said
from tests.soak.rounds import LINES, faults, rounds
from tests.support import GARAGE

ROUND = 100
LONGEST_RECOVERY_S = 5
ROW = "{:>6} {:>6}  {:<26} {:>8} {:>12} {:>12}"


def main(argv):
    parser = argparse.ArgumentParser(prog="scripts/soak leaks", description=__doc__)
    parser.add_argument("--calls", type=int, default=1000, help="at least 200 (default: 1000)")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--speech", type=Path, nargs="+", default=[], metavar="WAV", help="more for callers to say"
    )
    args = parser.parse_args(argv)
    if args.calls < 2 * ROUND:
        parser.error(f"--calls should be at least {2 * ROUND}: growth is counted from the first {ROUND}")
    voice = Voice(installed_path(default_for("tts")))
    lines = [*map(voice.speak, LINES), *map(pcm.read_file, args.speech)]
    sizes = [min(ROUND, args.calls - done) for done in range(0, args.calls, ROUND)]
    folder = Path(tempfile.mkdtemp(prefix="soak-"))
    print(f"The log and the records are in {folder}, which is kept if the soak fails.", flush=True)
    if found := asyncio.run(soak(folder, sizes, lines, Random(args.seed))):
        sys.exit("\n".join(f"FAILED: {fault}" for fault in found))
    shutil.rmtree(folder)
    print("Nothing leaked, and no line stuck.")


async def soak(folder, sizes, lines, random):
    async with running_box(shutil.copytree(GARAGE, folder / "office"), folder / "data") as box:
        print(ROW.format("calls", "lines", "process", "threads", "descriptors", "resident MB"))
        readings = []
        async for reading in rounds(box, sizes, lines, random):
            readings.append(reading)
            for name, (threads, descriptors, resident_mb) in reading.processes.items():
                row = reading.calls, reading.lines, name, threads, descriptors, f"{resident_mb:.1f}"
                print(ROW.format(*row), flush=True)
        records = list(newest_first(box.data))
        print(f"{readings[-1].cancelled} callers hung up before the answer.")
        outcomes = Counter(record["outcome"] for record in records)
        print(
            f"{len(records)} records:", ", ".join(f"{count} {name}" for name, count in outcomes.most_common())
        )
        print(
            f"The box made out what {sum(bool(said(record, 'caller')) for record in records)} callers said."
        )
        return [*faults(box, readings[0], readings[-1]), *[fault async for fault in recovery_faults(box)]]


async def recovery_faults(box):
    await box.ring()
    registrations, killed_at = box.log.count("Registered to"), time.monotonic()
    os.kill(box.child("telephony"), signal.SIGKILL)
    async with asyncio.timeout(60):
        while box.log.count("Registered to") == registrations:
            await asyncio.sleep(0.02)
    seconds = time.monotonic() - killed_at
    print(f"Registered again {seconds:.1f} s after the phone process was killed.")
    if seconds > LONGEST_RECOVERY_S:
        yield f"registering again took more than {LONGEST_RECOVERY_S} s"
    if (outcome := next(newest_first(box.data))["outcome"]) != "gateway_lost":
        yield f"the record of the call that was cut off says {outcome}"
