"""What tests in several folders share."""

import asyncio
import json
import subprocess
import sys
from pathlib import Path

GARAGE = Path(__file__).parent / "offices" / "garage"
DESKBELL = Path(sys.executable).with_name("deskbell")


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
