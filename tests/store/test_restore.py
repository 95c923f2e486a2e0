import contextlib
import gzip
import io
import itertools
import os
import shutil
import sqlite3
import tarfile
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from appliance.config.drafts.history import History
from appliance.errors import BadInputError
from appliance.store import access, database, outbox
from appliance.store.backup import archive
from appliance.store.writer import Store
from bench.history import format_4
from tests.rigs.disks import disk
from tests.store.backups import command, contents, draft_of, furnish, succeeds
from tests.store.records import add_call, add_recording

MANIFEST = b'{"format": 1, "deskbell": "0.1", "made_at": "2027-01-08T03:00:00Z"}'


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    data = tmp_path_factory.mktemp("original") / "data"
    token = furnish(data)
    succeeds("backup", file := data.with_name("box.tar.gz"), "--data", data)
    return SimpleNamespace(file=file, token=token, contents=contents(data))


@pytest.fixture
def backup(original):
    return original.file


def used(data):
    """Another box's data folder."""
    furnish(data)
    (data / "office" / "only here.txt").write_text("mine")
    with contextlib.closing(Store(data)) as store:
        add_recording(store, add_call(store, "Only here."))
    return data


def packed(file, *members, manifest=MANIFEST):
    """Each member is a name and its bytes, or the target of its link."""
    with tarfile.open(file, "w:gz") as tar:
        for name, content in (("deskbell-backup.json", manifest), *members, ("end", b"")):
            member = tarfile.TarInfo(name)
            if isinstance(content, str):
                member.type, member.linkname, content = tarfile.SYMTYPE, content, b""
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
    return file


def test_a_new_box_has_everything(original, data):
    succeeds("restore", original.file, "--data", data)
    assert contents(data) == original.contents
    draft = draft_of(data)
    assert draft.load().settings.max_calls == 4
    assert History(draft.published).versions()[0].note == "Fewer calls"
    assert os.access(data / "office" / "scripts" / "size.sh", os.X_OK)
    assert (data / "office" / "scripts" / "size.sh").resolve().is_relative_to(data)
    assert not [path for path in data.glob("office/**/*") if path.stat().st_mode & 0o077]
    with contextlib.closing(database.connect(data)) as db:
        assert access.is_token(db, original.token)
    assert not list(data.rglob(".restoring")) and not list(data.glob("before-restore-*"))


def test_what_was_there_is_set_aside_each_time(original, data):
    before = contents(used(data))
    assert "before-restore-1" in succeeds("restore", original.file, "--data", data).out
    assert "before-restore-2" in succeeds("restore", original.file, "--data", data).out
    assert contents(data) == original.contents
    assert contents(data / "before-restore-1").items() <= before.items()
    assert {"office/only here.txt", "authority.pem"} <= contents(data / "before-restore-1").keys()
    assert len(list(data.glob("before-restore-1/recordings/*"))) == 2


def test_a_backup_of_an_old_database_is_migrated(data, tmp_path):
    format_4(tmp_path / "old").close()
    succeeds("backup", file := tmp_path / "box.tar.gz", "--data", tmp_path / "old")
    assert "has no office" in succeeds("restore", file, "--data", data).out
    assert not (data / "office").exists()
    assert not contents(data)["calls"]


def test_a_file_given_as_the_office_is_not_blamed_on_the_backup(original, data, tmp_path):
    (file := tmp_path / "deskbell.yaml").write_text("country: US")
    result = command("restore", original.file, "--config", file, "--data", data)
    assert result.code == 2 and "Name a folder with --config" in result.err
    assert file.read_text() == "country: US"


def test_a_damaged_database_is_replaced(original, data):
    (used(data) / database.FILE_NAME).write_bytes(b"rubbish" * 1000)
    succeeds("restore", original.file, "--data", data)
    assert contents(data) == original.contents


def test_a_bad_file_is_refused_with_the_cause_and_changes_nothing(original, data, tmp_path):
    before, whole = contents(used(data)), original.file.read_bytes()
    with contextlib.closing(sqlite3.connect(":memory:")) as db:
        db.execute("PRAGMA user_version = 999")
        newer = db.serialize()

    def made(*members, **options):
        return packed(tmp_path / "made", *members, **options).read_bytes()

    for content, cause in [
        (b"", "not a deskbell backup"),
        (b"Dear Sir", "not a deskbell backup"),
        (gzip.compress(b"Dear Sir"), "not a deskbell backup"),
        (whole[:-1], "ends too soon"),
        (whole[: len(whole) // 2], "ends too soon"),
        (whole[:-8] + bytes(4) + whole[-4:], "CRC check failed"),
        (made(manifest=b'{"format": 2}'), "newer deskbell (format 2)"),
        (made(manifest=b"{"), "damaged"),
        (made(), "no data folder"),
        (made(("data/deskbell.db", newer)), "newer deskbell (database format 999)"),
        (made(("data/deskbell.db", b"rubbish" * 100)), "not a database"),
        (made(("office/../../../../stray", b"")), "no place"),
        (made((f"{tmp_path}/stray", b"")), "no place"),
        (made(("data/restoring.json", b"")), "no place"),
        (made(("office/out", "../../../..")), "no place"),
        (made(("office/in", "."), ("office/in/file", b"")), "two things of one name"),
    ]:
        (tmp_path / "bad").write_bytes(content)
        result = command("restore", tmp_path / "bad", "--data", data)
        assert (result.code, cause in result.err) == (2, True), result.err
    assert contents(data) == before
    assert not [*tmp_path.rglob("stray"), *data.rglob(".restoring"), *data.glob("before-restore-*")]


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.floats(0, 1, exclude_max=True), st.integers(1, 255))
def test_a_changed_byte_is_noticed_unless_it_unpacks_to_the_same(backup, tmp_path, where, change):
    content = bytearray(backup.read_bytes())
    content[int(where * len(content))] ^= change
    (tmp_path / "bad").write_bytes(content)
    try:
        archive.check(tmp_path / "bad")
    except BadInputError:
        return
    assert gzip.decompress(content) == gzip.decompress(backup.read_bytes())


def test_a_stream_whose_maker_failed_is_refused(tmp_path):
    def files():
        yield "data", tmp_path
        raise OSError

    with (tmp_path / "cut").open("wb") as out, pytest.raises(OSError):
        archive.write(out, files())
    with pytest.raises(BadInputError, match="ends too soon"):
        archive.check(tmp_path / "cut")


def test_it_refuses_while_the_records_are_in_use(original, data):
    with database.daemon_lock(used(data)):
        assert "systemctl stop deskbell" in command("restore", original.file, "--data", data).err
    with contextlib.closing(database.connect(data)):
        assert "has " + str(data / "deskbell.db") in command("restore", original.file, "--data", data).err
    assert (data / "office" / "only here.txt").exists()


class Killed(BaseException):
    pass


@contextlib.contextmanager
def killed_after(moves):
    """From that move on, the process changes nothing more: not even its clean-up runs."""
    left = [moves]

    def unless_dead(change, cost):
        def guarded(*args, **options):
            left[0] -= cost
            if left[0] < 0:
                raise Killed
            return change(*args, **options)

        return guarded

    with pytest.MonkeyPatch.context() as patch, contextlib.suppress(Killed):
        for name, cost in {"rename": 1, "replace": 1, "unlink": 0, "rmdir": 0, "mkdir": 0}.items():
            patch.setattr(os, name, unless_dead(getattr(os, name), cost))
        yield


def test_killed_at_any_move_it_is_undone_or_is_finished_by_the_next_command(original, data, tmp_path):
    before, outcomes = contents(used(data)), []
    spare = shutil.copytree(data, tmp_path / "spare", symlinks=True)
    for moves in itertools.count():
        with killed_after(moves):
            succeeds("restore", original.file, "--data", data)
            break
        succeeds("calls", "--data", data)
        outcomes.append(is_restored := (data / "before-restore-1").exists())
        assert contents(data) == (original.contents if is_restored else before)
        old = data / "before-restore-1" if is_restored else data
        assert (old / "office" / "only here.txt").exists() and len(contents(old)["calls"]) == 3
        shutil.rmtree(data)
        shutil.copytree(spare, data, symlinks=True)
    assert not outcomes[0] and sum(outcomes) > 20


def test_a_mount_point_with_its_recordings_on_another_disk_is_restored_and_survives_a_power_cut(
    original, tmp_path
):
    (tmp_path / "sound").mkdir()
    with disk(tmp_path, 1024) as own:
        (own.folder / "recordings").symlink_to(tmp_path / "sound")
        succeeds("restore", original.file, "--data", used(data := own.folder))
        own.cut_power()
        own.boot()
        assert contents(data) == original.contents
        assert len(list((data / "before-restore-1" / "recordings").iterdir())) == 2


def test_with_no_room_nothing_changes(original, tmp_path):
    with disk(tmp_path, 1024) as own:
        before = contents(data := used(own.folder / "data"))
        own.fill(leaving=10_000_000)
        assert "no room" in command("restore", original.file, "--data", data).err
        assert contents(data) == before


@pytest.mark.parametrize("is_the_same_box", [True, False])
def test_a_restored_outbox_repeats_no_tool_and_nothing_known_to_be_done(data, tmp_path, is_the_same_box):
    with contextlib.closing(Store(data)) as store:
        call = add_call(store)
    with contextlib.closing(database.connect(data)) as db:
        with db:
            kinds = {"sent": "mail", "unsent": "mail", "ran": "tool", "doubtful": "tool", "held": "tool"}
            ids = {
                key: outbox.enqueue(db, kind, {}, call_id=call.id, key=key, held=key == "held")
                for key, kind in kinds.items()
            }
        session = access.open_session(db, "owner")
        succeeds("backup", file := tmp_path / "box.tar.gz", "--data", data)
        with db:
            outbox.finish(db, ids["sent"])
            outbox.finish(db, ids["ran"])
            later = outbox.enqueue(db, "tool", {}, call_id=call.id, key="later", held=True)
    succeeds("restore", file, "--data", new := data if is_the_same_box else tmp_path / "new")
    with contextlib.closing(database.connect(new)) as db, db:
        known = {"sent": "done", "ran": "done"} if is_the_same_box else {"sent": "queued", "ran": "failed"}
        states = {key: outbox.get(db, id).state for key, id in ids.items()}
        assert states == known | {"unsent": "queued", "doubtful": "failed", "held": "held"}
        assert outbox.retry(db, ids["doubtful"])
        assert outbox.enqueue(db, "mail", {}, call_id=call.id, key="new") == later + is_the_same_box
        assert access.whose_session(db, session) is None
