"""Alerts, the heartbeat and the doctor beside a real daemon that loses its trunk, its disk and its files.

It takes about ten minutes, since a trouble counts as over only after five. Needs root, for a small disk in a
mount namespace of its own.
"""

import argparse
import asyncio
import contextlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from appliance.telephony.loopback import LoopbackTrunk
from tests.daemon.box import PASSWORD, add_trunk
from tests.messages.servers import MailServer, free_port, web_server
from tests.support import DESKBELL, GARAGE, deskbell

AFTER_S = 15
DOWN, FILLING = "The phone line main is down", "The disk is filling up, or cannot be written to"
BROKEN = "The office's files have a mistake"
MENDED = (
    "The phone line main is back",
    "The disk has room, and can be written to",
    "The office's files are in use again",
)


def main(argv: list[str]) -> None:
    argparse.ArgumentParser(description=__doc__).parse_args(argv)
    os.unshare(os.CLONE_NEWNS)
    subprocess.run(["mount", "--make-rprivate", "/"], check=True)
    with tempfile.TemporaryDirectory() as folder, small_disk(Path(folder, "data")) as data:
        office = shutil.copytree(GARAGE, Path(folder, "office"))
        with MailServer(office) as smtp, web_server() as web:
            failures = asyncio.run(Trial(office, data, smtp, web).run())
    sys.exit("\n".join(f"FAILED: {failure}" for failure in failures) or 0)


@contextlib.contextmanager
def small_disk(folder):
    folder.mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=200m", "tmpfs", folder], check=True)
    try:
        yield folder
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


class Trial:
    def __init__(self, office, data, smtp, web):
        self.office, self.data, self.smtp, self.web = office, data, smtp, web
        self.where, self.failures = ("--config", office, "--data", data), []

    async def run(self):
        async with LoopbackTrunk(PASSWORD) as trunk:
            settings = {
                "engines": {"llm": "none"},
                "admin": {"listen": f"127.0.0.1:{free_port()}"},
                "http": {"allow": "127.0.0.1"},
                "mail": self.smtp.settings(),
                "notify": {"email": "desk@garage.example"},
                "alerts": {"after": AFTER_S, "box": "Garage", "heartbeat": f"{self.web.url}/ping"},
            }
            more = "".join(f"{key}: {json.dumps(value)}\n" for key, value in settings.items())
            add_trunk(self.office, trunk.server, f"127.0.0.1:{free_port()}", more)
            async with self.daemon():
                await self.until("the heartbeat begins", lambda: self.web.requests, 600)
                await self.doctor_beside_a_call(trunk)
                trunk.refusals = [500] * 10_000
                self.fill_the_disk(leaving=10 << 20)
                await self.until("the trunk and the disk are told of", lambda: self.were_told(DOWN, FILLING))
                status = await asyncio.to_thread(deskbell, "status", *self.where)
                self.expect("the status shows the disk", FILLING in status.stdout)
                beats = len(self.web.requests)
            async with self.daemon():
                await self.until("the daemon is back", lambda: self.log.count("Ready") == 2, 600)
                self.fill_the_disk(leaving=0)
                (mistake := self.office / "agents/broken.yaml").write_text("greting: Hello")
                await self.until("an alert leaves a full disk", lambda: self.were_told(BROKEN))
                self.expect("no heartbeat without a trunk", len(self.web.requests) == beats)
                mistake.unlink()
                (self.data / "filler").unlink()
                trunk.refusals.clear()
                await self.until("each is told to have mended", lambda: self.were_told(*MENDED), 600)
                self.expect("the heartbeat is back", len(self.web.requests) > beats)
        self.expect(
            f"each was told once: {self.told}", self.told == Counter([DOWN, FILLING, BROKEN, *MENDED])
        )
        self.expect("the log has no traceback", "Traceback" not in self.log)
        return self.failures

    async def doctor_beside_a_call(self, trunk):
        call, contact = await trunk.ring(), trunk.contact
        began = time.monotonic()
        result = await asyncio.to_thread(deskbell, "doctor", *self.where)
        print(f"{result.stdout}The doctor took {time.monotonic() - began:.1f} s")
        status = json.loads((await asyncio.to_thread(deskbell, "status", "--json", *self.where)).stdout)
        self.expect("the doctor finds no failure", result.returncode == 0)
        self.expect("it knows the daemon's ports", result.stdout.count("deskbell listens on") == 2)
        self.expect("the call and the registration stay", status["calls"] and trunk.contact == contact)
        await call.hang_up()

    @contextlib.asynccontextmanager
    async def daemon(self):
        """Ends as in a power cut."""
        with (self.data.parent / "log").open("a") as log:
            process = await asyncio.create_subprocess_exec(DESKBELL, "run", *self.where, stderr=log)
        try:
            yield
        finally:
            with contextlib.suppress(ProcessLookupError):
                process.kill()
            await process.wait()

    def fill_the_disk(self, leaving):
        with (self.data / "filler").open("ab", buffering=0) as filler, contextlib.suppress(OSError):
            while shutil.disk_usage(self.data).free > leaving:
                filler.write(bytes(1 << 16))

    @property
    def log(self):
        return (self.data.parent / "log").read_text()

    @property
    def told(self):
        return Counter(letter["Subject"].removeprefix("[Garage] ") for letter in self.smtp.letters)

    def were_told(self, *subjects):
        return set(subjects) <= self.told.keys()

    async def until(self, what, condition, within_s=240):
        began = time.monotonic()
        while not condition() and time.monotonic() - began < within_s:
            await asyncio.sleep(0.5)
        self.expect(f"{what} ({time.monotonic() - began:.0f} s)", condition())

    def expect(self, what, holds):
        print(f"{'ok' if holds else 'NO'}  {what}", flush=True)
        if not holds:
            self.failures.append(what)
            print(self.log[-3000:])
