"""Where one step of set-up happens: alone, in a scratch folder, with its commands' output in a log."""

import os
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from appliance import paths
from appliance.errors import DeskbellError
from appliance.setup import native

Report = Callable[[str], None]

LOG_LINES_SHOWN = 15
MEMORY_PER_COMPILER = 1 << 30
SPACE_NEEDED = 1_000_000_000


class CommandError(DeskbellError):
    """A command failed. The message ends with its last words."""


@dataclass(frozen=True)
class Workshop:
    folder: Path
    log: Path
    report: Report

    def run(self, *command: str | Path, cwd: Path | None = None, **environment: str) -> None:
        with self.log.open("a") as log:
            print("$", shlex.join(map(str, command)), file=log, flush=True)
            try:
                status = subprocess.call(
                    command,
                    cwd=cwd or self.folder,
                    env=os.environ | environment,
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                )
            except FileNotFoundError as error:
                raise CommandError(f"{command[0]} is missing. Install it, then try again.") from error
        if status != 0:
            tail = self.log.read_text(errors="replace").splitlines()[-LOG_LINES_SHOWN:]
            heading = f"Set-up failed (status {status}). The end of {self.log}:"
            raise CommandError("\n  ".join([heading, *(line[:200] for line in tail)]))


@contextmanager
def open_workshop(step: str, report: Report) -> Iterator[Workshop]:
    """The folder is beside the finished builds, so that a result can be renamed into place."""
    root = native.root()
    root.mkdir(parents=True, exist_ok=True)
    with _alone(root / "lock", report):
        for abandoned in root.glob("scratch-*"):  # by a run that was killed
            shutil.rmtree(abandoned, ignore_errors=True)
        require_space(root, SPACE_NEEDED)
        log = paths.cache_dir() / "logs" / f"{step}.log"
        log.parent.mkdir(exist_ok=True)
        log.write_text("")
        with tempfile.TemporaryDirectory(prefix="scratch-", dir=root, ignore_cleanup_errors=True) as folder:
            yield Workshop(Path(folder), log, report)


def parallel_jobs() -> int:
    """One for each core, unless memory would run out first, as on a small Raspberry Pi."""
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    return max(1, min(len(os.sched_getaffinity(0)), memory // MEMORY_PER_COMPILER))


@contextmanager
def _alone(path: Path, report: Report) -> Iterator[None]:
    from filelock import FileLock, Timeout  # slow to import, and most runs have nothing to do

    lock = FileLock(path)
    try:
        held = lock.acquire(blocking=False)
    except Timeout:
        report("Waiting for another `deskbell setup`")
        held = lock.acquire()
    with held:
        yield


def require_space(folder: Path, needed: int) -> None:
    free = shutil.disk_usage(folder).free
    if free < needed:
        raise DeskbellError(
            f"{folder} has {free / 1e9:.1f} GB free and the build needs {needed / 1e9:.0f} GB. "
            "Free some space, or set XDG_CACHE_HOME to a folder on a larger disk."
        )
