"""`deskbell bench`: how quickly this box replies, where the time goes, and how many calls it holds."""

import argparse
import asyncio
import json
import sys
from collections.abc import Awaitable, Callable

from appliance.cli.bench import report
from appliance.cli.bench.box import running_box
from appliance.cli.bench.callers import Callers, Sounds, sounds_of
from appliance.cli.bench.lines import CONVERSATIONS, ROUTINE
from appliance.cli.office import office_at
from appliance.cli.terminal import show
from appliance.config.settings import MOST_CALLS
from appliance.errors import BadInputError, DeskbellError
from appliance.setup import hardware
from appliance.store.database import daemon_runs

LOADS = (1, 2, 3, 4, 5, 6, 8, 10, 12, 14, 16, 20, 24, MOST_CALLS)


def run(args: argparse.Namespace) -> None:
    if not all(1 <= count <= MOST_CALLS for count in args.calls or ()):
        raise BadInputError(f"--calls takes numbers from 1 to {MOST_CALLS}.")
    office_at(args.config)  # for its mistakes, which the daemon would only log
    if args.data.exists() and daemon_runs(args.data):
        raise DeskbellError(
            "deskbell is running, and its callers would suffer. Stop it first"
            " (on an installed box: sudo systemctl stop deskbell)."
        )
    minutes = 1 + len(args.calls) if args.calls else 7
    print(f"This takes about {minutes} minutes. The box has {hardware.detect()}.", file=sys.stderr)
    asyncio.run(_measure(args, sounds_of([*CONVERSATIONS, *ROUTINE])))


async def _measure(args: argparse.Namespace, sounds: Sounds) -> None:
    def tell(rows: list[report.Row]) -> None:
        show(json.dumps(vars(row)) if args.json else str(row) for row in rows)
        sys.stdout.flush()

    def explain(text: str) -> None:
        if not args.json:
            print(text, flush=True)

    async def holds(count: int) -> bool:
        load = report.under_load(await callers.ring_at_once(ROUTINE, count))
        tell([load])
        return load.holds

    async with running_box(args.config, args.verbose) as (trunk, data):
        callers = Callers(trunk, data, sounds)
        if not args.calls:
            explain(report.RUNG_HEADING)
            tell(report.by_rung([await callers.ring(lines) for lines in CONVERSATIONS]))
        explain(report.LOAD_HEADING)
        for count in args.calls or ():
            await holds(count)
        if not args.calls:
            explain(report.verdict(await most_that(holds)))


async def most_that(holds: Callable[[int], Awaitable[bool]]) -> int:
    """By halving, since each try takes most of a minute."""
    held, untried = 0, list(LOADS)
    while untried:
        middle = (len(untried) - 1) // 2
        if await holds(untried[middle]):
            held, untried = untried[middle], untried[middle + 1 :]
        else:
            untried = untried[:middle]
    return held
