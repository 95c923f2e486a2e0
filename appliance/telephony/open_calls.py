"""The last words of the calls in progress, for whichever phone process comes next."""

import contextlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import msgspec

from appliance.telephony.protocol import LastWords

FILE_NAME = "open-calls"


class OpenCalls:
    def __init__(self) -> None:
        self._words: dict[int, LastWords] = {}
        self._file: Path | None = None
        self._thread = ThreadPoolExecutor(1, "open-calls")

    def note(self, words: LastWords) -> None:
        self._words[words.call] = words
        self._save()

    def forget(self, call: int) -> None:
        if self._words.pop(call, None):
            self._save()

    def take_all(self) -> list[LastWords]:
        taken, self._words = list(self._words.values()), {}
        self._save()
        return taken

    def keep_in(self, data: Path) -> list[LastWords]:
        """From now on they outlive the daemon too. Returns those that the one before left."""
        self._file, left = data / FILE_NAME, []
        with contextlib.suppress(OSError, msgspec.DecodeError):
            left = msgspec.msgpack.decode(self._file.read_bytes(), type=list[LastWords])
        self._save()
        return left

    def _save(self) -> None:
        if self._file:
            self._thread.submit(_write, self._file, list(self._words.values()))


def _write(file: Path, words: list[LastWords]) -> None:
    """Not synced, and a failure is passed over: by the time that a box has booted, its callers have gone."""
    if not words:
        file.unlink(missing_ok=True)
        return
    (draft := file.with_suffix(".new")).touch(mode=0o600)
    draft.write_bytes(msgspec.msgpack.encode(words))
    draft.replace(file)
