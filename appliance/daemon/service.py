"""The daemon: gets ready, registers, and keeps a phone process running until it is cancelled."""

import asyncio
import contextlib
import logging
from collections.abc import AsyncIterator, Iterator
from functools import partial
from pathlib import Path

from filelock import Timeout

from appliance.config.office import SETTINGS_FILE, Office
from appliance.control import server as control
from appliance.daemon import browser, chores, web
from appliance.daemon.alerts.watch import Watch
from appliance.daemon.clock import watch_the_clock
from appliance.daemon.disk_trouble import whenever_writable
from appliance.daemon.draining import stop_gently_when_asked
from appliance.daemon.phone.dialler import Dialler
from appliance.daemon.phone.lines import Lines, start_phone
from appliance.daemon.reception import Reception, open_reception
from appliance.daemon.reloader import Reloader, Sighting
from appliance.daemon.retention import keep_within_limits
from appliance.daemon.soundtrack import make_sounds
from appliance.daemon.status import Oversight
from appliance.daemon.supervision import keep_systemd_informed
from appliance.daemon.teacher import Teacher
from appliance.daemon.wiping import wipe_between_calls
from appliance.errors import DeskbellError
from appliance.store.database import daemon_lock
from appliance.telephony.client import Phone

log = logging.getLogger(__name__)

PAGE_SETTINGS_EVERY_S = 1


async def serve(office: Office, data: Path, seen: Sighting | None = None) -> None:
    """Given how its files were `seen` before it was read, it follows their changes, and heeds signals."""
    sounds = asyncio.create_task(asyncio.to_thread(make_sounds, office.agents.values()))
    # First, so that a busy port is reported before the models take their time.
    phone = await start_phone(office)
    try:
        await sounds
        async with open_reception(office, data) as reception:
            lines = Lines(reception, phone)
            reloader = Reloader(reception, lines, data, seen) if seen else None
            async with _running(reception, lines, reloader, data):
                log.info("%s", office.settings.hardware_in_words)
                phone.take_over_in(data)
                log.info("Loading the models and preparing what the agents say")
                await reception.warm_up()
                _announce(office, phone)
                await lines.run()
    finally:
        await phone.close()


@contextlib.asynccontextmanager
async def _running(
    reception: Reception, lines: Lines, reloader: Reloader | None, data: Path
) -> AsyncIterator[None]:
    """All that does not depend on the phone process."""

    async def decide(id: int, allow: bool) -> None:
        await reception.back_office.decide(id, allow)

    async def retry(id: int) -> None:
        await reception.back_office.retry(id)

    commands: dict[str, control.Command] = {
        **Oversight(reception, lambda: lines.board).commands,
        **Teacher(reception).commands,
        "decide": decide,
        "retry": retry,
        "reconnect": lines.reconnect,
        **Dialler(reception, lambda: lines.board).commands,
        **({"reload": reloader.reload} if reloader else {}),
    }
    watch = Watch(reception, lines, data)
    commands["status"] = watch.adding_troubles(commands["status"])
    wipe = partial(wipe_between_calls, data, lambda: bool(reception.calls))
    work: dict[str, chores.Chore] = {
        "The outbox": partial(whenever_writable, reception.store, reception.back_office.courier.run),
        "Retention": partial(keep_within_limits, lambda: reception.office.settings, data),
        "Wiping": partial(whenever_writable, reception.store, wipe),
        "Serving the page": partial(_serve_the_page, reception, lines, data),
        "Watching the clock": partial(watch_the_clock, data),
        "Alerting": watch.run,
    }
    if reloader and (service := asyncio.current_task()):
        work |= {
            "Following the office's files": reloader.follow,
            "Reporting to systemd": partial(keep_systemd_informed, reception, lines),
            "Stopping gently": partial(stop_gently_when_asked, reception, lines, service.cancel),
        }
    with _sole_daemon(data):
        reception.store.close_lost_calls()
        async with control.serving(data, commands), browser.serving(reception, data), chores.doing(work):
            yield


async def _serve_the_page(reception: Reception, lines: Lines, data: Path) -> None:
    """The server follows the office by itself, but for where and how it listens."""
    while True:
        admin = reception.office.settings.admin
        async with web.serving(reception.office, data, after=lines.are_open):
            while reception.office.settings.admin == admin:
                await asyncio.sleep(PAGE_SETTINGS_EVERY_S)


@contextlib.contextmanager
def _sole_daemon(data: Path) -> Iterator[None]:
    try:
        # Not at once: `deskbell calls` holds the lock for an instant to see whether a daemon does.
        lock = daemon_lock(data).acquire(timeout=1)
    except Timeout:
        raise DeskbellError(
            f"Another deskbell is running on {data}. Stop it, or use another --data."
        ) from None
    with lock:
        yield


def _announce(office: Office, phone: Phone) -> None:
    listens = f", with SIP on {office.settings.sip.listen.host}:{phone.port}"
    log.info("Ready%s", listens if phone.port else "")  # with TLS alone, the box only connects
    if not office.settings.sip.trunks:
        log.warning(
            "No trunk is set, so no call can arrive. Connect one on the web page, or write an office with"
            " `deskbell init DIR`, fill in sip.trunks in its %s, and run with --config DIR",
            SETTINGS_FILE,
        )
