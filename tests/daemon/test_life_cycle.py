"""The daemon as systemd sees it. `scripts/soak installed` has the real one."""

import asyncio
import os
import shutil
import signal
import socket
import threading
from types import SimpleNamespace

import pytest

from appliance.config import files
from appliance.control.client import ask
from appliance.daemon import chores, last_good, supervision
from appliance.engines.scheduler import Priority, Scheduler
from appliance.errors import DeskbellError
from appliance.telephony.loopback.call import CallRefusedError
from tests.daemon.box import running_box
from tests.support import DESKBELL, GARAGE, until

pytestmark = pytest.mark.anyio


class Notices(asyncio.DatagramProtocol):
    def __init__(self):
        self.all = []

    def datagram_received(self, data, _):
        self.all.append(data.decode())


@pytest.fixture
async def notices(tmp_path_factory, monkeypatch):
    address = str(tmp_path_factory.mktemp("systemd") / "notify")
    transport, notices = await asyncio.get_running_loop().create_datagram_endpoint(
        Notices, local_addr=address, family=socket.AF_UNIX
    )
    monkeypatch.setenv("NOTIFY_SOCKET", address)
    yield notices.all
    transport.close()


@pytest.fixture
def office(tmp_path):
    return shutil.copytree(GARAGE, tmp_path / "office")


async def test_a_service_outlives_a_hung_phone_and_a_bad_edit_and_lets_a_call_finish(office, data, notices):
    async with running_box(office, data, "engines: {llm: none}\n") as box:
        await until(lambda: "WATCHDOG=1" in notices and (data / last_good.FOLDER).exists())
        assert notices[:2] == ["STATUS=Loading the models", "READY=1"]

        os.kill(box.child("telephony"), signal.SIGSTOP)
        await until(lambda: box.log.count("Registered to") == 2)
        assert "The phone process does not respond" in box.log

        box.process.terminate()
        await box.process.wait()
        (office / "agents" / "desk.yaml").write_text("greting: Hello\n")
        box.process = await asyncio.create_subprocess_exec(
            DESKBELL, "run", "--config", office, "--data", data
        )
        try:
            await until(lambda: box.trunk.contact and notices.count("READY=1") == 2, 300)
            await until(lambda: any("files have a mistake" in each for each in notices))
            with pytest.raises(DeskbellError, match=f"{office}/agents/desk.yaml:1: .*greting"):
                await asyncio.to_thread(ask, data, "reload")

            call = await box.ring()
            box.process.send_signal(signal.SIGQUIT)
            await until(lambda: any(each.startswith("STATUS=Stopping") for each in notices))
            with pytest.raises(CallRefusedError, match="503"):
                await box.trunk.ring("+13125550177")
            assert not call.ended.is_set()
            await call.hang_up()
            assert await asyncio.wait_for(box.process.wait(), 60) == 0
            outcomes = {record["outcome"] for record in await box.finished_records(2)}
            assert outcomes == {"caller_hung_up", "refused_capacity"}
        finally:
            if box.process.returncode is None:
                box.process.kill()


async def test_the_watchdog_is_not_fed_while_a_caller_could_not_be_served(monkeypatch):
    monkeypatch.setattr(supervision, "MODELS_PATIENCE_S", 0.1)
    scheduler, is_released, hearing = Scheduler(), threading.Event(), {"desk": True, "night": False}
    reception = SimpleNamespace(
        office=SimpleNamespace(agents=hearing),
        can_hear=hearing.get,
        models=SimpleNamespace(scheduler=scheduler),
    )
    lines = SimpleNamespace(board=object())
    has_begun = threading.Event()
    stuck = asyncio.create_task(
        scheduler.run(Priority.WAITING, lambda: has_begun.set() or is_released.wait())
    )
    await until(has_begun.is_set)
    assert await supervision.hindrance(reception, lines) == "a model is stuck"
    is_released.set()
    await stuck
    monkeypatch.undo()
    assert await supervision.hindrance(reception, lines) is None
    hearing["desk"] = False
    assert await supervision.hindrance(reception, lines) == "no speech recogniser is answering"
    lines.board = None
    assert await supervision.hindrance(reception, lines) == "the phone process is not running"
    scheduler.close()


def test_files_that_changed_while_they_were_copied_do_not_replace_the_last_good_office(office, data):
    assert last_good.load(office, data) is None
    last_good.keep(office, stamp := files.stamp(office), data)
    (office / "agents" / "desk.yaml").write_text("greting: Hello\n")
    last_good.keep(office, stamp, data)
    kept = last_good.load(office, data)
    assert kept.folder == office and kept.agents["desk"].answers
    assert last_good.load(GARAGE, data) is None


async def test_a_chore_that_fails_is_started_again(monkeypatch):
    monkeypatch.setattr(chores, "RESTART_PAUSE_S", 0)
    tries = []

    async def chore():
        tries.append(None)
        if len(tries) < 3:
            raise LookupError

    async with chores.doing({"Sweeping": chore}):
        await until(lambda: len(tries) >= 3)
    assert len(tries) == 3
