"""A real box on a disk of its own, whose processes can be told apart and killed."""

import asyncio
import contextlib
import os
import signal
from pathlib import Path

from tests import support
from tests.support import DESKBELL

PATIENCE_S = 600
MODULES = {"phone": "appliance.telephony.process", "model": "appliance.engines.llm", "web": "appliance.admin"}
GUNICORN = "appliance.admin.serving.wsgi"


async def until(holds, what, seconds=PATIENCE_S):
    try:
        return await support.until(holds, seconds)
    except TimeoutError as error:
        raise TimeoutError(f"gave up waiting for {what}") from error


def is_running(pid):
    with contextlib.suppress(OSError):
        return "zombie" not in Path(f"/proc/{pid}/status").read_text()
    return False


def _children(pid):
    with contextlib.suppress(OSError):
        tasks = Path(f"/proc/{pid}/task").glob("*/children")
        return [int(child) for task in tasks for child in task.read_text().split()]
    return []


def child_running(module, parent):
    for child in _children(parent) if parent else ():
        with contextlib.suppress(OSError):
            if module in Path(f"/proc/{child}/cmdline").read_text().split("\0"):
                return child
    return None


class Victim:
    def __init__(self, office, data, log):
        self._command, self.log = (DESKBELL, "run", "--config", office, "--data", data), log
        self.daemon = None

    async def start(self):
        with self.log.open("a") as log:
            self.daemon = await asyncio.create_subprocess_exec(*self._command, stderr=log)

    async def stop(self):
        if self.daemon.returncode is None:
            self.daemon.terminate()
        await self.daemon.wait()

    def processes(self):
        """By role. One that is not running is None."""
        found = {role: child_running(module, self.daemon.pid) for role, module in MODULES.items()}
        gunicorn = child_running(GUNICORN, found["web"])
        return {
            "daemon": self.daemon.pid,
            **found,
            "gunicorn": gunicorn,
            "worker": child_running(GUNICORN, gunicorn),
        }

    def kill(self, *pids):
        for pid in pids:
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
