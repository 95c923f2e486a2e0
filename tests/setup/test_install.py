"""The parts of `deskbell install` that leave this machine alone. `scripts/soak installed` has the rest."""

import contextlib
import os
import sqlite3
import subprocess
import sys
from pathlib import Path

import pytest

from appliance.cli.takeover import Takeover, format_kept
from appliance.config.drafts.ledger import Ledger
from appliance.errors import BadInputError, DeskbellError
from appliance.setup.service import backups, machine, packages
from appliance.store import database


def write(path, text=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def by_hand(tmp_path):
    office, data, box = tmp_path / "office", tmp_path / "data", tmp_path / "box"
    write(office / "deskbell.yaml", "country: US")
    write(data / database.FILE_NAME, "records")
    box.mkdir()
    return Takeover(office, data, box)


def test_without_root_it_gives_the_whole_command_to_run(monkeypatch, tmp_path):
    (tmp_path / "deskbell").touch(0o755)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    monkeypatch.setattr(sys, "argv", ["./deskbell", "install", "--config", "my office"])
    with pytest.raises(DeskbellError, match=f"Run: sudo {tmp_path}/deskbell install --config 'my office'"):
        machine.require_root()


def test_a_release_has_what_deskbell_needs_and_no_development_tools():
    names = {distribution.name.lower() for distribution in packages.needed_by("deskbell")}
    assert {"deskbell", "flask", "werkzeug", "onnxruntime", "pip", "packaging"} <= names
    assert not names & {"pytest", "mypy", "playwright", "ruff"}


def test_a_copy_of_a_checkout_finds_its_own_offices_and_units(tmp_path):
    packages.copy_deskbell_into(tmp_path)
    where = "from appliance import paths; print(paths.BUNDLED)"
    found = subprocess.check_output([sys.executable, "-c", where], cwd=tmp_path, text=True)
    assert (bundled := Path(found.strip())).is_relative_to(tmp_path)
    for name in ("config/starter/deskbell.yaml", "models/stt.yaml", "systemd/deskbell.service"):
        assert (bundled / name).is_file()


def test_a_takeover_brings_linked_files_and_the_pages_history_and_leaves_the_originals(by_hand, tmp_path):
    write(tmp_path / "elsewhere.yaml", "key: secret")
    (by_hand.office / "secrets.yaml").symlink_to(tmp_path / "elsewhere.yaml")
    write(Ledger(by_hand.office, by_hand.data).home / "state.json", "a draft")
    os.mkfifo(by_hand.data / "left-behind")
    before = contents(by_hand.office), contents(by_hand.data)

    by_hand.check()
    with by_hand.applied(print):
        pass

    own = by_hand.box / "office"
    assert contents(own) == before[0] and not (own / "secrets.yaml").is_symlink()
    assert (by_hand.box / database.FILE_NAME).read_text() == "records"
    assert (Ledger(own, by_hand.box).home / "state.json").read_text() == "a draft"
    assert (contents(by_hand.office), contents(by_hand.data)) == before


def test_an_office_that_is_replaced_is_kept(by_hand):
    write(by_hand.box / "office/deskbell.yaml", "country: GB")
    with Takeover(by_hand.office, None, by_hand.box).applied(print):
        pass
    assert sorted(contents(by_hand.box).values()) == [b"country: GB", b"country: US"]
    assert (by_hand.box / "office/deskbell.yaml").read_text() == "country: US"


@pytest.mark.parametrize("given", ["office", "data", "both"])
def test_a_takeover_is_undone_if_the_service_does_not_start(by_hand, given):
    write(by_hand.box / "office/deskbell.yaml", "country: GB")
    write(by_hand.data / "office/deskbell.yaml", "country: IE")
    before = contents(by_hand.box)
    office = by_hand.data / "office" if given == "data" else by_hand.office
    takeover = Takeover(office, None if given == "office" else by_hand.data, by_hand.box)
    with pytest.raises(KeyboardInterrupt), takeover.applied(print):
        raise KeyboardInterrupt
    assert contents(by_hand.box) == before


def test_a_takeover_never_replaces_the_boxes_records(by_hand):
    write(by_hand.box / database.FILE_NAME)
    with pytest.raises(BadInputError, match="has records of its own"):
        by_hand.check()


def test_a_takeover_refuses_folders_that_are_something_else(by_hand):
    with pytest.raises(BadInputError, match="Name an office's folder"):
        Takeover(by_hand.data, None, by_hand.box).check()
    with pytest.raises(BadInputError, match="Name a data folder"):
        Takeover(None, by_hand.office, by_hand.box).check()


@pytest.mark.parametrize("migrates", [True, False])
def test_a_failed_upgrade_loses_its_writes_only_if_it_changed_the_format(tmp_path, migrates):
    database.connect(tmp_path).close()
    with pytest.raises(DeskbellError), format_kept(tmp_path):
        with contextlib.closing(sqlite3.connect(tmp_path / database.FILE_NAME)) as db:
            db.executescript("CREATE TABLE written (x);" + "PRAGMA user_version = 999" * migrates)
        raise DeskbellError
    with contextlib.closing(database.connect(tmp_path)) as db:
        assert bool(db.execute("SELECT 1 FROM sqlite_schema WHERE name = 'written'").fetchall()) != migrates


@pytest.mark.parametrize(
    "folder", ["/mnt/a\nExecStart=x", '/mnt/"a"', "/mnt/a\\b", "/var/lib/deskbell/copies", "/tmp/copies"]
)
def test_a_backup_folder_that_is_unsafe_or_would_break_the_unit_is_refused(folder):
    with pytest.raises(BadInputError, match="--backups"):
        backups.drop_in_for(Path(folder))
