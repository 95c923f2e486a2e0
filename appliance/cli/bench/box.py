"""The daemon under test. It has a process of its own, or the callers would take its event loop's time."""

import asyncio
import contextlib
import logging
import multiprocessing
import secrets
import signal
import sys
import tempfile
from collections.abc import AsyncIterator
from dataclasses import replace
from pathlib import Path

from appliance import paths
from appliance.cli.logs import start_logging
from appliance.cli.office import office_at
from appliance.cli.on_loopback import on_loopback
from appliance.config.settings import MOST_CALLS
from appliance.daemon.service import serve
from appliance.errors import DeskbellError
from appliance.telephony.loopback import LoopbackTrunk


@contextlib.asynccontextmanager
async def running_box(config: Path, verbose: bool) -> AsyncIterator[tuple[LoopbackTrunk, Path]]:
    """The starter office, whose tools touch nothing, with the engines of the one in `config`."""
    password = secrets.token_hex()
    async with LoopbackTrunk(password) as trunk:
        with tempfile.TemporaryDirectory(prefix="deskbell-bench-") as data:
            daemon = multiprocessing.get_context("spawn").Process(
                target=_serve, args=(config, Path(data), trunk.server, password, verbose)
            )
            daemon.start()
            try:
                while not trunk.contact:
                    if not daemon.is_alive():
                        raise DeskbellError("The daemon did not start. `deskbell doctor` may say why.")
                    await asyncio.sleep(0.1)
                yield trunk, Path(data)
            finally:
                daemon.terminate()
                await asyncio.to_thread(daemon.join)


def _serve(config: Path, data: Path, server: str, password: str, verbose: bool) -> None:
    async def until_terminated() -> None:
        service = asyncio.create_task(serve(office, data))
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, service.cancel)
        with contextlib.suppress(asyncio.CancelledError):
            await service

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The bench ends it.
    start_logging(verbose, usual_level=logging.ERROR)
    own, starter = office_at(config).settings, office_at(paths.STARTER_OFFICE)
    changes = {"engines": own.engines, "profile": own.profile, "max_calls": MOST_CALLS}
    office = on_loopback(
        replace(starter, settings=starter.settings.model_copy(update=changes)), server, password
    )
    try:
        asyncio.run(until_terminated())
    except DeskbellError as error:
        sys.exit(str(error))
