"""An erased caller is in no byte under the data folder, and no restore brings them back."""

import contextlib
import re
import shutil
from pathlib import Path

import pytest

from appliance import paths
from appliance.daemon.editions import SCRATCH_FOLDER
from appliance.store import database
from appliance.store.backup import layout
from appliance.store.reader import newest_first
from appliance.store.writer import Store
from tests.store.backups import command, files_with, furnish, succeeds
from tests.store.records import NUMBER, add_booking, add_call
from tests.support import json_lines

TRACES = ("ebulon", "uixot", "ngivit", "3125550143", "wavefmt")
BOOKS = ["Can I come in next Tuesday afternoon?", "A cleaning.", "Half past two.", "Zebulon Quixote."]
BOOKS += ["The number I'm calling from.", "Yes.", "Who won the Quixote Cup last night?"]
LEAVES_A_MESSAGE = ["Can I leave a message?", "Zebulon Quixote.", "The number I'm calling from."]
LEAVES_A_MESSAGE += ["It is about my gingivitis.", "Yes."]


@pytest.fixture
def backup(data, tmp_path):
    furnish(data)
    succeeds("backup", file := tmp_path / "box.tar.gz", "--data", data)
    return file


def erase(data):
    return succeeds("erase", "(312) 555-0143", "--yes", "--data", data).out


def test_after_real_calls(data):
    office = shutil.copytree(paths.STARTER_OFFICE.with_name("dental"), data / "office")
    with (office / "deskbell.yaml").open("a") as file:
        file.write("engines: {llm: none}\n")
    agent = office / "agents" / "reception.yaml"  # Without these, it has less to learn first.
    agent.write_text(re.sub(r"(?ms)^knowledge:.*?\n|^answers:.*?(?=^tools:)", "", agent.read_text()))
    talk = "\n".join([*BOOKS, "/new", *LEAVES_A_MESSAGE])
    json_lines("chat", "--data", data, "--caller", NUMBER, "--now", "2027-03-02T10:00", stdin=talk)
    with contextlib.closing(database.connect(data)) as db:  # It stays open, as the daemon's does.
        assert db.execute("SELECT 1 FROM questions WHERE text LIKE '%Quixote%'").fetchall()
        assert "Calls: 2. Messages: 1. Bookings: 1." in erase(data)
        assert not files_with(data, *TRACES)
        assert files_with(data, "larkspur")


def test_in_what_was_set_aside_or_left_behind(data, backup):
    succeeds("restore", backup, "--data", data)
    with contextlib.closing(Store(data / SCRATCH_FOLDER)) as store:
        add_booking(store, add_call(store, caller=""), "Zebulon Quixote", NUMBER)
    for killed in (layout.SCRATCH, layout.UNPACKED):
        (data / killed).mkdir()
        shutil.copy(data / database.FILE_NAME, data / killed)
    erase(data)
    assert not files_with(data, *TRACES)
    assert len(list(newest_first(data / "before-restore-1"))) == 1


def test_a_damaged_copy_is_named_and_holds_up_nothing_else(data, backup):
    succeeds("restore", backup, "--data", data)
    (data / "before-restore-1" / database.FILE_NAME).write_bytes(b"Zebulon" * 1000)
    result = command("erase", NUMBER, "--yes", "--data", data)
    assert result.code == 1 and "before-restore-1" in result.err
    assert {Path(name).parts[0] for name, _ in files_with(data, *TRACES)} == {"before-restore-1"}


@pytest.mark.parametrize("is_damaged", [False, True])
def test_a_restore_does_not_bring_them_back(data, backup, is_damaged):
    erase(data)
    if is_damaged:
        (data / database.FILE_NAME).write_bytes(b"rubbish" * 1000)
    assert "stay erased: 2" in succeeds("restore", backup, "--data", data).out
    assert not files_with(data, *TRACES)
    assert [call["from"] for call in newest_first(data)] == ["+17735550188"]


def test_a_backup_made_before_the_wipe_has_no_trace_and_teaches_a_new_box(data, backup, tmp_path):
    with database.daemon_lock(data):
        assert "as soon as no call is in progress" in erase(data)
    succeeds("backup", later := tmp_path / "later.tar.gz", "--data", data)
    shutil.unpack_archive(later, tmp_path / "opened")
    assert not files_with(tmp_path / "opened", *TRACES)
    for file in (later, backup):
        succeeds("restore", file, "--data", tmp_path / "new")
    assert not files_with(tmp_path / "new", *TRACES)


def test_a_mistyped_number_is_not_called_erased(data, backup):
    said = succeeds("erase", "555-0143", "--yes", "--data", data).out
    assert "nothing of 555-0143" in said and "Erased" not in said
    assert len(list(newest_first(data))) == 2


def test_nothing_goes_without_a_yes(data, backup):
    result = command("erase", NUMBER, "--data", data)
    assert (result.code, result.err) == (
        2,
        "Calls: 1. Messages: 1. Bookings: 1. Add --yes to erase them for good.\n",
    )
    assert len(list(newest_first(data))) == 2
