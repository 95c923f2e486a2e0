"""How well the agent listens: real speech, mixed with noise, echo and other voices, played to a real call.

    python -m bench.listening OFFICE DATA... [--only openings] [--rooms noise] [--set second_check=false]

Each DATA folder may hold any of these, as WAV files. An `index.jsonl` beside them gives `wav` and `text`.

    calls/ANSWER-request, calls/ANSWER-closing   callers who ask for the office's answer of that name
    digits/DIGIT_SPEAKER_TAKE                    all ten of each take
    words/WORD_SPEAKER_TAKE, dictation/*         yes, no, stop, wait, okay, yeah, mm-hm, uh-huh
    voices/*                                     any sentences
    noise/KIND*                                  cafe, city, street, train; cough, dog, door, sneeze
"""

import argparse
import asyncio
import itertools
import random
import statistics
import tempfile
from pathlib import Path

import numpy as np

from bench.listening.caller import lockstep_reception
from bench.listening.recordings import Recordings
from bench.listening.room import USUAL_DB, Echo, Room, gain
from bench.listening.situations import SITUATIONS, Bench
from bench.listening.staging import staged

NOISE_DB = USUAL_DB - 10
ECHO_DELAYS_S = (0.05, 0.12, 0.25, 0.4)


def rooms(recordings: Recordings) -> dict[str, list[Room]]:
    steady = [clip.sound for clip in recordings.noises("cafe", "city", "street", "train")]
    noises = [noise / np.sqrt(np.square(noise).mean()) * gain(NOISE_DB) for noise in steady]
    kinds = itertools.product((False, True), repeat=2)
    echoes = [Echo(delay_s, *kind) for kind in kinds for delay_s in ECHO_DELAYS_S]
    random.Random(0).shuffle(echoes)
    return {
        "quiet": [Room()],
        "noise": [Room(noise) for noise in noises],
        "echo": [Room(echo=echo) for echo in echoes],
        "both": list(map(Room, itertools.cycle(noises), echoes)),
    }


def summary(bench: Bench) -> str:
    counts = [f"{what} {sum(each)} of {len(each)}" for what, each in bench.counts.items()]
    times = [
        f"{what} p50 {statistics.median(each) * 1000:.0f} ms, p90 {np.percentile(each, 90) * 1000:.0f} ms"
        for what, each in bench.seconds.items()
    ]
    return "; ".join([*counts, *times]) or "no recordings"


async def measure(args: argparse.Namespace, folder: Path) -> None:
    office = staged(args.office, folder / "office", {"listening": dict(each.split("=") for each in args.set)})
    recordings = Recordings(args.data)
    places = rooms(recordings)
    job_s = args.job_ms and args.job_ms / 1000
    async with lockstep_reception(office, args.keep or folder / "data", job_s) as reception:
        for name in args.only:
            for place in args.rooms:
                bench = Bench(reception, min(office.agents), recordings, places[place], args.trials)
                await SITUATIONS[name](bench)
                print(f"{name}, {place}: {summary(bench)}", flush=True)
                for miss in bench.misses if args.misses else ():
                    print(f"    {miss}")


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    options.add_argument("office", type=Path)
    options.add_argument("data", type=Path, nargs="+")
    options.add_argument("--only", nargs="+", choices=SITUATIONS, default=SITUATIONS)
    places = ["quiet", "noise", "echo", "both"]
    options.add_argument("--rooms", nargs="+", choices=places, default=places[:3])
    options.add_argument("--set", nargs="+", default=[], metavar="KEY=VALUE", help="under `listening`")
    options.add_argument("--trials", type=int, default=48, help="at most, for each row")
    options.add_argument("--job-ms", type=float, help="count each model's run as this long")
    options.add_argument("--keep", type=Path, metavar="DATA", help="keep the calls' records in this folder")
    options.add_argument("--misses", action="store_true")
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(measure(options.parse_args(), Path(folder)))


if __name__ == "__main__":
    main()
