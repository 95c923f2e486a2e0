"""`deskbell backup`"""

import argparse
import contextlib
import sys
from pathlib import Path

from appliance import paths
from appliance.control.client import ask
from appliance.errors import BadInputError, DeskbellError
from appliance.store.backup import saving


def run(args: argparse.Namespace) -> None:
    path = Path(args.path)
    if args.keep is not None and args.keep < 1:
        raise BadInputError("--keep should be 1 or more.")
    if args.keep and (args.path == "-" or path.is_file()):
        raise BadInputError("--keep is for a folder of backups.")
    if not args.path or (args.keep and args.path.endswith(".tar.gz")):
        raise BadInputError("Name a file for the backup, or with --keep a folder.")
    if args.config is paths.STARTER_OFFICE:  # No office was named.
        with contextlib.suppress(DeskbellError):
            args.config = Path(ask(args.data, "status")["office"])
    _refuse_misspelt_folders(args.config, args.data)
    if args.path == "-":
        if sys.stdout.isatty():
            raise BadInputError("A backup is not text. Send it to a file: deskbell backup - > box.tar.gz")
        _tell(saving.to_stream(args.config, args.data, sys.stdout.buffer))
        return
    if args.keep or args.path.endswith("/") or path.is_dir():
        saved = saving.to_folder(args.config, args.data, path, args.keep)
    else:
        saved = saving.to_file(args.config, args.data, path)
    print(saved.path)
    _tell(saved.notes)
    if saved.shortfall:
        raise DeskbellError(
            f"{saved.shortfall} So this one has everything but the recordings."
            " If room is short, use a larger disk, a lower --keep, or a lower keep_recordings_days."
        )


def _refuse_misspelt_folders(office: Path, data: Path) -> None:
    """Half a backup would replace a whole one, or push it out of its folder."""
    if not data.is_dir():
        raise BadInputError(f"There is nothing to back up in {data}. Name the box's folder with --data.")
    if not office.is_dir():
        raise BadInputError(f"There is no office in {office}. Name its folder with --config.")


def _tell(notes: list[str]) -> None:
    for note in notes:
        print(note, file=sys.stderr)
