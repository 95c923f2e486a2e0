"""Secrets that the data folder keeps in files of their own."""

import os
from pathlib import Path

from appliance.config import disk
from appliance.store.database import private_file


def write_private(data: Path, name: str, content: bytes) -> None:
    """Whole or not at all, even in a power cut. For one writer at a time."""
    draft = private_file(data, f"{name}.new")
    with draft.open("wb") as file:
        os.fchmod(file.fileno(), 0o600)
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(data / name)
    disk.sync([data])
