"""A box with one of everything, and the commands as a user gives them."""

import contextlib
import io
import shutil
import signal
import tarfile
from datetime import UTC, datetime
from types import SimpleNamespace

from appliance import paths
from appliance.admin.serving import certificates
from appliance.cli.main import main
from appliance.config.drafts import Draft
from appliance.engines.catalog import ids_by_role
from appliance.store import access, database, feeds
from appliance.store.reader import newest_first
from appliance.store.writer import Store
from tests.store.records import NUMBER, add_booking, add_call, add_message, add_recording
from tests.support import GARAGE


def command(*args):
    """In this process, which spares the imports."""
    out, err, handler = io.StringIO(), io.StringIO(), signal.getsignal(signal.SIGTERM)
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        code = main([*map(str, args)])
    signal.signal(signal.SIGTERM, handler)
    return SimpleNamespace(code=code, out=out.getvalue(), err=err.getvalue())


def succeeds(*args):
    result = command(*args)
    assert result.code == 0, result.err
    return result


def draft_of(data):
    return Draft(paths.STARTER_OFFICE, data, ids_by_role())


def furnish(data):
    """Returns an API token."""
    office = shutil.copytree(GARAGE, data / "office")
    (office / "secrets.yaml").write_text("trunk: hunter2\n")
    (office / "scripts").mkdir(exist_ok=True)
    (office / "scripts" / "größe.sh").write_text("#!/bin/sh\n")
    (office / "scripts" / "größe.sh").chmod(0o755)
    (office / "scripts" / "size.sh").symlink_to(office / "scripts" / "größe.sh")
    draft = draft_of(data)
    draft.publish_only({"deskbell.yaml": {("max_calls",): 3}}, "Fewer calls")
    draft.edit("deskbell.yaml", {("max_calls",): 4})
    certificates.keep_current(data, ["deskbell.local"], datetime.now(UTC))
    feeds.tokens(data, [feeds.Feed("main")])
    with contextlib.closing(Store(data)) as store:
        call = add_call(store, "I am Zebulon Quixote.")
        add_message(store, call, "Zebulon", NUMBER, "About my gingivitis.")
        add_booking(store, call, "Zebulon Quixote", NUMBER)
        add_recording(store, call)
        add_call(store, "Somebody else.", caller="+17735550188")
    with contextlib.closing(database.connect(data)) as db:
        return access.new_token(db, "A program")


def contents(data):
    """All that a backup is to carry, in terms that do not depend on where the folder is."""
    kept = [
        *data.glob("office/**/*"),
        *data.glob("recordings/*"),
        *data.glob("*.pem"),
        *data.glob("feeds.json"),
    ]
    ledger = draft_of(data).published.ledger.home
    return {
        "calls": [call | {"recording": bool(call["recording"])} for call in newest_first(data)],
        **{str(path.relative_to(data)): path.read_bytes() for path in kept if _is_kept(path)},
        **{path.name: path.read_bytes() for path in ledger.glob("**/*") if _is_kept(path)},
    }


def _is_kept(path):
    return path.is_file() and not {"trials", "lock", ".restoring"} & set(path.parts)


def names_in(backup):
    with tarfile.open(backup) as tar:
        return tar.getnames()


def files_with(folder, *traces):
    return {
        (str(path.relative_to(folder)), trace)
        for path in folder.rglob("*")
        if path.is_file()
        for trace in traces
        if trace.encode() in path.read_bytes().lower()
    }
