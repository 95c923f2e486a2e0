"""What tests in several folders share."""

import asyncio
import functools
import json
import subprocess
import sys
from pathlib import Path

GARAGE = Path(__file__).parent / "offices" / "garage"
DESKBELL = Path(sys.executable).with_name("deskbell")


def in_loop_for(seconds):
    """A decorator that runs a test in an event loop of its own."""

    def in_loop(test):
        @functools.wraps(test)
        def run(*args, **kwargs):
            asyncio.run(asyncio.wait_for(test(*args, **kwargs), seconds))

        return run

    return in_loop


async def until(holds, seconds=60):
    async with asyncio.timeout(seconds):
        while not (found := holds()):
            await asyncio.sleep(0.05)
    return found


def deskbell(*args, stdin="", **options):
    return subprocess.run([DESKBELL, *map(str, args)], input=stdin, text=True, capture_output=True, **options)


def json_lines(*args, **options):
    result = deskbell(*args, "--json", **options)
    assert result.returncode == 0, result.stderr
    return [json.loads(line) for line in result.stdout.splitlines()]


def edit(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new))
