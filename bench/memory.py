"""What all of deskbell's processes hold, at start-up and with every line busy, against the profile's budget.

    python -m bench.memory {small,standard} [--calls 8] [--office config/dental] [--speech CACHE_DB]

Synthesised callers ring the real daemon at once, and each talks for half a minute in one of its turns. The
web page is open meanwhile. With `standard`, the language model writes the replies and the summaries.
"""

import argparse
import asyncio
import contextlib
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import httpx2
import numpy as np

from appliance import paths
from appliance.audio.pcm import Samples
from appliance.control.client import ask
from appliance.engines.catalog import default_for, installed_path
from appliance.engines.tts import Voice
from appliance.setup.hardware import BUDGET_GB
from appliance.store import access, database
from appliance.store.reader import newest_first
from appliance.telephony.loopback import LoopbackCall, LoopbackTrunk
from tests.daemon.box import PASSWORD, Box, add_trunk, said
from tests.rigs.programs import free_port
from tests.support import DESKBELL

QUESTIONS = (
    "Do you take my insurance?",
    "How much does a crown cost?",
    "Is there anywhere to leave a bicycle near you?",
)
STORY = (
    "So I was eating an apple at my sister's house last week and I noticed that something felt odd at the"
    " back on the left and she said that I should ring you because her neighbour had the very same thing"
)
STORIES = 3  # in one breath
PAGES = ("/", "/inbox", "/history", "/agents/", "/office/")
WRAP_UP_S = 20
SAMPLE_EVERY_S = 0.5
MB = 10**6


@dataclass
class Usage:
    """In bytes. `peak` is the kernel's high-water mark of RSS, which misses no moment."""

    rss: int = 0
    pss: int = 0
    peak: int = 0


@dataclass
class Watch:
    pid: int
    now: dict[int, Usage] = field(default_factory=dict)
    highest: Usage = field(default_factory=Usage)  # of the sums

    def look(self) -> None:
        self.now = {pid: usage for pid in family(self.pid) if (usage := usage_of(pid))}
        for name, so_far in vars(self.highest).items():
            setattr(self.highest, name, max(so_far, sum(getattr(each, name) for each in self.now.values())))

    async def keep_looking(self) -> None:
        while True:
            self.look()
            await asyncio.sleep(SAMPLE_EVERY_S)

    def report(self, stage: str) -> int:
        """Returns a bound on the stage's peak, as if all processes had theirs at once, and starts anew."""
        self.look()
        rows = [(name_of(pid), usage) for pid, usage in self.now.items()]
        rss, pss = sum(usage.rss for _, usage in rows), sum(usage.pss for _, usage in rows)
        highest, self.highest = self.highest, Usage()
        print(f"\n{stage + ', in MB':<34} {'RSS':>6} {'PSS':>6} {'peak':>6}")
        for name, usage in [*rows, ("all", Usage(rss, pss, highest.peak))]:
            print(f"  {name:<32} {usage.rss / MB:6.0f} {usage.pss / MB:6.0f} {usage.peak / MB:6.0f}")
        print(f"  {'highest sample':<32} {highest.rss / MB:6.0f} {highest.pss / MB:6.0f}", flush=True)
        for pid in self.now:
            Path(f"/proc/{pid}/clear_refs").write_text("5")
        return highest.peak


def family(pid: int) -> Iterator[int]:
    yield pid
    for task in Path(f"/proc/{pid}/task").glob("*/children"):
        for child in read(task).split():
            yield from family(int(child))


def usage_of(pid: int) -> Usage | None:
    text = read(Path(f"/proc/{pid}/status")) + read(Path(f"/proc/{pid}/smaps_rollup"))
    found = dict(re.findall(r"(?m)^(Rss|Pss|VmHWM):\s+(\d+)", text))
    return Usage(*(int(found[name]) * 1024 for name in ("Rss", "Pss", "VmHWM"))) if len(found) == 3 else None


def name_of(pid: int) -> str:
    module = re.search(r"\0appliance\.([\w.]+)", read(Path(f"/proc/{pid}/cmdline")))
    return module[1] if module else "daemon"


def read(path: Path) -> str:
    try:
        return path.read_text()
    except OSError:  # The process or thread has ended.
        return ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("profile", choices=BUDGET_GB)
    parser.add_argument("--calls", type=int, default=8)
    parser.add_argument("--office", type=Path, default=paths.BUNDLED / "config" / "dental")
    parser.add_argument("--speech", type=Path, help="a data folder's cache.db, for a quicker start")
    args = parser.parse_args()
    voice = Voice(installed_path(default_for("tts")))
    turns = [*map(voice.speak, QUESTIONS), np.concatenate([voice.speak(STORY)] * STORIES)]
    with tempfile.TemporaryDirectory() as folder:
        office = prepare(args.office, Path(folder) / "office", args.profile, args.calls)
        (data := Path(folder) / "data").mkdir()
        if args.speech:
            args.speech.copy(data / "cache.db")
        peak_gb = asyncio.run(measure(office, data, turns, args.calls)) / MB / 1000
    verdict = f"At most {peak_gb:.2f} GB were resident, and the budget is {BUDGET_GB[args.profile]} GB."
    if peak_gb >= BUDGET_GB[args.profile]:
        sys.exit(f"FAILED: {verdict}")
    print(verdict)


def copy_without(original: Path, office: Path, *settings: str) -> Path:
    file = shutil.copytree(original, office) / "deskbell.yaml"
    file.write_text(re.sub(rf"(?m)^({'|'.join(settings)}):.*\n([ #].*\n|\n)*", "", file.read_text()))
    return office


def prepare(original: Path, office: Path, profile: str, calls: int) -> Path:
    settings = copy_without(original, office, "sip", "admin", "max_calls", "profile") / "deskbell.yaml"
    settings.write_text(f"{settings.read_text()}\nprofile: {profile}\nmax_calls: {calls}\n")
    if profile == "standard":
        for agent in office.glob("agents/*.yaml"):
            kept = re.sub(r"(?m)^(replies|wrap_up):.*\n( .*\n)*", "", agent.read_text())
            agent.write_text(f"{kept}\nreplies: generated\nwrap_up: model\n")
    return office


async def measure(office: Path, data: Path, turns: list[Samples], calls: int) -> int:
    async with LoopbackTrunk(PASSWORD) as trunk:
        add_trunk(office, trunk.server, more=f"admin: {{listen: '127.0.0.1:{(port := free_port())}'}}\n")
        with (data.parent / "log").open("w") as log:
            process = await asyncio.create_subprocess_exec(
                DESKBELL, "run", "--config", office, "--data", data, stderr=log
            )
        box, watch = Box(trunk, process, data), Watch(process.pid)
        watching = asyncio.create_task(watch.keep_looking())
        try:
            while not trunk.contact:
                assert process.returncode is None, box.log
                await asyncio.sleep(0.2)
            peaks = [watch.report("Started")]
            await asyncio.to_thread(browse, port, data)
            ringing = await asyncio.gather(*(call(box, number, turns) for number in range(calls)))
            status = await asyncio.to_thread(ask, data, "status")
            peaks.append(watch.report(f"With {len(status['calls'])} calls"))
            await asyncio.gather(*(each.hang_up() for each in ringing))
            await asyncio.sleep(WRAP_UP_S)
            peaks.append(watch.report("Afterwards"))
            heard = sum(len(turn.split()) for each in newest_first(data) for turn in said(each, "caller"))
            spoken = calls * len(" ".join([*QUESTIONS, *[STORY] * STORIES]).split())
            print(f"\nThe box wrote down {heard} of the {spoken} words that the callers said.")
            if heard < spoken / 2:
                print("That is too few for these figures to count. Is the machine busy with something else?")
            print(*re.findall(r"(?im)^.*\b(?:warning|error)\b.*", box.log), sep="\n", flush=True)
            return max(peaks)
        finally:
            watching.cancel()
            if process.returncode is None:
                process.terminate()
            await process.wait()


def browse(port: int, data: Path) -> None:
    """Signs in, since checking a password takes much memory on purpose, and opens the main pages."""
    with contextlib.closing(database.connect(data)) as db:
        access.set_password(db, "owner", PASSWORD)
    with httpx2.Client(base_url=f"http://127.0.0.1:{port}", timeout=300, follow_redirects=True) as browser:
        browser.post("/sign-in", data={"password": PASSWORD}).raise_for_status()
        for page in PAGES:
            browser.get(page).raise_for_status()


async def call(box: Box, number: int, turns: list[Samples]) -> LoopbackCall:
    ringing = await box.trunk.ring(f"312555010{number}")
    await ringing.hear_reply()
    for turn in [*turns[number % 2 :], *turns[: number % 2]]:
        await ringing.say(turn)
        await ringing.hear_reply()
    return ringing


if __name__ == "__main__":
    main()
