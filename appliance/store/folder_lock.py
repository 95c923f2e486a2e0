"""A lock on a folder itself. Unlike a lock file, it can be had on a disk that is full or read-only."""

import contextlib
import fcntl
import math
import os
import time
from pathlib import Path
from typing import Self

from filelock import Timeout

RETRY_S = 0.05


class FolderLock:
    """The kernel lets it go however its process ends."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._descriptor: int | None = None

    def acquire(self, timeout: float = math.inf, blocking: bool = True) -> Self:
        """Raises filelock.Timeout."""
        deadline = time.monotonic() + (timeout if blocking else 0)
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._descriptor = os.open(self._folder, os.O_RDONLY | os.O_DIRECTORY)
        while True:
            with contextlib.suppress(BlockingIOError):
                fcntl.flock(self._descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                return self
            if time.monotonic() >= deadline:
                self.release()
                raise Timeout(str(self._folder))
            time.sleep(RETRY_S)

    def release(self) -> None:
        if self._descriptor is not None:
            os.close(self._descriptor)
        self._descriptor = None

    def __enter__(self) -> Self:
        return self.acquire() if self._descriptor is None else self

    def __exit__(self, *_: object) -> None:
        self.release()
