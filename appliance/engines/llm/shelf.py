"""Keeps the model's reading of a fixed prompt on the disk. Reading it again would take most of a start.

A file is `STEM-KEY-CHECKSUM`. llama.cpp would take damaged numbers for good ones, so the daemon weeds the
files first. That also leaves the wait for a slow disk to it, and keeps the model's steps short.
"""

import contextlib
import hashlib
from pathlib import Path
from typing import TYPE_CHECKING

from appliance.engines.llm.cache import Cache

if TYPE_CHECKING:
    from appliance.engines.llm.llama import Llama

MOST_FILES = 3  # One for each model. The others are from before an upgrade.


def weed(stem: Path) -> None:
    """After an OSError, the shelf is not to be used."""
    files = sorted(_files(stem), key=lambda file: file.stat().st_mtime_ns, reverse=True)
    for place, file in enumerate(files):
        if place >= MOST_FILES or not file.name.endswith(_checksum(file)):
            file.unlink()


def restore(llama: Llama, stem: Path, cache: Cache, tokens: list[int]) -> None:
    """Puts the tokens in the cache, if they are on the shelf."""
    if (file := next(iter(_files(_named(llama, stem, tokens))), None)) and (slot := cache.take(tokens, 0)):
        if not cache.fill(slot, lambda: llama.load(file, slot.number, tokens)):
            with contextlib.suppress(OSError):
                file.unlink()
        cache.give_back(slot)


def keep(llama: Llama, stem: Path, cache: Cache, tokens: list[int]) -> None:
    """For tokens that have just been evaluated."""
    draft = _named(llama, stem, tokens)
    if not _files(draft) and (slot := cache.take(tokens, 0)):
        with contextlib.suppress(OSError):  # The next start is slower, and weeds what is left.
            draft.touch(0o600)
            if llama.save(draft, slot.number, slot.tokens):
                draft.replace(f"{draft}-{_checksum(draft)}")
        cache.give_back(slot)


def _named(llama: Llama, stem: Path, tokens: list[int]) -> Path:
    key = hashlib.sha256(repr((llama.fingerprint, tokens)).encode()).hexdigest()[:16]
    return Path(f"{stem}-{key}")


def _files(stem: Path) -> list[Path]:
    return list(stem.parent.glob(f"{stem.name}-*"))


def _checksum(file: Path) -> str:
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()[:16]
