"""`deskbell run`"""

import argparse
import asyncio
import contextlib
import logging
import signal
from dataclasses import replace
from pathlib import Path

from appliance.cli.logs import start_logging
from appliance.cli.office import office_at
from appliance.config.drafts.published import finish_publishing
from appliance.config.office import Office
from appliance.daemon import last_good
from appliance.daemon.reloader import Sighting, look
from appliance.daemon.service import serve
from appliance.daemon.supervision import is_supervised
from appliance.errors import DeskbellError

log = logging.getLogger(__name__)


def run(args: argparse.Namespace) -> None:
    start_logging(args.verbose)
    signal.signal(signal.SIGHUP, signal.SIG_IGN)  # until the daemon follows the files, which it then reads
    try:
        finish_publishing(args.config, args.data)
    except DeskbellError as error:  # It stays in the journal, for when the disk takes writes again.
        log.error("A publish that was cut short cannot be finished yet: %s", error)
    seen = look(args.config, args.data)
    try:
        asyncio.run(_serve_until_stopped(office_at(args.config), args.data, seen))
    except DeskbellError as error:
        # In a terminal, somebody is there to mend the mistake.
        if not (is_supervised() and (office := last_good.load(seen.folder, args.data))):
            raise
        log.error("%s\nStarting with the office as it last answered.", error)
        # As if the files had changed since, so that they are tried again and their fault is reported.
        asyncio.run(_serve_until_stopped(office, args.data, replace(seen, stamp=frozenset())))


async def _serve_until_stopped(office: Office, data: Path, seen: Sighting) -> None:
    service = asyncio.create_task(serve(office, data, seen))

    def stop() -> None:
        if not service.cancelling():  # a second signal must not cut the first one's clean-up short
            log.info("Stopping")
            service.cancel()

    # The service takes SIGQUIT over once it could have a call to wait for.
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGQUIT):
        asyncio.get_running_loop().add_signal_handler(number, stop)
    with contextlib.suppress(asyncio.CancelledError):
        await service
