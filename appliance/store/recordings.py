"""Calls' sound, as WAV files in the data folder: the caller left, the agent right.

Each second is written at its own place in the file, and the header after it. So a file is whole whenever
the daemon dies, what is left out reads as silence, and a transcript's times are times in the recording.
"""

import contextlib
import errno
import os
import re
import shutil
import struct
import threading
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from datetime import UTC, datetime
from pathlib import Path

FOLDER = "recordings"
RESERVE_BYTES = 500_000_000  # of the disk, for the messages and bookings that matter more
LONGEST_S = 12 * 3600  # A WAV file's sizes have 32 bits.
MOST_WAITING_S = 600  # of sound from all calls, for a disk that has stalled

_NAME = re.compile(r"\d{8}T\d{6}Z-\w+\.wav")
_FRAME_BYTES = 4
_HEADER = struct.Struct("<4sI4s4sIHHIIHH4sI")


def name_for(call_id: str, started: datetime) -> str:
    """Within the data folder."""
    return f"{FOLDER}/{started.astimezone(UTC):%Y%m%dT%H%M%SZ}-{call_id}.wav"


def stored(data: Path) -> Iterator[Path]:
    """In no order. A file that the owner has put among them is not one."""
    with contextlib.suppress(FileNotFoundError), os.scandir(data / FOLDER) as entries:
        yield from (Path(entry) for entry in entries if _NAME.fullmatch(entry.name) and entry.is_file())


def call_of(recording: Path) -> str:
    return recording.stem.partition("-")[2]


class Recordings:
    """On a thread of their own, so that neither a caller nor a message waits for them."""

    def __init__(self, data: Path) -> None:
        self._data = data
        self._thread = ThreadPoolExecutor(1, "recordings")
        self._room = threading.Semaphore(MOST_WAITING_S)

    def write(self, name: str, frame: int, sound: bytes, rate: int) -> Future[None]:
        """A second or so of 16-bit stereo. It never blocks. Whatever goes wrong is in the result."""
        if not self._room.acquire(blocking=False):
            dropped: Future[None] = Future()
            dropped.set_exception(OSError(errno.EBUSY, "the disk cannot keep up"))
            return dropped
        return self._thread.submit(self._write, self._data / name, frame * _FRAME_BYTES, sound, rate)

    def close(self) -> None:
        self._thread.shutdown()

    def _write(self, path: Path, offset: int, sound: bytes, rate: int) -> None:
        try:
            size = offset + len(sound)
            if size > LONGEST_S * rate * _FRAME_BYTES:
                raise OSError(errno.EFBIG, f"it is longer than {LONGEST_S // 3600} hours")
            path.parent.mkdir(mode=0o700, exist_ok=True)
            if shutil.disk_usage(path.parent).free < RESERVE_BYTES:
                raise OSError(errno.ENOSPC, f"less than {RESERVE_BYTES // 10**6} MB of the disk is free")
            with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT, 0o600), "wb") as file:
                file.seek(_HEADER.size + offset)
                file.write(sound)
                file.seek(0)
                file.write(_header(size, rate))
        finally:
            self._room.release()


def _header(size: int, rate: int) -> bytes:
    format_chunk = (b"fmt ", 16, 1, 2, rate, rate * _FRAME_BYTES, _FRAME_BYTES, 16)  # PCM, in two channels
    return _HEADER.pack(b"RIFF", _HEADER.size - 8 + size, b"WAVE", *format_chunk, b"data", size)
