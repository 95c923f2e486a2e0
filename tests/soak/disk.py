"""Rings a real daemon that started on a read-only disk, which then mends, and then fills. Needs root."""

import argparse
import asyncio
import re
import shutil
import sys

from appliance.control.client import ask
from appliance.engines.catalog import default_for, installed_path
from appliance.engines.stt import Recogniser
from appliance.store import cache, database
from appliance.telephony.loopback import LoopbackTrunk
from tests.daemon.box import PASSWORD, add_trunk
from tests.faults import depot
from tests.faults.visitors import Visit
from tests.rigs.disks import disk
from tests.rigs.programs import scratch
from tests.soak.victim import Victim, until


async def _ring(box, office, card, data, visits):
    async with LoopbackTrunk(PASSWORD) as trunk:
        add_trunk(office, trunk.server)
        database.connect(data).close()
        card.make_read_only()
        await box.start()
        try:
            await until(lambda: trunk.contact or box.daemon.returncode, "the box to register")
            await asyncio.to_thread(ask, data, "status")
            await visits["read-only"].pay(trunk)
            card.mend()
            await until(lambda: "can be written to again" in box.log.read_text(), "the box to mend")
            await visits["mended"].pay(trunk)
            await visits["full"].pay(trunk, before_the_last_step=card.fill)
        finally:
            await box.stop()
            print(box.log.read_text())


def main(argv: list[str]) -> None:
    parser = argparse.ArgumentParser(prog="scripts/soak disk", description=__doc__)
    parser.add_argument("--cache", help="a cache.db to start from, which saves synthesising the speech")
    args = parser.parse_args(argv)
    visits = {"read-only": Visit(1), "mended": Visit(2), "full": Visit(3)}
    with scratch("disk") as folder, disk(folder, megabytes=256) as card:
        data = card.folder / "data"
        if args.cache:
            shutil.copy(args.cache, database.private_file(data, cache.FILE_NAME))
        office = depot.write_office(card.folder / "office", admin={"listen": "127.0.0.1:0"})
        box = Victim(office, data, folder / "log")
        asyncio.run(_ring(box, office, card, data, visits))
        has_crashed = box.daemon.returncode or re.search("Traceback|failed with", box.log.read_text())
        failures = ["the daemon or one of its chores crashed"] if has_crashed else []
        transcribe = Recogniser(installed_path(default_for("stt"))).transcribe
        for state, visit in visits.items():
            words, is_stored = visit.last_words(transcribe), visit.is_stored(data)
            print(f"{state}: {'stored' if is_stored else 'not stored'}, and the caller heard {words!r}")
            is_well = state == "mended"
            if (is_stored, visit.is_confirmed_by(words), "sorry" not in words) != (is_well,) * 3:
                failures.append(f"the call on the disk that was {state}")
    sys.exit("\n".join(f"FAILED: {failure}" for failure in failures) or None)
