"""The dispatcher's configuration as it is shipped, between a loopback provider and two real boxes."""

import asyncio
import contextlib
import os
import shutil
import signal
from dataclasses import dataclass
from pathlib import Path

from appliance.control.client import NoDaemonError, ask
from appliance.telephony.loopback import LoopbackTrunk
from tests.daemon.box import PASSWORD, Box
from tests.rigs.namespaces import LOOPBACK
from tests.rigs.programs import Program, find, free_port, running, scratch
from tests.support import DESKBELL

SHIPPED = Path(__file__).parents[2] / "dispatcher" / "kamailio.cfg"
RTP_PORTS = ("33000-33199", "33200-33399")


@dataclass
class Site:
    provider: LoopbackTrunk
    kamailio: Program
    boxes: list[Box]

    async def ring(self, number):
        """The caller, and the box that has taken the call."""
        call = await self.provider.ring(number)
        assert await call.hear_reply() is not None
        [box] = [box for box in self.boxes if any(each["from"] == number for each in calls_on(box))]
        return box.following(call, number), box


def status_of(box):
    with contextlib.suppress(NoDaemonError):
        return ask(box.data, "status")


def calls_on(box):
    return (status_of(box) or {"calls": []})["calls"]


def cut_the_power(box):
    phone = box.child("telephony")
    os.kill(phone, signal.SIGSTOP)  # or it would say goodbye for the daemon
    box.process.kill()
    os.kill(phone, signal.SIGKILL)


@contextlib.asynccontextmanager
async def site(folder, office, more_settings="", speech=None):
    """Two boxes with a line each. `speech` is a cache for them to start from."""
    front, *ports = (free_port() for _ in range(3))
    async with contextlib.AsyncExitStack() as stack:
        provider = await stack.enter_async_context(LoopbackTrunk(PASSWORD))
        provider.box = "127.0.0.1", front
        kamailio = stack.enter_context(_kamailio(front, ports, provider.port))
        boxes = []
        for port, rtp_ports in zip(ports, RTP_PORTS, strict=True):
            trunk = f"{{server: '127.0.0.1:{front}', register: false, username: box, password: {PASSWORD}}}"
            settings = (
                f"sip: {{listen: '127.0.0.1:{port}', rtp_ports: {rtp_ports}, trunks: {{main: {trunk}}}}}\n"
                f"admin: {{listen: '127.0.0.1:{port + 2}'}}\nmax_calls: 1\nwhen_full: reject\n{more_settings}"
            )
            (data := folder / str(port) / "data").mkdir(parents=True)
            if speech and speech.exists():
                shutil.copy(speech, data)
            boxes.append(await stack.enter_async_context(_box(data.parent, office, settings, provider)))
        async with asyncio.timeout(900):
            for box in boxes:
                while "In touch with the trunk" not in box.log or not status_of(box)["ready"]:
                    assert box.process.returncode is None, box.log
                    await asyncio.sleep(0.1)
        yield Site(provider, kamailio, boxes)


@contextlib.contextmanager
def _kamailio(port, boxes, provider):
    with scratch("dispatcher") as folder:
        listed = [*(f"1 sip:127.0.0.1:{each}\n" for each in boxes), f"2 sip:127.0.0.1:{provider}\n"]
        (folder / "dispatcher.list").write_text("".join(listed))
        config = SHIPPED.read_text().replace("192.0.2.10:5060", f"127.0.0.1:{port}")
        (folder / "kamailio.cfg").write_text(config.replace("/etc/kamailio", str(folder)))
        command = [find("kamailio"), "-f", folder / "kamailio.cfg", "-DD", "-E", "-Y", folder, "-w", folder]
        with running(command, folder, LOOPBACK) as program:
            yield program


@contextlib.asynccontextmanager
async def _box(folder, office, settings, provider):
    office = shutil.copytree(office, folder / "office")
    with (office / "deskbell.yaml").open("a") as file:
        file.write(settings)
    with (folder / "log").open("w") as log:
        process = await asyncio.create_subprocess_exec(
            DESKBELL, "run", "--config", office, "--data", folder / "data", stderr=log
        )
    try:
        yield Box(provider, process, folder / "data")
    finally:
        if process.returncode is None:
            process.terminate()
        await process.wait()
