"""Parses the command line and runs one command."""

import argparse
import gc
import importlib
import io
import os
import signal
import sys
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType

from appliance import paths
from appliance.errors import DeskbellError
from appliance.setup.service import layout


class _ShowVersion(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object) -> None:
        from importlib.metadata import version  # slow to import, and every command passes through here

        print(f"deskbell {version('deskbell')}")
        parser.exit()


def _row_id(given: str) -> int:
    if not given.isdecimal() or len(given) > 18:  # SQLite's integers end there
        raise argparse.ArgumentTypeError(f"'{given}' should be a number that `deskbell inbox` shows")
    return int(given)


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="deskbell", description="A phone receptionist in a box.")
    parser.add_argument("--version", action=_ShowVersion, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)

    def command(name: str, summary: str, *, json: bool = False) -> argparse.ArgumentParser:
        sub = commands.add_parser(name, help=summary, description=summary)
        sub.add_argument(
            "--config",
            type=Path,
            metavar="DIR",
            default=paths.STARTER_OFFICE,
            help="the office's folder (default: the one set up on the web page, or else the starter)",
        )
        sub.add_argument(
            "--data",
            type=Path,
            metavar="DIR",
            default=paths.default_data_dir(),
            help="the folder for everything that the box writes (default: %(default)s)",
        )
        sub.add_argument("-v", "--verbose", action="store_true", help="log in detail, callers' words too")
        if json:
            sub.add_argument("--json", action="store_true", help="print one JSON object a line")
        return sub

    setup = command("setup", "Build the phone stack and install the models.")
    setup.add_argument(
        "--portable", action="store_true", help="build for any CPU of this architecture, as for an image"
    )
    init = command("init", "Write a commented starter office.")
    init.add_argument("folder", type=Path, metavar="DIR")
    init.add_argument(
        "--example",
        choices=sorted(path.parent.name for path in paths.STARTER_OFFICE.parent.glob("*/deskbell.yaml")),
        default=paths.STARTER_OFFICE.name,
        help="the office to start from (default: %(default)s)",
    )
    command("check", "Validate the office.", json=True)
    test = command("test", "Run the office's scenarios.", json=True)
    test.add_argument("names", nargs="*", metavar="NAME", help="a scenario, or a file of them (default: all)")
    chat = command("chat", "Hold a call in text.", json=True)
    talk = command("talk", "Hold a call through the microphone and the speaker.")
    for trial in (chat, talk):
        trial.add_argument("--agent", metavar="ID", help="the agent that answers")
        trial.add_argument("--caller", metavar="NUMBER", default="", help="the number that is calling")
    chat.add_argument("--now", metavar="ISO", help="pretend that it is this time, as in 2027-03-05T15:30")
    for option, noun in (("--input", "microphone"), ("--output", "speaker")):
        talk.add_argument(
            option, metavar="DEVICE", default="", help=f"the {noun}: its number or part of its name"
        )
    talk.add_argument(
        "--list-devices", action="store_true", help="list the microphones and speakers, and exit"
    )
    command("demo", "Ring the starter office over SIP on loopback.")
    bench = command("bench", "Measure this box's reply times, and how many calls it holds.", json=True)
    bench.add_argument("--calls", type=int, nargs="+", metavar="N", help="measure only so many calls at once")
    command("run", "Register to the trunk and answer calls.")
    command("reload", "Have the running box take the office's files now, or say why it cannot.")
    command("status", "Show the trunks, the engines and the calls in progress.", json=True)
    command("doctor", "Check the box, the network and the services, and say how to mend them.", json=True)
    call = command("call", "Have the running box ring a number.", json=True)
    call.add_argument("number", metavar="NUMBER", help="one that dial.allow covers")
    call.add_argument("--agent", metavar="ID", help="the agent that speaks")
    call.add_argument("--trunk", metavar="ID", help="the trunk to call on")
    call.add_argument(
        "--var", action="append", default=[], metavar="NAME=VALUE", help="sets one of the agent's variables"
    )
    call.add_argument(
        "--menu", action="append", metavar="GOAL", help="what to look for in a phone menu, such as billing"
    )
    command("calls", "List call records, newest first.", json=True)
    inbox = command("inbox", "List approvals that wait, jobs in trouble, messages and bookings.", json=True)
    action = inbox.add_mutually_exclusive_group()
    action.add_argument("--all", action="store_true", help="list the messages that were handled too")
    action.add_argument("--done", type=_row_id, nargs="+", metavar="ID", help="mark messages as handled")
    action.add_argument("--undo", type=_row_id, nargs="+", metavar="ID", help="put handled messages back")
    for name, summary in (
        ("approve", "Allow an action that waits for approval."),
        ("deny", "Refuse an action that waits for approval."),
        ("retry", "Try a job that is in trouble again, now."),
    ):
        command(name, summary).add_argument(
            "id", type=_row_id, metavar="ID", help="as `deskbell inbox` shows it"
        )
    feeds = command("feeds", "Print the URLs of the calendars' iCalendar feeds.", json=True)
    feeds.add_argument(
        "name", nargs="?", metavar="NAME", help="a calendar or a member of staff (default: all)"
    )
    feeds.add_argument(
        "--renew", action="store_true", help="make new URLs, so that the old ones stop working"
    )
    token = command("token", "Print a new token for the API and /metrics.")
    token.add_argument(
        "name", nargs="?", metavar="NAME", default="Command line", help="what the Access page calls it"
    )
    command("password", "Set the owner's password for the web page.")
    backup = command("backup", "Save the office, the records and the recordings in one file.")
    backup.add_argument("path", metavar="PATH", help="a file, a folder for dated files, or - for the output")
    backup.add_argument("--keep", type=int, metavar="N", help="delete all but the folder's latest N backups")
    restore = command("restore", "Put a backup in place of the office and the records, which are set aside.")
    restore.add_argument("file", metavar="FILE", help="a backup, or - for the input")
    erase = command("erase", "Erase a caller's calls, recordings and messages, and their name from bookings.")
    erase.add_argument("number", metavar="NUMBER", help="a whole phone number, in any spelling")
    erase.add_argument("--yes", action="store_true", help="do not ask first")
    command("models", "List the model catalog.", json=True)
    install = command(
        "install", "Install or upgrade the service. --config and --data name folders for it to take over."
    )
    install.add_argument("--backups", type=Path, metavar="DIR", help="the folder for the nightly backups")
    install.add_argument(
        "--no-start", dest="start", action="store_false", help="enable the service but start nothing"
    )
    install.set_defaults(data=layout.DATA)
    uninstall = command("uninstall", "Remove the service. The office and the records stay.")
    uninstall.add_argument("--purge", action="store_true", help="delete those too, and the nightly backups")
    return parser


def _finish_any_restore(data: Path) -> None:
    """Until then, the data folder is half one box's and half another's."""
    from appliance.store.backup import PLAN_FILE

    if os.path.exists(data / PLAN_FILE):  # noqa: PTH110, which raises for a long name
        from appliance.store.backup.swap import finish

        finish(data)


def _imported(command: str) -> ModuleType:
    """Late, so that `calls` and `--help` never pay for a model runtime."""
    gc.disable()  # Imports make much and drop little, so collecting is a tenth of their time.
    try:
        return importlib.import_module(f"appliance.cli.{command}")
    finally:
        gc.enable()


def main(argv: Sequence[str] | None = None) -> int:
    args = build_parser().parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a terminal without accents is no reason to fail
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that records are closed, as on Ctrl-C
    if args.command == "run":  # which systemd stops with this one, and may do so while it is still importing
        signal.signal(signal.SIGQUIT, lambda *_: sys.exit())
    try:
        _finish_any_restore(args.data)
        if args.command != "demo":  # whose caller asks what only the starter knows
            args.config = paths.office_in_use(args.config, args.data)
        _imported(args.command).run(args)
        sys.stdout.flush()
    except DeskbellError as error:
        print(error, file=sys.stderr)
        return error.exit_code
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # The reader has left, as `head` does. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except Exception as error:
        if args.verbose:
            raise
        cause = error if isinstance(error, OSError) else f"{error!r} (a bug; --verbose shows where)"
        print(f"deskbell: {cause}", file=sys.stderr)
        return 1
    return 0
