"""The time and memory that `deskbell backup` and `deskbell restore` take, at a usual size and ten times that.

    python -m bench.backup [CALLS] [RECORDINGS] [SECONDS]

A recording is a synthesised voice, by turns on each side, over faint noise on the caller's.
"""

import contextlib
import os
import shutil
import subprocess
import sys
import tempfile
from datetime import datetime
from pathlib import Path

import numpy as np
import soundfile

from appliance.audio.pcm import RATE, resample
from appliance.store import database, recordings
from bench import dental_calls

DESKBELL = Path(sys.executable).with_name("deskbell")
ROOT = Path(__file__).parents[1]
SPEECH = ROOT / "appliance" / "language" / "packs" / "en" / "greeting.flac"


def build(data: Path, calls: int, recorded: int, seconds: int) -> None:
    shutil.copytree(ROOT / "config" / "dental", data / "office")
    (data / recordings.FOLDER).mkdir()
    speech = resample(*soundfile.read(SPEECH, dtype="float32"))
    turns = np.concatenate([speech, np.zeros_like(speech)])
    agent, caller = (np.resize(each, seconds * RATE) for each in (turns, np.roll(turns, len(speech))))
    noise = np.random.default_rng(0).normal(0, 0.002, len(caller))
    soundfile.write(sound := data.with_name("call.wav"), np.stack([caller + noise, agent], axis=1), RATE)
    with contextlib.closing(database.connect(data)) as db:
        db.execute("PRAGMA synchronous = OFF")
        dental_calls.fill(db, calls)
        for id, started in db.execute("SELECT id, started_at FROM calls LIMIT ?", (recorded,)):
            (data / recordings.name_for(id, datetime.fromisoformat(started))).hardlink_to(sound)


def measure(*args: str | Path) -> str:
    """By GNU time, since a child of this process would start with this one's peak."""
    report = subprocess.run(
        ["time", "-f", "%U %S %M", DESKBELL, *args], check=True, text=True, capture_output=True
    )
    user, system, kilobytes = map(float, report.stderr.split()[-3:])
    return f"{user + system:.1f} s of CPU, {kilobytes / 1024:.0f} MiB at most"


def main(calls: str = "3000", recorded: str = "30", seconds: str = "120") -> None:
    for times in (1, 10):
        with tempfile.TemporaryDirectory() as scratch:
            data, file, new = (Path(scratch, name) for name in ("data", "box.tar.gz", "new"))
            build(data, times * int(calls), times * int(recorded), int(seconds))
            size = sum(map(os.path.getsize, data.rglob("*")))
            print(
                f"{times * int(calls):,} calls and {times * int(recorded):,} recordings: {size / 1e6:,.0f} MB"
            )
            print(f"  backup: {measure('backup', file, '--data', data)}, {file.stat().st_size / 1e6:,.0f} MB")
            print(f"  restore: {measure('restore', file, '--data', new)}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
