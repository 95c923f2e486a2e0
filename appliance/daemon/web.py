"""Keeps the web server running beside the daemon. Nothing that goes wrong with it reaches a call."""

import asyncio
import contextlib
import errno
import logging
import os
import re
import signal
import socket
import sys
from collections.abc import AsyncIterator
from pathlib import Path

from appliance.config.office import SETTINGS_FILE, Office
from appliance.store import room

log = logging.getLogger(__name__)

RESTART_PAUSE_S = 5
GIVES_WAY_S = 10  # to the loading of the models, at most. A first start takes much longer.
SOCKET_NAME = "web.sock"  # between the server's own processes, which are killed and so cannot remove it

_CANNOT_LISTEN = {
    errno.EADDRINUSE: "another program is using that port",
    errno.EADDRNOTAVAIL: "this box has no such address",
    errno.EACCES: "only root can use a port below 1024",
}
_NEWS = "info: "  # whatever else the server prints is trouble
_TOKEN = re.compile(r"(?<=/feeds/)\S+")  # Flask and gunicorn both quote the path of a request that failed


@contextlib.asynccontextmanager
async def serving(office: Office, data: Path, after: asyncio.Event | None = None) -> AsyncIterator[None]:
    """It listens at once, and a request that comes before `after` is set waits."""
    supervisor = asyncio.create_task(_supervise(office, data, after))
    try:
        yield
    finally:
        supervisor.cancel()
        await asyncio.wait([supervisor])


async def _supervise(office: Office, data: Path, after: asyncio.Event | None) -> None:
    reported = None
    while True:
        try:
            if cause := await asyncio.to_thread(room.trouble, data):
                fault = f"The web page will be served once {data} can be written to: {cause}"
            else:
                await _run_server(office, data, after)
                fault = "The web server stopped; starting another"
        except OSError as error:
            fault = (
                f"The web page cannot be served on {office.settings.admin.listen}:"
                f" {_CANNOT_LISTEN.get(error.errno or 0, error.strerror)}."
                f" Change admin.listen in {office.folder / SETTINGS_FILE}. Calls are answered as usual."
            )
        if fault != reported:
            log.error("%s", fault)
        reported = fault
        await asyncio.sleep(RESTART_PAUSE_S)


async def _run_server(office: Office, data: Path, after: asyncio.Event | None) -> None:
    # Bound here, where a busy port is an error with a cause and not a line in gunicorn's log.
    with socket.create_server(office.settings.admin.listen) as listener:
        if after:
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(after.wait(), GIVES_WAY_S)
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", "appliance.admin", str(listener.fileno()), office.folder, data),
            *(SOCKET_NAME, office.settings.admin.model_dump_json()),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.STDOUT,
            pass_fds=[listener.fileno()],
            # gunicorn would tell systemd that the service is ready.
            env={name: value for name, value in os.environ.items() if name != "NOTIFY_SOCKET"},
            # Not a session of its own, which Linux would give an equal share of the cores, however nice.
            process_group=0,
        )
    try:
        assert process.stdin and process.stdout
        await _pass_on(process.stdout)
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        await process.wait()
        with contextlib.suppress(OSError):  # gone already, or on a disk that has become read-only
            (data / SOCKET_NAME).unlink()


async def _pass_on(output: asyncio.StreamReader) -> None:
    while not output.at_eof():
        with contextlib.suppress(ValueError):  # a line over 64 KiB is dropped
            line = _TOKEN.sub("…", (await output.readline()).decode(errors="replace").rstrip())
            if line.startswith(_NEWS):
                log.info("%s", line.removeprefix(_NEWS))
            elif line:
                log.warning("Web server: %s", line)
