"""Rings the real daemon for an hour with a mix of spoken calls, and watches its memory and its reply time.

Every window has the same calls at the same moments, so windows compare. The last is held against those of the
first half. Fails on memory, threads or descriptors that grow, on replies that slow, on a call or a turn that
is not answered, and on a kind of call that never goes through. A caller who is misheard is no failure.
"""

import argparse
import asyncio
import contextlib
import itertools
import math
import shutil
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from random import Random
from statistics import median
from typing import NamedTuple

import numpy as np

from appliance.store import database
from appliance.store.reader import newest_first
from tests.daemon.box import running_box
from tests.soak.plots import PLOTS, Visit, clinic_in, takes_of_every_line
from tests.soak.rounds import ALLOWANCE, Reading, faults, lines_left, usage_of

ROUND_S = 100  # in which each plot is begun once. Two or three calls are then up at a time.
LAST_CALL_S = 60  # left at the end of a window, so that it is read with no call up
SETTLING_S = 5  # for the last call's wrap-up
ROW = "  {:<34} {:>8} {:>12} {:>12}"


class Drift(NamedTuple):
    """How much slower a percentile may get: by this share, and these seconds on top."""

    share: float
    seconds: float


ALLOWED_DRIFT = {50: Drift(0.15, 0.05), 95: Drift(0.3, 0.3)}


class Window(NamedTuple):
    visits: list[Visit]
    reading: Reading

    def gap(self, percentile):
        gaps = [gap for visit in self.visits for gap in visit.gaps]
        return float(np.percentile(gaps, percentile)) if gaps else math.inf


def main(argv):
    parser = argparse.ArgumentParser(prog="scripts/soak hour", description=__doc__)
    parser.add_argument("--minutes", type=float, default=60, help="at least 4 (default: 60)")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args(argv)
    if args.minutes < 4:
        parser.error("--minutes should be at least 4: it takes two windows to compare")
    count = max(2, round(args.minutes / 10))
    sounds = takes_of_every_line(args.seed)
    folder = Path(tempfile.mkdtemp(prefix="soak-"))
    print(f"The log and the records are in {folder}, which is kept if the soak fails.", flush=True)
    if found := asyncio.run(soak(folder, count, 60 * args.minutes / count, Random(args.seed), sounds)):
        sys.exit("\n".join(f"FAILED: {fault}" for fault in found))
    shutil.rmtree(folder)
    print("Memory was flat, replies did not slow, and every turn was answered.")


def timetable(seconds, random):
    """When each call of a window begins."""
    span = seconds - LAST_CALL_S
    rounds = range(max(1, round(span / ROUND_S)))
    plots = [plot for _ in rounds for plot in random.sample(PLOTS, len(PLOTS))]
    return [((index + random.random()) * span / len(plots), plot) for index, plot in enumerate(plots)]


async def soak(folder, count, seconds, random, sounds):
    plan, windows = timetable(seconds, random), []
    numbers = (f"+1312{2_000_000 + each}" for each in itertools.count())
    async with running_box(clinic_in(folder), folder / "data") as box:
        with contextlib.closing(database.connect(box.data)) as db:
            for index in range(count):
                began = time.monotonic()
                visits = [Visit(plot, next(numbers)) for _, plot in plan]
                async with asyncio.TaskGroup() as calls:
                    for (at, _), visit in zip(plan, visits, strict=True):
                        await asyncio.sleep(began + at - time.monotonic())
                        calls.create_task(visit.run(box, db, sounds))
                if box.process.returncode is not None:
                    return [f"the daemon ended with status {box.process.returncode}"]
                await asyncio.sleep(max(SETTLING_S, began + seconds - time.monotonic()))
                reading = Reading(len(visits), 0, await lines_left(box), usage_of(box.process.pid))
                windows.append(Window(visits, reading))
                report(f"Minutes {index * seconds / 60:.0f} to {(index + 1) * seconds / 60:.0f}", windows[-1])
        records = list(newest_first(box.data))
        summarise(windows, records)
        settled = windows[(count - 1) // 2].reading  # buffers and pools have grown to their size by then
        return [
            *faults(box, settled, windows[-1].reading, ALLOWANCE),
            *drifts(windows),
            *unserved([visit for window in windows for visit in window.visits]),
            *not_exercised(records),
        ]


def report(title, window):
    visits, processes = window.visits, window.reading.processes
    print(
        f"{title}: {len(visits)} calls, {sum(visit.is_served for visit in visits)} to their end,"
        f" {sum(bool(visit.fault) for visit in visits)} unanswered."
        f" Gap over {sum(len(visit.gaps) for visit in visits)} turns:"
        f" median {window.gap(50):.2f} s, p95 {window.gap(95):.2f} s"
    )
    print(ROW.format("process", "threads", "descriptors", "resident MB"))
    for name, (threads, descriptors, resident_mb) in processes.items():
        print(ROW.format(name, threads, descriptors, f"{resident_mb:.1f}"))
    print(
        ROW.format("all", *(f"{sum(each):.0f}" for each in zip(*processes.values(), strict=True))), flush=True
    )


def summarise(windows, records):
    def listed(counts):
        return ", ".join(f"{count} {name}" for name, count in counts.most_common())

    served = Counter(visit.plot.kind for window in windows for visit in window.visits if visit.is_served)
    print(f"Calls that went to their end: {listed(served)}.")
    print(f"The {len(records)} records hold: {listed(exercised(records))}.")


def drifts(windows):
    for percentile, allowed in ALLOWED_DRIFT.items():
        was = median(window.gap(percentile) for window in windows[: len(windows) // 2])
        if (now := windows[-1].gap(percentile)) > was * (1 + allowed.share) + allowed.seconds:
            yield f"the gap's p{percentile} grew from {was:.2f} s to {now:.2f} s"


def unserved(visits):
    yield from (f"{each.number} ({each.plot.kind}) {each.fault}" for each in visits if each.fault)
    for kind in {each.plot.kind for each in visits} - {each.plot.kind for each in visits if each.is_served}:
        yield f"no {kind} call went to its end"


def exercised(records):
    turns = [turn for record in records for turn in record["transcript"]]
    timings = [turn.get("timings", {}) for turn in turns]
    return Counter(
        {
            "recordings": sum(bool(record["recording"]) for record in records),
            "messages": sum(len(record["messages"]) for record in records),
            "bookings": sum(len(record["bookings"]) for record in records),
            "interrupted replies": sum(bool(turn.get("interrupted")) for turn in turns),
            "turns that waited for the language model": sum("model_ms" in each for each in timings),
        }
    )


def not_exercised(records):
    return [f"the records hold no {name}" for name, count in exercised(records).items() if not count]
