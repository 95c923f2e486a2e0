"""Rings a running box in rounds, and notes what it holds once each round is over."""

import asyncio
import re
import time
from pathlib import Path
from typing import NamedTuple

from appliance.store.reader import newest_first
from tests.soak import callers
from tests.support import json_lines

LINES = (
    "How much is an oil change?",
    "Can I leave a message?",
    "Do you have a waiting room for dogs?",
    "No, thank you. Goodbye.",
)
SETTLING_S = 60  # SIP gives up on an unanswered message after 32


class Usage(NamedTuple):
    threads: int
    descriptors: int
    resident_mb: float


# Pools of threads fill as they are needed, and the models' buffers grow to the longest speech so far.
# Over a full soak this still catches a descriptor kept by one call in a hundred, or 30 kB kept by each.
ALLOWANCE = Usage(threads=4, descriptors=4, resident_mb=25)


class Reading(NamedTuple):
    calls: int
    cancelled: int
    lines: int  # calls and legs that `deskbell status` still counts
    processes: dict[str, Usage]


async def rounds(box, sizes, lines, random):
    """Yields a Reading after each round."""
    calls = cancelled = 0
    address = "{}:{}".format(*box.trunk.box)
    for size in sizes:
        cancelled += await asyncio.to_thread(callers.ring, address, size, lines, random)
        calls += size
        yield Reading(calls, cancelled, await lines_left(box), usage_of(box.process.pid))


def faults(box, first, last, allowance=ALLOWANCE):
    if last.lines:
        yield f"{last.lines} calls or legs are stuck"
    if unfinished := [record["id"] for record in newest_first(box.data) if not record["outcome"]]:
        yield f"records without an outcome: {unfinished}"
    yield from leaks(first.processes, last.processes, allowance)
    yield from re.findall(r".*(?:phone process stopped|failed with).*", box.log)


def leaks(before, after, allowance):
    if before.keys() != after.keys():
        yield f"the processes were {sorted(before)} and are {sorted(after)}"
    for name in before.keys() & after.keys():
        for what, was, now, allowed in zip(Usage._fields, before[name], after[name], allowance, strict=True):
            if now - was > allowed:
                yield f"{name}: {what} grew from {was:.0f} to {now:.0f}"


def usage_of(pid):
    """Of a process and all its descendants, each by its module and number."""
    process = Path(f"/proc/{pid}")
    status = dict(line.split(":", 1) for line in (process / "status").read_text().splitlines())
    module = re.search(r"appliance\.([\w.]+)", (process / "cmdline").read_text())
    name = f"{module[1] if module else status['Name'].strip()} {pid}"
    descriptors = len(list((process / "fd").iterdir()))
    usage = {name: Usage(int(status["Threads"]), descriptors, int(status["VmRSS"].split()[0]) / 1024)}
    for task in process.glob("task/*/children"):
        for child in task.read_text().split():
            usage |= usage_of(child)
    return usage


async def lines_left(box):
    deadline = time.monotonic() + SETTLING_S
    while True:
        [status] = await asyncio.to_thread(json_lines, "status", "--data", box.data)
        lines = len(status["calls"]) + status["legs"]
        is_settled = not lines and all(record["outcome"] for record in newest_first(box.data))
        if is_settled or time.monotonic() > deadline:
            return lines
        await asyncio.sleep(0.2)
