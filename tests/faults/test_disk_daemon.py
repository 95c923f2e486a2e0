"""The real daemon, over SIP, from a card that has come up read-only."""

import asyncio

from appliance.control.client import ask
from appliance.engines.catalog import default_for, installed_path
from appliance.engines.stt import Recogniser
from appliance.store import database
from appliance.telephony.loopback import LoopbackTrunk
from tests.daemon.box import PASSWORD, add_trunk
from tests.faults import depot
from tests.faults.visitors import Visit
from tests.rigs.disks import disk
from tests.soak.victim import Victim, until


def test_it_starts_read_only_tells_callers_and_takes_messages_whenever_the_disk_does(tmp_path):
    read_only, mended, filled = visits = Visit(1), Visit(2), Visit(3)

    async def scenario(card, data):
        office = depot.write_office(card.folder / "office", admin={"listen": "127.0.0.1:0"})
        box = Victim(office, data, tmp_path / "log")
        async with LoopbackTrunk(PASSWORD) as trunk:
            add_trunk(office, trunk.server)
            database.connect(data).close()
            card.make_read_only()
            await box.start()
            try:
                await until(lambda: trunk.contact or box.daemon.returncode, "the box to register")
                assert (await asyncio.to_thread(ask, data, "status"))["ready"]
                await read_only.pay(trunk)
                card.mend()
                await until(lambda: "can be written to again" in box.log.read_text(), "the box to mend")
                await mended.pay(trunk)
                await filled.pay(trunk, before_the_last_step=card.fill)
            finally:
                await box.stop()
                print(log := box.log.read_text())
        assert (box.daemon.returncode, "Traceback" in log) == (0, False)

    with disk(tmp_path) as card:
        asyncio.run(scenario(card, data := card.folder / "data"))
        assert [visit.is_stored(data) for visit in visits] == [False, True, False]
    transcribe = Recogniser(installed_path(default_for("stt"))).transcribe
    heard = [visit.last_words(transcribe) for visit in visits]
    assert [("sorry" in words, "thank" in words) for words in heard] == [(1, 0), (0, 1), (1, 0)], heard
