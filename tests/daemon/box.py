"""Runs `deskbell run` as a user would, registered to a loopback trunk."""

import asyncio
import contextlib
from dataclasses import dataclass
from pathlib import Path

from appliance.store import database
from appliance.store.reader import newest_first, record_of
from appliance.telephony.loopback import LoopbackTrunk
from tests.support import DESKBELL

PASSWORD = "a-secret-password"


class Caller:
    """Follows the call by its record, since a busy machine leaves pauses inside a reply."""

    def __init__(self, call, data, call_id):
        self.call, self._db, self._id = call, database.connect(data), call_id
        self._replies = 0

    @property
    def record(self):
        return record_of(self._db, self._id)

    async def hears(self, *endings):
        """Waits for a new reply that ends with one of these, and returns all that are new."""
        deadline = asyncio.get_running_loop().time() + 60
        while not any(line.endswith(endings) for line in said(self.record)[self._replies :]):
            assert asyncio.get_running_loop().time() < deadline, self.record["transcript"]
            await asyncio.sleep(0.2)
        await self.call.hear_reply(over_after=0.7)
        lines = said(self.record)
        new, self._replies = lines[self._replies :], len(lines)
        return " ".join(new)

    async def says(self, sound, *endings):
        await self.call.say(sound)
        return await self.hears(*endings)


@dataclass
class Box:
    trunk: LoopbackTrunk
    process: asyncio.subprocess.Process
    data: Path

    async def ring(self, *args, **options):
        call = await self.trunk.ring(*args, **options)
        assert await call.hear_reply() is not None
        return call

    async def caller(self, number):
        return self.following(await self.ring(number), number)

    def following(self, call, number):
        record = next(r for r in newest_first(self.data) if r["from"].endswith(number) and not r["outcome"])
        return Caller(call, self.data, record["id"])

    async def finished_records(self, count):
        async with asyncio.timeout(20):
            while len(records := [record for record in newest_first(self.data) if record["outcome"]]) < count:
                await asyncio.sleep(0.1)
        return records

    def child(self, module):
        tasks = Path(f"/proc/{self.process.pid}/task").glob("*/children")
        pids = [pid for task in tasks for pid in task.read_text().split()]
        return next(int(pid) for pid in pids if module in Path(f"/proc/{pid}/cmdline").read_text())

    @property
    def log(self):
        return (self.data.parent / "log").read_text()


def add_trunk(office, server, listen="127.0.0.1:0", more=""):
    agent = ", agent: desk" * (office / "agents" / "desk.yaml").exists()
    trunk = f"{{server: '{server}', username: box, password: {PASSWORD}{agent}}}"
    with (office / "deskbell.yaml").open("a") as file:
        file.write(f"sip: {{listen: '{listen}', trunks: {{main: {trunk}}}}}\n{more}")


@contextlib.asynccontextmanager
async def running_box(office, data, more_settings=""):
    async with LoopbackTrunk(PASSWORD) as trunk:
        add_trunk(office, trunk.server, more=more_settings)
        with (data.parent / "log").open("w") as log:
            process = await asyncio.create_subprocess_exec(
                DESKBELL, "run", "--config", office, "--data", data, stderr=log
            )
        box = Box(trunk, process, data)
        try:
            async with asyncio.timeout(300):
                while not trunk.contact:
                    assert process.returncode is None, box.log
                    await asyncio.sleep(0.02)
            yield box
        finally:
            if process.returncode is None:
                process.terminate()
            await process.wait()
        assert "Traceback" not in box.log


async def exchange(call, samples):
    await call.say(samples)
    assert await call.hear_reply() is not None


def said(record, role="agent"):
    return [turn["text"] for turn in record["transcript"] if turn["role"] == role]
