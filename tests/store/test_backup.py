import contextlib
import os
import resource
import shutil
import sqlite3
import subprocess
import threading
from datetime import UTC, datetime
from pathlib import Path
from types import SimpleNamespace

import pytest

from appliance.store import database, recordings
from appliance.store.backup import archive, layout, saving, snapshot
from appliance.store.writer import Store
from tests.rigs.disks import disk
from tests.store.backups import command, contents, draft_of, furnish, names_in, succeeds
from tests.store.records import add_call
from tests.support import DESKBELL


@pytest.fixture
def data(data):
    furnish(data)
    return data


def nightly(folder, data, keep=2):
    return Path(succeeds("backup", folder, "--keep", keep, "--data", data).out.strip())


def test_the_file_is_private_and_tar_opens_it(data, tmp_path):
    succeeds("backup", file := tmp_path / "box.tar.gz", "--data", data)
    assert file.stat().st_mode & 0o777 == 0o600
    (opened := tmp_path / "opened").mkdir()
    subprocess.run(["tar", "xzf", file, "-C", opened], check=True)
    assert (opened / "office" / "secrets.yaml").read_text() == "trunk: hunter2\n"
    with contextlib.closing(sqlite3.connect(opened / "data" / "deskbell.db")) as db:
        assert db.execute("SELECT text FROM messages").fetchall() == [("About my gingivitis.",)]
    assert not (data / layout.SCRATCH).exists()


def test_a_pipe_carries_a_box_to_another(data, tmp_path):
    pipe = 'set -o pipefail; "$0" backup - --data "$1" | "$0" restore - --data "$2"'
    subprocess.run(["bash", "-c", pipe, DESKBELL, data, tmp_path / "new"], check=True)
    assert contents(tmp_path / "new") == contents(data)


def test_it_is_one_moment_of_a_box_that_takes_calls_and_publishes(data, tmp_path):
    is_over, draft = threading.Event(), draft_of(data)
    draft.discard()

    def publish():
        for number in range(10**6):
            notes = {f"{name}.txt": lambda _, n=number: b"%d" % n for name in ("first", "second")}
            draft.publish_only({}, str(number), notes)
            if is_over.wait(0.06):
                return

    def ring():
        with contextlib.closing(Store(data)) as store:
            while not is_over.wait(0.002):
                add_call(store, "Hello.")

    threads = [threading.Thread(target=each) for each in (publish, ring)]
    for thread in threads:
        thread.start()
    try:
        files = [nightly(tmp_path / "backups", data, keep=9) for _ in range(4)]
    finally:
        is_over.set()
        for thread in threads:
            thread.join()
    for file in files:
        succeeds("restore", file, "--data", new := tmp_path / file.stem)
        published = draft_of(new).published
        assert published.ledger.state().underway is None
        assert published.snapshot() == published.ledger.versions()[0].files
        with contextlib.closing(database.connect(new)) as db:
            [counts] = db.execute("SELECT count(*), (SELECT count(*) FROM call_index) FROM calls")
            assert counts[0] == counts[1] >= 2


def test_pruning_goes_by_order_whatever_the_clock_said_and_spares_all_else(data, tmp_path, monkeypatch):
    folder, made = tmp_path / "backups", []
    furnish(other := tmp_path / "another box")
    others = {nightly(folder, other), folder / "deskbell-mine.tar.gz"}
    (folder / "deskbell-mine.tar.gz").touch()
    for year in (2099, 2027, 1970, 1970):
        monkeypatch.setattr(
            saving, "datetime", SimpleNamespace(now=lambda _, y=year: datetime(y, 1, 1, tzinfo=UTC))
        )
        made.append(nightly(folder, data))
        (folder / f".{made[-1].name}.new").write_text("as a power cut leaves it")
    made.append(nightly(folder, data))
    assert set(folder.iterdir()) == {*made[-2:], *others}


def test_a_new_box_never_prunes_the_backups_of_the_one_it_replaces(data, tmp_path):
    old = nightly(folder := tmp_path / "backups", data)
    succeeds("restore", old, "--data", tmp_path / "new")
    nightly(folder, tmp_path / "new", keep=1)
    assert old.exists()


@pytest.mark.parametrize("fault", ["database", "target"])
def test_a_bad_backup_replaces_no_good_one(data, tmp_path, monkeypatch, fault):
    good = nightly(folder := tmp_path / "backups", data)
    if fault == "database":
        with (data / database.FILE_NAME).open("r+b") as file:
            file.seek(4096)
            file.write(b"\xff" * 4096)
    else:
        write = saving._SparingFile.write
        monkeypatch.setattr(saving._SparingFile, "write", lambda file, given: write(file, bytes(given)[::-1]))
    result = command("backup", folder, "--keep", 1, "--data", data)
    assert result.code == 1
    assert {"database": "malformed", "target": "did not keep"}[fault] in result.err
    assert list(folder.iterdir()) == [good]


@pytest.mark.parametrize("within", ["backups", "office/backups", "office", "recordings", "."])
def test_backups_inside_the_data_folder_hold_no_backups(data, within):
    first, second = (names_in(nightly(data / within, data)) for _ in range(2))
    assert sorted(first) == sorted(second)


@pytest.mark.parametrize("within", [".", "var/data"])
def test_an_office_that_holds_its_data_folder_comes_back_with_the_rest_untouched(office, tmp_path, within):
    where = ("--config", office, "--data", office / within)
    with contextlib.closing(Store(office / within)) as store:
        add_call(store)
    succeeds("backup", file := tmp_path / "box.tar.gz", *where)
    assert [name for name in names_in(file) if name.endswith(".db")] == ["data/deskbell.db"]
    (office / "thesis.txt").touch()
    (office / "agents" / "later.yaml").touch()
    succeeds("restore", file, *where)
    assert (office / "thesis.txt").exists() and (office / "deskbell.yaml").exists()
    assert not (office / "agents" / "later.yaml").exists()
    assert (office / within / "before-restore-1" / "office" / "agents" / "later.yaml").exists()
    assert len(contents(office / within)["calls"]) == 1


def test_linked_secrets_are_taken_and_what_is_left_out_is_named(data, tmp_path):
    (data / "office" / "secrets.yaml").rename(tmp_path / "secrets.yaml")
    (data / "office" / "secrets.yaml").symlink_to(tmp_path / "secrets.yaml")
    (data / "office" / "elsewhere").symlink_to(tmp_path)
    (tmp_path / "ca.pem").touch()
    with (data / "office" / "deskbell.yaml").open("a") as file:
        file.write(f"http: {{ca_file: {tmp_path}/ca.pem}}\n")
    notes = succeeds("backup", file := tmp_path / "box.tar.gz", "--data", data).err
    assert "elsewhere is left out" in notes and "ca.pem is left out" in notes
    succeeds("restore", file, "--data", tmp_path / "new")
    assert (tmp_path / "new" / "office" / "secrets.yaml").read_text() == "trunk: hunter2\n"


def test_slips_are_refused_and_lose_nothing(data, tmp_path):
    (letter := tmp_path / "letter.txt").write_text("Dear Sir")
    assert "is not a backup" in command("backup", letter, "--data", data).err
    assert letter.read_text() == "Dear Sir"
    assert "1 or more" in command("backup", tmp_path, "--keep", 0, "--data", data).err
    assert (
        "No such file" in command("backup", tmp_path / "unmounted/backups", "--keep", 1, "--data", data).err
    )
    assert "nothing to back up" in command("backup", tmp_path, "--data", tmp_path / "misspelt").err
    with layout.sole_use(data):
        assert "under way" in command("backup", tmp_path, "--data", data).err


@pytest.mark.parametrize("option", ["--config", "--data"])
def test_a_misspelt_folder_does_not_replace_a_whole_backup_with_half_of_one(data, tmp_path, option):
    where = ("--config", data / "office", "--data", data)
    succeeds("backup", file := tmp_path / "box.tar.gz", *where)
    whole = file.read_bytes()
    result = command("backup", file, *where, option, tmp_path / "misspelt")
    assert result.code == 2 and option in result.err
    assert file.read_bytes() == whole and not (tmp_path / "misspelt").exists()


def test_a_backup_with_no_records_says_so(data, tmp_path):
    (unused := tmp_path / "unused").mkdir()
    result = succeeds("backup", tmp_path / "box.tar.gz", "--config", data / "office", "--data", unused)
    assert "It has no records" in result.err


def test_where_the_recordings_do_not_fit_the_rest_is_saved_and_that_is_a_failure(data, tmp_path):
    """A limit on a file's size, as FAT32 has."""
    next(recordings.stored(data)).write_bytes(os.urandom(2_000_000))
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1_500_000, limits[1]))
    try:
        result = command("backup", tmp_path / "backups", "--keep", 2, "--data", data)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert result.code == 1 and "everything but the recordings" in result.err
    [file] = (tmp_path / "backups").iterdir()
    assert "data/deskbell.db" in names_in(file)


def test_a_full_target_keeps_the_earlier_backup_and_a_power_cut_loses_none(data, tmp_path):
    with disk(tmp_path) as target:
        good = nightly(folder := target.folder / "backups", data)
        target.cut_power()
        target.boot()
        target.fill()
        assert "no room" in command("backup", folder, "--keep", 1, "--data", data).err
        assert list(folder.iterdir()) == [good]
        archive.check(good)


@pytest.mark.parametrize("fault", ["fill", "make_read_only"])
def test_a_box_whose_disk_takes_no_writes_is_backed_up_to_another(data, tmp_path, fault):
    with disk(tmp_path) as own:
        shutil.copytree(data, stuck := own.folder / "data", symlinks=True)
        getattr(own, fault)()
        succeeds("restore", nightly(tmp_path / "backups", stuck), "--data", tmp_path / "new")
    assert contents(tmp_path / "new")["calls"] == contents(data)["calls"]


def test_a_backup_leaves_room_for_calls_on_their_disk(data, tmp_path):
    with disk(tmp_path, 256) as own:
        shutil.copytree(data, tight := own.folder / "data", symlinks=True)
        own.fill(leaving=snapshot.RESERVE_BYTES + 5_000_000)
        result = command("backup", own.folder / "backups", "--keep", 1, "--data", tight)
        assert "would leave calls less than" in result.err and "everything but the recordings" in result.err


def test_with_no_office_named_it_saves_the_one_that_the_daemon_uses(data, tmp_path, monkeypatch):
    office = (data / "office").rename(tmp_path / "elsewhere")
    monkeypatch.setattr("appliance.cli.backup.ask", lambda *_: {"office": str(office)})
    succeeds("backup", file := tmp_path / "box.tar.gz", "--data", data)
    assert "office/deskbell.yaml" in names_in(file)
