"""What an install changes in the data folder, and how it is put back if the service then fails to start."""

import contextlib
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from appliance.config.drafts.ledger import Ledger
from appliance.config.office import SETTINGS_FILE
from appliance.control.client import NoDaemonError, ask
from appliance.errors import BadInputError
from appliance.setup.workshop import Report
from appliance.store.database import FILE_NAME


@dataclass(frozen=True)
class Takeover:
    """Copies an office and a data folder that were run by hand. The originals are left as they are."""

    office: Path | None
    data: Path | None
    box: Path

    def check(self) -> None:
        if self.office and not (self.office / SETTINGS_FILE).is_file():
            raise BadInputError(f"--config: {self.office} has no {SETTINGS_FILE}. Name an office's folder.")
        if not self.data:
            return
        if not (self.data / FILE_NAME).is_file():
            raise BadInputError(f"--data: {self.data} has no {FILE_NAME}. Name a data folder.")
        if (self.box / FILE_NAME).exists():
            raise BadInputError(
                f"--data: {self.box} has records of its own. To upgrade, leave --data out. "
                "To replace them, use `deskbell backup` and `deskbell restore`."
            )
        with contextlib.suppress(NoDaemonError):
            ask(self.data, "status")
            raise BadInputError(f"A deskbell is running on {self.data}. Stop it, then try again.")

    @contextlib.contextmanager
    def applied(self, report: Report) -> Iterator[None]:
        own = self.box / "office"
        with contextlib.ExitStack() as undo:
            if self.office and own.exists():
                aside = own.rename(tempfile.mkdtemp(prefix="office.replaced-", dir=self.box))
                undo.callback(aside.rename, own)
                report(f"The office that the box had is kept in {aside}")
            if self.office or self.data:
                undo.callback(self._remove_all_but, set(self.box.iterdir()), only=None if self.data else own)
            if self.data:
                report(f"Copying {self.data} to {self.box}")
                _copy(self.data, self.box, leave={self.data / "office"} if self.office else set())
            if self.office:
                report(f"Copying {self.office} to {own}")
                _copy(self.office, own, leave={self.office / ".git", self.data})
                self._keep_history(self.office, own)
            yield
            undo.pop_all()

    def _keep_history(self, was: Path, now: Path) -> None:
        """The page's draft and versions are filed under the office's path."""
        old, new = Ledger(was, self.box).home, Ledger(now, self.box).home
        if self.data and old.exists():
            shutil.rmtree(new, ignore_errors=True)
            old.rename(new)

    def _remove_all_but(self, known: set[Path], only: Path | None) -> None:
        for path in set(self.box.iterdir()) - known:
            if only in (None, path):
                shutil.rmtree(path) if path.is_dir() else path.unlink()


@contextlib.contextmanager
def format_kept(data: Path) -> Iterator[None]:
    """A new version may migrate the database and then fail, and the old one could not open it."""
    if not (path := data / FILE_NAME).exists():
        yield
        return
    # The copy is a file with no name, so that not even a power cut leaves callers' words behind.
    with contextlib.closing(sqlite3.connect("")) as copy:
        with contextlib.closing(sqlite3.connect(path)) as db:
            db.backup(copy)
        try:
            yield
        except BaseException:
            with contextlib.closing(sqlite3.connect(path)) as db:
                if _format(db) != _format(copy):
                    copy.backup(db)
            raise


def _format(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def _copy(source: Path, target: Path, leave: set[Path | None]) -> None:
    """Links are followed, since the service could not follow one into a home."""

    def left_out(folder: str, names: list[str]) -> list[str]:
        found = (Path(folder, name) for name in names)
        return [path.name for path in found if path in leave or not (path.is_file() or path.is_dir())]

    shutil.copytree(source, target, ignore=left_out, dirs_exist_ok=True)
