"""How long the daemon takes to register once its caches are warm, and what it then costs with no call.

    python -m bench.resting [--rounds 3] [--rest 60] [--office config/starter] [--data DIR]

Each round times bench/bare_loading.py on the office's models, and then `deskbell run` from its exec to its
REGISTER at a trunk on loopback. The last daemon is left to rest, and its processes' CPU time is added up.
"""

import argparse
import asyncio
import contextlib
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import AsyncIterator
from pathlib import Path

from appliance import paths
from appliance.cli.office import office_at
from appliance.daemon.lineup import models_named
from appliance.engines.catalog import default_for, installed_path
from appliance.setup import native
from bench.memory import copy_without, family, name_of, read
from tests.daemon.box import Box, running_box

MOST_TIMES_THE_LOADING = 1.5
MOST_OF_A_CORE = 0.02
SETTLING_S = 10  # for what is put off until after the start, such as the web server


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--rest", type=float, default=60, metavar="SECONDS")
    parser.add_argument("--office", type=Path, default=paths.STARTER_OFFICE)
    parser.add_argument("--data", type=Path, help="a data folder to keep, so that its caches stay warm")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        ratio, share = asyncio.run(
            measure(args.office, args.data or Path(folder, "data"), args.rounds, args.rest)
        )
    verdict = (
        f"\nA start takes {ratio:.2f} times the loading alone, and the target is {MOST_TIMES_THE_LOADING}."
        f"\nAt rest it takes {share:.2%} of a core, and the target is {MOST_OF_A_CORE:.0%}."
    )
    if ratio > MOST_TIMES_THE_LOADING or share >= MOST_OF_A_CORE:
        sys.exit(f"{verdict}\nFAILED")
    print(verdict)


async def measure(office: Path, data: Path, rounds: int, rest_s: float) -> tuple[float, float]:
    if not data.exists():
        data.mkdir(parents=True)
        async with started(office, data) as (_, seconds):
            print(f"The first start, which fills the caches, took {seconds:.1f} s.\n")
    files, loads, starts = model_files(office), [], []
    print(f"{'Seconds':<10} {'loading':>8} {'start':>8}")
    for number in range(1, rounds + 1):
        loads.append(time_loading(files))
        async with started(office, data) as (box, seconds):
            starts.append(seconds)
            print(f"  {number:<8} {loads[-1]:8.2f} {seconds:8.2f}", flush=True)
            if number == rounds:
                share = await share_at_rest(box.process.pid, rest_s)
    return statistics.median(starts) / statistics.median(loads), share


@contextlib.asynccontextmanager
async def started(original: Path, data: Path) -> AsyncIterator[tuple[Box, float]]:
    with tempfile.TemporaryDirectory() as folder:
        office = copy_without(original, Path(folder, "office"), "sip", "admin")
        began = time.monotonic()
        async with running_box(office, data, "admin: {listen: '127.0.0.1:0'}\n") as box:
            yield box, time.monotonic() - began


def model_files(office: Path) -> list[Path]:
    models = [*models_named(office_at(office)), *map(default_for, ("vad", "speaker", "turn"))]
    for model in models:
        installed_path(model)
    kinds = ("*.onnx", "*.gguf", "tokenizer.json")
    return [file for model in models for kind in kinds for file in model.folder.glob(kind)]


def time_loading(files: list[Path]) -> float:
    """Until the last is loaded: freeing them is no part of it."""
    command = [sys.executable, Path(__file__).with_name("bare_loading.py"), native.folder("llama_cpp")]
    began = time.monotonic()
    with subprocess.Popen([*command, *files], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        if process.stdout.readline() != b"loaded\n":
            sys.exit("The models did not load. Run `deskbell setup`.")
        return time.monotonic() - began


async def share_at_rest(daemon: int, seconds: float) -> float:
    await asyncio.sleep(SETTLING_S)
    before, began = {pid: cpu_seconds(pid) for pid in family(daemon)}, time.monotonic()
    await asyncio.sleep(seconds)
    span = time.monotonic() - began
    shares = [(name_of(pid), (cpu_seconds(pid) - before.get(pid, 0)) / span) for pid in family(daemon)]
    print(f"\nOf a core, over {span:.0f} s at rest")
    for name, share in shares:
        print(f"  {name:<24} {share:6.2%}")
    return sum(share for _, share in shares)


def cpu_seconds(pid: int) -> float:
    """Its own and its finished children's: fields 14 to 17 in proc_pid_stat(5)."""
    fields = read(Path(f"/proc/{pid}/stat")).rpartition(")")[2].split()
    return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")


if __name__ == "__main__":
    main()
