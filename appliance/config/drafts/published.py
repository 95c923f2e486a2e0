"""The office's own files, which callers meet: reading them, checking changes to them, and writing those."""

import contextlib
import dataclasses
import functools
import os
import re
import shutil
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from pathlib import Path

from appliance import paths
from appliance.config import disk, files
from appliance.config.drafts import names
from appliance.config.drafts.hiding import DOTS
from appliance.config.drafts.ledger import NO_FILE, Journal, Ledger, Pending, State, Version
from appliance.config.drafts.mirror import mirror
from appliance.config.drafts.spotting import spots
from appliance.config.office import SETTINGS_FILE, ModelIds, Office, load_office
from appliance.config.problems import OfficeError, Problem
from appliance.errors import DeskbellError

Contents = Mapping[str, bytes | None]  # by name; None for no file

_SHORTEST_SECRET = 4  # anything shorter would blot out parts of ordinary words


class Published:
    def __init__(self, folder: Path, data: Path, models: ModelIds) -> None:
        self._given, self._data, self._models = folder, data, models
        self.ledger = Ledger(paths.own_office(folder, data), data)

    @property
    def folder(self) -> Path:
        return paths.office_in_use(self._given, self._data)

    def names(self) -> set[str]:
        return {name for name in names.listed(self.folder) if not self._is_unreadable(name)}

    def read(self, name: str) -> bytes | None:
        path = self.folder / name
        is_ours = name == names.SECRETS or not names.fault(self.folder, name)
        return files.read_bytes(path, names.LARGEST_MB) if is_ours and path.is_file() else None

    def state(self) -> State:
        if self.ledger.state().underway:
            with self.ledger.locked():
                self._finish(self.ledger.state())
        return self.ledger.state()

    def with_changes(self, changes: Contents) -> Path:
        if not changes:
            return self.folder
        revisions = sorted((name, self.ledger.digest(content)) for name, content in changes.items())
        key = self.ledger.digest(ascii((revisions, sorted(files.stamp(self.folder)))).encode())
        with self.ledger.locked():
            return mirror(self.folder, changes, self.ledger.home / "trials" / key)

    def load(self, changes: Contents) -> Office:
        folder = self.with_changes(changes)
        try:
            office = load_office(folder, self._models)
        except OfficeError as error:
            raise OfficeError(*self._fit_to_show(error.problems, folder)) from None
        return dataclasses.replace(office, warnings=self._fit_to_show(office.warnings, folder))

    def snapshot(self, also: Iterable[str] = ()) -> dict[str, str]:
        """Revisions, by name. A file that the office no longer names, and so does not list, stays in it."""
        known = {*also, *(name for last in self.ledger.versions()[:1] for name in last.files)}
        wanted = {*self.names(), names.SECRETS, *known}
        found = {name: self.ledger.keep(self.read(name)) for name in sorted(wanted)}
        return {name: revision for name, revision in found.items() if revision != NO_FILE}

    def write(self, changes: Mapping[str, Pending], note: str, draft: dict[str, Pending]) -> None:
        """Under the lock. `draft` takes over at the moment that the publish can no longer be lost."""
        contents = {name: self.ledger.content(change.ours) for name, change in changes.items()}
        self.load(contents)
        self._own_the_office()
        try:
            staged = [self._stage(name, content) for name, content in contents.items()]
            before = self.snapshot(changes)
            if any(self.ledger.digest(self.read(name)) != change.base for name, change in changes.items()):
                raise DeskbellError(
                    "A file was changed on the box just now. Nothing was published; look again."
                )
            after = before | {name: change.ours for name, change in changes.items()}
            version = self._version(self._keep_as_found(before) + 1, note, after, from_the_page=True)
            self.ledger.save(
                state := State(draft=draft, underway=Journal(files=dict(changes), version=version))
            )
            self._finish(state, dict(zip(contents, staged, strict=True)))
        finally:
            for name in changes:
                if (left := disk.staged_for(self._path(name))).exists():
                    left.unlink()

    def _finish(self, state: State, staged: Mapping[str, Path | None] | None = None) -> None:
        if not (journal := state.underway):
            return
        ready = {}
        for name, change in journal.files.items():
            if (found := self.ledger.digest(self.read(name))) == change.base:
                ready[name] = staged[name] if staged else self._stage(name, self.ledger.content(change.ours))
            elif found != change.ours:  # someone has edited it since the crash
                state.draft.setdefault(name, change)
        # A file arrives before the YAML that names it, and leaves after.
        for name in sorted(
            ready, key=lambda name: (not ready[name], name != names.SECRETS, names.is_yaml(name))
        ):
            if source := ready[name]:
                source.replace(self._path(name))
            else:
                self._path(name).unlink()
        disk.sync(folder for name in ready for folder in (self._path(name).parent, self.folder))
        self.ledger.add(journal.version)
        self.ledger.save(State(draft=state.draft))

    def _stage(self, name: str, content: bytes | None) -> Path | None:
        """Whatever would stop the write, such as a full disk, stops it here, before any file has changed."""
        path = self._path(name)
        if name != names.SECRETS and (cause := names.fault(self.folder, name)):
            raise DeskbellError(cause)
        staged = disk.stage(path, content or b"", disk.PRIVATE if name == names.SECRETS else 0o666)
        if content is None:
            staged.unlink()
        return None if content is None else staged

    def _path(self, name: str) -> Path:
        return (self.folder / name).resolve() if name == names.SECRETS else self.folder / name

    def _keep_as_found(self, found: dict[str, str]) -> int:
        """So that a rollback can be undone, even to what was written by hand. Returns the last number."""
        last = next(iter(self.ledger.versions()), None)
        if last and last.files == found:
            return last.number
        note = "Changed in the files on the box" if last else "As it was before the first publish"
        self.ledger.add(
            version := self._version(last.number + 1 if last else 1, note, found, from_the_page=False)
        )
        return version.number

    def _version(self, number: int, note: str, found: dict[str, str], from_the_page: bool) -> Version:
        present = {name: revision for name, revision in found.items() if revision != NO_FILE}
        return Version(
            number=number, at=datetime.now(UTC), note=note, from_the_page=from_the_page, files=present
        )

    def _own_the_office(self) -> None:
        if (own := paths.own_office(self._given, self._data)).exists():
            return
        shutil.rmtree(unfinished := disk.staged_for(own), ignore_errors=True)
        unfinished.mkdir(0o700)
        for path in filter(Path.is_file, self._given.rglob("*")):
            disk.write(unfinished / path.relative_to(self._given), path.read_bytes(), 0o666)
        disk.sync([unfinished])
        unfinished.rename(own)
        disk.sync([own.parent])

    def _is_unreadable(self, name: str) -> bool:
        path = self.folder / name
        return not os.access(path, os.R_OK) or path.stat().st_size > names.LARGEST_MB * files.MEGABYTE

    def _fit_to_show(self, problems: list[Problem], folder: Path) -> list[Problem]:
        """`folder` may be a copy, which is no concern of the owner's."""
        shown = (fit_to_show(problem, folder) for problem in problems)
        return [dataclasses.replace(p, cause=p.cause.replace(str(folder), str(self.folder))) for p in shown]


def finish_publishing(folder: Path, data: Path) -> None:
    """Before an office is loaded, in case the power failed half-way through a publish."""
    Published(folder, data, {}).state()


def fit_to_show(problem: Problem, folder: Path) -> Problem:
    """With its file's name in the office, and none of that file's secrets quoted."""
    cause = _without(problem.cause, folder / problem.file)
    if problem.file.name == names.SECRETS:
        cause = re.sub(r"'[^']*'(?= should)|(?<=key )'.*'", DOTS, cause)
    name = problem.file.relative_to(folder) if problem.file.is_relative_to(folder) else problem.file
    if problem.file.name != names.SECRETS and (
        names.holds_secrets(str(name)) or names.is_a_script(str(name))
    ):
        cause = re.sub("'.*'", DOTS, cause, flags=re.DOTALL)  # an agent may name it as its staff list
    return dataclasses.replace(problem, file=name, cause=cause)


def without_secrets(text: str, folder: Path) -> str:
    for path in (folder / SETTINGS_FILE, *folder.glob("agents/*")):
        text = _without(text, path)
    return text


def _without(text: str, path: Path) -> str:
    with contextlib.suppress(OfficeError):
        content = files.read_bytes(path, names.LARGEST_MB) if names.is_yaml(path.name) else b""
        for secret in _secrets_in(content):
            text = text.replace(secret if len(secret) >= _SHORTEST_SECRET else f"'{secret}'", DOTS)
    return text


@functools.lru_cache(maxsize=4)  # one file may have a thousand problems
def _secrets_in(content: bytes) -> list[str]:
    return sorted({spot.value for spot in spots(SETTINGS_FILE, content)}, key=len, reverse=True)
