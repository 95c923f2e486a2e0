"""Runs the machine's own tools, as root and one installer at a time."""

import contextlib
import fcntl
import os
import shlex
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from appliance.errors import DeskbellError
from appliance.setup.service import layout

_LOCK = Path("/run/deskbell-install.lock")


def run(*command: str | Path) -> str:
    """Its output. A failure is raised with the command's last words."""
    try:
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace"
        )
    except FileNotFoundError:
        raise DeskbellError(f"{command[0]} is missing. Install it, then try again.") from None
    if done.returncode:
        last_words = (done.stderr or done.stdout).splitlines()[-15:]
        raise DeskbellError("\n  ".join([f"`{shlex.join(map(str, command))}` failed:", *last_words]))
    return done.stdout


def as_the_service(*options: str) -> list[str]:
    """What to put before a command to run it as deskbell's user."""
    return ["setpriv", f"--reuid={layout.USER}", f"--regid={layout.USER}", "--init-groups", *options]


def require_root() -> None:
    if os.geteuid() != 0:
        # In full, since sudo has a PATH of its own.
        program = str(Path(found).absolute()) if (found := shutil.which(sys.argv[0])) else "deskbell"
        raise DeskbellError(f"This needs root. Run: sudo {shlex.join([program, *sys.argv[1:]])}")


@contextlib.contextmanager
def changing() -> Iterator[None]:
    require_root()
    os.umask(0o022)  # the service must be able to read what root writes
    signal.signal(signal.SIGHUP, signal.default_int_handler)  # a dropped SSH session undoes, as Ctrl-C does
    with _LOCK.open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise DeskbellError("Another `deskbell install` or `uninstall` is running.") from None
        yield


def report(progress: str) -> None:
    with contextlib.suppress(OSError):  # the terminal may be gone, and the work must go on
        print(progress, file=sys.stderr)
