"""`deskbell erase`"""

import argparse
import contextlib
import sys

from pydantic import BaseModel

from appliance.config.document import Document
from appliance.config.files import SETTINGS_FILE
from appliance.config.settings import Country
from appliance.errors import BadInputError
from appliance.store import database, erasure


class _Place(BaseModel):
    """All that is read of the office, so that a slip in an agent's file holds up no erasure."""

    country: Country


def run(args: argparse.Namespace) -> None:
    if not (caller := args.number.strip()):
        raise BadInputError("Give the caller's phone number.")
    if not (path := args.data / database.FILE_NAME).exists():
        raise BadInputError(f"There are no records in {args.data}. Name the box's folder with --data.")
    country = Document(args.config / SETTINGS_FILE).validate(_Place).country
    with contextlib.closing(database.connect(args.data)) as db, database.explained(path):
        traces = erasure.traces_of(db, caller, country)
        found = f"Calls: {len(traces.calls)}. Messages: {traces.messages}. Bookings: {len(traces.bookings)}."
        if not args.yes:
            _confirm(found)
        erasure.erase_and_wipe(db, traces)
        if traces.calls or traces.bookings:
            print(f"Erased. {found}")
        else:
            print(f"The records have nothing of {caller}. Check that the number is whole and right.")
        if erasure.is_wipe_due(db):
            print("The running box wipes the last traces as soon as no call is in progress.")


def _confirm(found: str) -> None:
    if not sys.stdin.isatty():
        raise BadInputError(f"{found} Add --yes to erase them for good.")
    with contextlib.suppress(EOFError):
        if input(f"{found} Erase them for good? [y/N] ").strip().lower() in ("y", "yes"):
            return
    raise BadInputError("Nothing was erased.")
