"""The files on the DESKBELL partition, and taking them off it."""

import os
import shutil
import tempfile
from pathlib import Path

from appliance.setup.first_boot import files
from appliance.setup.service import machine

REPORT = "report.txt"

_TAKEN = ".taken"
_BINS = (".trashes", "$recycle.bin")
_FILLER = ".filler"


class Partition:
    def __init__(self, folder: Path, put_aside_in: Path) -> None:
        put_aside_in.mkdir(0o700, exist_ok=True)
        self.folder, self._aside = folder, put_aside_in

    def entries(self) -> list[Path]:
        """All that the owner may have put there."""
        found = (path for path in self.folder.iterdir() if not files.is_litter(path.name))
        return sorted(path for path in found if files.plain_name(path) not in ("readme", "report"))

    def put_aside(self, paths: list[Path]) -> Path:
        """Moves them to the box as they are: they may hold a secret, and be the owner's only copy."""
        kept = Path(tempfile.mkdtemp(prefix="moved-", dir=self._aside))
        for path in paths:
            path.copy_into(kept)
        self.remove(paths)
        return kept

    def remove(self, paths: list[Path]) -> None:
        """By renaming, so that a power cut cannot leave half an office to be taken for a whole one."""
        _sync(self._aside)
        (self.folder / _TAKEN).mkdir(exist_ok=True)
        taken = Path(tempfile.mkdtemp(dir=self.folder / _TAKEN))
        for path in sorted(paths, key=lambda path: not path.name.lower().startswith("deskbell.yaml")):
            path.rename(taken / path.name)
        _sync(self.folder)

    def rewrite(self, path: Path, content: bytes) -> None:
        """The old content goes the way of what is removed."""
        (staged := self.folder / ".new").write_bytes(content)
        (self.folder / _TAKEN).mkdir(exist_ok=True)
        _sync(self.folder)
        staged.replace(path)

    def wipe(self) -> None:
        """Overwrites all free space, where editors leave earlier copies. A power cut only delays it."""
        if not (self.folder / _TAKEN).exists():
            return
        for path in [*self.folder.iterdir(), *(self.folder / _TAKEN).iterdir()]:
            if path.name.lower() in _BINS or path.parent.name == _TAKEN:
                shutil.rmtree(path)
        (filler := self.folder / _FILLER).unlink(missing_ok=True)
        if self.folder.is_mount():
            with filler.open("wb") as file:
                file.truncate(shutil.disk_usage(self.folder).free)  # FAT has no holes, so this writes zeros
                os.fsync(file.fileno())
            filler.unlink()
        (self.folder / _TAKEN).rmdir()


def _sync(folder: Path) -> None:
    machine.run("sync", "--file-system", folder)
