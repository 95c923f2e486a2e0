"""Writes files so that a crash leaves each one either as it was or whole."""

import contextlib
import os
import stat
from collections.abc import Iterable
from pathlib import Path

PRIVATE = 0o600


def write(path: Path, content: bytes, mode: int = PRIVATE) -> None:
    stage(path, content, mode).replace(path)
    sync([path.parent])


def stage(path: Path, content: bytes, mode: int) -> Path:
    """A hidden file, ready to take the place of `path`, with its mode and owner. `mode` is for a new one."""
    make_folder(path.parent)
    (staged := staged_for(path)).unlink(missing_ok=True)
    before = path.stat() if path.exists() else None
    with open(
        staged, "xb", opener=lambda name, flags: os.open(name, flags, PRIVATE if before else mode)
    ) as file:
        if before:
            with contextlib.suppress(PermissionError):  # only root may give a file away
                os.fchown(file.fileno(), -1, before.st_gid)
                os.fchown(file.fileno(), before.st_uid, -1)
            os.fchmod(file.fileno(), stat.S_IMODE(before.st_mode))
        try:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        except OSError:
            staged.unlink()  # or half a file would keep the last of a full disk
            raise
    return staged


def make_folder(folder: Path, mode: int = 0o777) -> None:
    """With those above it. A file that was synced is lost all the same if its folder's own name was not."""
    missing = [each for each in (folder, *folder.parents) if not each.exists()]
    folder.mkdir(mode, parents=True, exist_ok=True)
    sync(each.parent for each in missing)


def staged_for(path: Path) -> Path:
    return path.with_name(f".{path.name}.new")


def sync(folders: Iterable[Path]) -> None:
    for folder in set(folders):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
