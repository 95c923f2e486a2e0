"""Lays out a copy of an office with some files changed, so that it can be loaded like any other."""

import functools
import os
import shutil
from collections.abc import Mapping
from pathlib import Path

from appliance.config import files
from appliance.config.drafts import names

_MOST_KEPT = 8  # a call in the playground goes on using the one that it began with


def mirror(office: Path, changes: Mapping[str, bytes | None], home: Path) -> Path:
    """`home` is named after all that goes into it, so one that exists is ready."""
    office = office.resolve()
    if not home.exists():
        shutil.rmtree(unfinished := home.with_name("unfinished"), ignore_errors=True)
        unfinished.mkdir(0o700, parents=True)
        _lay_out(office, changes, unfinished)
        unfinished.rename(home)
    os.utime(home)
    others = set(home.parent.iterdir()) - {home}  # which seems the oldest if the clock has gone back
    for old in sorted(others, key=lambda each: -each.stat().st_mtime_ns)[_MOST_KEPT - 1 :]:
        shutil.rmtree(old)
    return under(home, office)


def _lay_out(office: Path, changes: Mapping[str, bytes | None], root: Path) -> None:
    (copy := under(root, office)).mkdir(parents=True, exist_ok=True)
    for name, content in changes.items():
        if content is not None:
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            (copy / name).write_bytes(content)

    @functools.cache
    def is_its_own(folder: Path) -> bool:
        """Makes it. It may turn out to be in a folder that is linked already."""
        folder.mkdir(parents=True, exist_ok=True)
        return folder.resolve().is_relative_to(root.resolve())

    def bring(path: Path) -> None:
        place, target = under(root, path), Path(os.path.realpath(path))
        is_within = path.is_relative_to(office)
        if os.path.lexists(place) or not os.path.exists(path):  # noqa: PTH110, which raises for a long name
            return
        if is_within and path.relative_to(office).as_posix() in changes:
            return
        if not is_its_own(place.parent):
            return
        if target != path and target.is_relative_to(office) and target.is_file():
            bring(target)
            place.symlink_to(os.path.relpath(under(root, target), place.parent))
        elif is_within and target == path and path.is_file() and _is_small(path):
            shutil.copy(path, place)
        else:
            place.symlink_to(target)

    for path in sorted(files.office_files(office) | {office / name for name in names.listed(office)}):
        if path.is_relative_to(office) and ".." not in path.parts and os.path.isfile(path):  # noqa: PTH113
            bring(path)
    for name in sorted(files.named_files(copy)):
        for each in (name, f"{name}.json"):  # a voice's settings lie beside it
            if not Path(each).is_absolute():
                bring(Path(os.path.normpath(office / each)))


def _is_small(path: Path) -> bool:
    return path.stat().st_size <= 2 * names.LARGEST_MB * files.MEGABYTE and os.access(path, os.R_OK)


def under(root: Path, path: Path) -> Path:
    """The whole path is repeated, so that a name such as ../certificates/ca.pem has somewhere to lead."""
    return root / path.relative_to(path.anchor)
