"""`deskbell restore`"""

import argparse
import sys
from pathlib import Path

from appliance.errors import BadInputError
from appliance.store.backup.restoring import restore


def run(args: argparse.Namespace) -> None:
    is_piped = args.file == "-"
    if is_piped and sys.stdin.isatty():
        raise BadInputError("Give the backup as the input: deskbell restore - < box.tar.gz")
    try:
        file = open(sys.stdin.fileno(), "rb", closefd=False) if is_piped else Path(args.file).open("rb")  # noqa: SIM115
    except OSError as error:
        way_in = f" Try: deskbell restore - < {args.file}" if isinstance(error, PermissionError) else ""
        raise BadInputError(f"Cannot read {args.file}: {error.strerror}.{way_in}") from None
    with file:
        restored = restore(file, "The input" if is_piped else args.file, args.config, args.data)
    print(f"Restored the backup of {restored.manifest.made_at:%Y-%m-%d %H:%M %Z} to {args.data}.")
    print(f"The office is in {restored.office}." if restored.office else "The backup has no office.")
    if restored.aside:
        print(f"What was there before is in {restored.aside}. Delete that once you are content.")
    for note in restored.notes:
        print(note)
