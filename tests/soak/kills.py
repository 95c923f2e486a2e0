"""Kills each process, and cuts the power, at random moments of calls and publishes. Needs root.

Callers leave messages and book over SIP, while the page publishes one edit after another. What a caller
heard confirmed is judged from the sound that reached them.
"""

import argparse
import asyncio
import contextlib
import itertools
import json
import random
import shutil
import sys
import time
from collections import Counter, defaultdict

import httpx2

from appliance.cli.office import office_at
from appliance.control.client import ask
from appliance.engines.catalog import default_for, installed_path
from appliance.engines.stt import Recogniser
from appliance.engines.tts import Voice
from appliance.errors import DeskbellError
from appliance.store import cache, database
from appliance.telephony.loopback import LoopbackTrunk
from tests.daemon.box import PASSWORD, add_trunk
from tests.faults import depot
from tests.faults.visitors import BOOKING, Visit
from tests.messages.servers import web_server
from tests.rigs.disks import disk
from tests.rigs.programs import free_port, scratch
from tests.soak.victim import Victim, is_running, until
from tests.web.signing_in import bearer

SHARES = {"daemon": 4, "all": 3, "power": 6, "phone": 10, "model": 6, "web": 7, "gunicorn": 7, "worker": 7}
RESTARTS = ("daemon", "all", "power")  # systemd makes "all" of any death of the daemon
LANES = ("message", "message", "booking")
TOLD_WITHIN_S = 120  # A start can take that long on a busy machine.
EDITED = ("knowledge/one.md", "knowledge/two.md")  # always published together, with the same number in each


class Trial:
    def __init__(self, folder, card, trunk, receiver, lines, chance, roles):
        self.card, self.trunk, self.receiver, self.lines, self.chance = card, trunk, receiver, lines, chance
        self.data, self.port, self.roles = card.folder / "data", free_port(), roles
        self.office = depot.write_office(
            card.folder / "office",
            {"knowledge": list(EDITED)},
            engines={} if "model" in roles else {"llm": "none"},
            admin={"listen": f"127.0.0.1:{self.port}"},
            notify=depot.notifying(receiver),
        )
        (self.office / "knowledge").mkdir()
        for name in EDITED:
            (self.office / name).write_text(_edition(0))
        add_trunk(self.office, trunk.server, listen=f"127.0.0.1:{free_port()}")
        self.headers = bearer(self.data)
        self.box = Victim(self.office, self.data, folder / "log")
        self.visits, self.failures, self.waits, self.published = [], [], {}, []
        self._tried = 0  # the last edition that the page was given
        self._serials, self._is_open = itertools.count(1), asyncio.Event()
        self._moments = defaultdict(asyncio.Event)

    async def run(self):
        await asyncio.to_thread(self.card.boot)  # which puts the office on the disk
        await self.box.start()
        await self._recovery()
        crowd = [asyncio.create_task(each) for each in (self._publish(), *map(self._call, LANES))]
        try:
            for number, role in enumerate(self.roles, 1):
                await self._random_moment()
                await self._kill(role)
                print(
                    f"{number:3} {role:9} {time.strftime('%X')}, {len(self.visits)} calls so far", flush=True
                )
        finally:
            for task in crowd:
                task.cancel()
            await asyncio.wait(crowd)
        with contextlib.suppress(TimeoutError):  # `judge` names those that are missing
            await until(lambda: not self._unsent(), "the webhooks", 60)

    async def _random_moment(self):
        """Two in three fall just before or after a confirmation, which chance alone would seldom hit."""
        aim, kind = self.chance.choice([None, "last step", "answer"]), self.chance.choice(LANES)
        if aim:
            self._moments[kind, aim].clear()
            await asyncio.wait_for(self._moments[kind, aim].wait(), 600)
        await asyncio.sleep(self.chance.random() * {None: 15, "last step": 3, "answer": 0.3}[aim])

    async def _kill(self, role):
        pids = await until(lambda: self._processes_if_running(role), f"the {role} to be running")
        calls = [visit.call for visit in self.visits if visit.call and not visit.call.ended.is_set()]
        if role in (*RESTARTS, "phone"):
            self._is_open.clear()
        if role == "power":
            self.card.cut_power()
        self.box.kill(*(pids.values() if role in ("all", "power") else [pids[role]]))
        began = time.monotonic()
        if role == "power":
            self.trunk.contact = None
            for call in calls:  # Nothing is left to tell them.
                call.drop()
            await until(lambda: not any(map(is_running, pids.values())), "the processes to die")
            await self.box.daemon.wait()
            await asyncio.to_thread(self.card.boot)
        if role in RESTARTS:
            await self.box.daemon.wait()
            await self.box.start()  # at once, so that an orphan would be in its way
        if role in ("daemon", "all", "phone"):
            try:
                await until(lambda: all(call.ended.is_set() for call in calls), "a BYE", TOLD_WITHIN_S)
                self.waits.setdefault(role, []).extend([time.monotonic() - began] * bool(calls))
            except TimeoutError:
                self.failures.append(f"a caller got no BYE when the {role} was killed")
        gone = pids.values() if role in RESTARTS else [pids[role]]
        await until(lambda: not any(map(is_running, gone)), "orphans to end")
        await self._recovery()
        if role in RESTARTS:
            self._check_the_disk(role)

    def _processes_if_running(self, role):
        found = {name: pid for name, pid in self.box.processes().items() if pid}
        return found if role in (*found, *RESTARTS) else None

    async def _recovery(self):
        def is_well():
            assert self.box.daemon.returncode is None, "the daemon did not start"
            with contextlib.suppress(DeskbellError):
                status = ask(self.data, "status")
                return status["ready"] and all(each["registered"] for each in status["trunks"])
            return False

        deadline = time.monotonic() + 600
        while not await asyncio.to_thread(is_well):
            assert time.monotonic() < deadline, "the box did not come back"
            await asyncio.sleep(0.3)
        self._is_open.set()

    def _check_the_disk(self, role):
        """Before the page publishes again."""
        with contextlib.closing(database.connect(self.data)) as db:
            faults = [tuple(row) for row in db.execute("PRAGMA integrity_check")]
            faults += [tuple(row) for row in db.execute("PRAGMA foreign_key_check")]
        if faults != [("ok",)]:
            self.failures.append(f"the database is damaged after a kill of the {role}: {faults}")
        office_at(self.office)
        last, found = max(self.published, default=0), {(self.office / name).read_text() for name in EDITED}
        if found not in [{_edition(number)} for number in range(last, self._tried + 1)]:
            self.failures.append(f"after edition {last} was published, the files hold {found}")

    async def _call(self, kind):
        while True:
            await self._is_open.wait()
            self.visits.append(visit := Visit(next(self._serials), self.lines * (kind == "booking")))
            with contextlib.suppress(DeskbellError, TimeoutError):  # It rang as the box died.
                await visit.pay(
                    self.trunk, self._moments[kind, "last step"].set, self._moments[kind, "answer"].set
                )
                await visit.call.hang_up()
            if visit.call:
                visit.call.drop()

    async def _publish(self):
        url = f"http://127.0.0.1:{self.port}/api"
        async with httpx2.AsyncClient(
            base_url=url, headers=self.headers, timeout=60, trust_env=False
        ) as page:
            while True:
                await self._is_open.wait()
                self._tried += 1
                with contextlib.suppress(httpx2.TransportError, httpx2.HTTPStatusError):
                    for name in EDITED:
                        (
                            await page.put(f"/files/{name}", json={"text": _edition(self._tried)})
                        ).raise_for_status()
                    (await page.post("/publish", json={})).raise_for_status()
                    self.published.append(self._tried)
                await asyncio.sleep(3)

    def _unsent(self):
        sent = {json.loads(request.body)["data"].get("text") for request in self.receiver.requests}
        with contextlib.closing(database.connect(self.data)) as db:
            return {text for (text,) in db.execute("SELECT text FROM messages")} - sent

    def judge(self, transcribe):
        counts = Counter()
        for visit in self.visits:
            is_confirmed, is_stored = (
                visit.is_confirmed_by(visit.last_words(transcribe)),
                visit.is_stored(self.data),
            )
            counts[
                visit.kind, "confirmed" if is_confirmed else "stored unheard" if is_stored else "cut short"
            ] += 1
            if is_confirmed and not is_stored:
                self.failures.append(f"the {visit.kind} of {visit.number} was confirmed and is lost")
        self.failures += [f"no {kind} was confirmed" for kind in set(LANES) if not counts[kind, "confirmed"]]
        self.failures += [f"no webhook for {text}" for text in self._unsent()]
        self.failures += ["nothing was published"] * (not self.published)
        for (kind, fate), count in sorted(counts.items()):
            print(f"{kind}s {fate}: {count}")
        print(f"publishes: {len(self.published)}")
        for role, waits in self.waits.items():
            print(f"longest wait for the BYE of a killed {role}: {max(waits, default=0):.1f} s")


def _edition(number):
    return f"The depot's price list is number {number}.\n"


async def _soak(folder, card, roles, chance):
    voice = Voice(installed_path(default_for("tts")))
    lines = tuple(map(voice.speak, BOOKING))
    with web_server() as receiver:
        async with LoopbackTrunk(PASSWORD) as trunk:
            trial = Trial(folder, card, trunk, receiver, lines, chance, roles)
            try:
                await trial.run()
            except asyncio.CancelledError:
                trial.failures.append("the run was interrupted")
            except (AssertionError, TimeoutError, DeskbellError) as error:
                trial.failures.append(str(error) or "no caller came to their last step")
            finally:
                await trial.box.stop()
    trial.judge(Recogniser(installed_path(default_for("stt"))).transcribe)
    return trial.failures


def main(argv: list[str]) -> None:
    parser = argparse.ArgumentParser(prog="scripts/soak kills", description=__doc__)
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", nargs="+", choices=SHARES, default=SHARES, help="what to kill")
    parser.add_argument("--cache", help="a cache.db to start from, which saves synthesising the speech")
    parser.add_argument("--log", help="where to keep the box's log")
    args = parser.parse_args(argv)
    chance, roles = (
        random.Random(args.seed),
        [role for role in Counter(SHARES).elements() if role in args.only],
    )
    chance.shuffle(roles)
    roles = list(itertools.islice(itertools.cycle(roles), args.kills))
    with scratch("kills") as folder, disk(folder, megabytes=2000) as card:
        if args.cache:
            shutil.copy(args.cache, database.private_file(card.folder / "data", cache.FILE_NAME))
        failures = asyncio.run(_soak(folder, card, roles, chance))
        if args.log:
            shutil.copy(folder / "log", args.log)
    print(", ".join(f"{role}: {count}" for role, count in Counter(roles).items()))
    sys.exit("\n".join(f"FAILED: {failure}" for failure in failures) or None)
