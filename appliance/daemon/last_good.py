"""A copy of the office as it last answered, for a restart that finds a mistake in the files."""

import shutil
from dataclasses import replace
from pathlib import Path

from appliance.config import disk, files
from appliance.config.drafts.mirror import mirror, under
from appliance.config.office import Office, load_office
from appliance.engines.catalog import ids_by_role

FOLDER = "last-good-office"
_COPY = "copy"


def keep(folder: Path, stamp: files.Stamp, data: Path) -> None:
    """Does nothing if the files are no longer those of `stamp`."""
    kept, new = data / FOLDER, data / f"{FOLDER}.new"
    shutil.rmtree(new, ignore_errors=True)
    try:
        mirror(folder, {}, new / _COPY)
        disk.sync(path for path in new.rglob("*") if not path.is_symlink())
        if files.stamp(folder) == stamp:
            shutil.rmtree(kept, ignore_errors=True)
            new.rename(kept)
            disk.sync([data])
    finally:
        shutil.rmtree(new, ignore_errors=True)


def load(folder: Path, data: Path) -> Office | None:
    """It passes for the office in `folder`, which the web page goes on editing."""
    copy = under(data / FOLDER / _COPY, folder.resolve())
    return replace(load_office(copy, ids_by_role()), folder=folder) if copy.exists() else None
