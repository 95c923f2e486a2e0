"""`deskbell status`"""

import argparse
import json
from collections.abc import Iterator
from typing import Any

from appliance.cli.terminal import show
from appliance.control.client import ask


def run(args: argparse.Namespace) -> None:
    status = ask(args.data, "status")
    if args.json:
        print(json.dumps(status))
    else:
        show(_describe(status))


def _describe(status: dict[str, Any]) -> Iterator[str]:
    if not status["ready"]:
        yield "Starting. Calls are not taken yet."
    if status["draining"]:
        yield "Stopping once the calls in progress have ended. New ones are refused."
    if status["fault"]:
        yield "The office's files, as they are now, are not in use:"
        yield from (f"  {line}" for line in status["fault"].splitlines())
    if status["clock"]:
        yield status["clock"]
    for trouble in status.get("troubles", ()):
        yield f"{trouble['summary']}: {trouble['detail']}"
        yield f"  {trouble['remedy']}"
    yield "Trunks" if status["trunks"] else "No trunk is set, so no call can arrive."
    yield from (_row(trunk["registered"], trunk["name"], trunk["detail"]) for trunk in status["trunks"])
    yield "Engines"
    for engine in status["engines"]:
        yield _row(engine["ok"], engine["role"], ": ".join(filter(None, (engine["name"], engine["detail"]))))
    served, most = len(status["calls"]), status["max_calls"]
    spare = f", and {served - most} on the spare line" if served > most else ""
    yield f"Calls in progress: {min(served, most)} of {most}{spare}"
    for call in status["calls"]:
        party = (
            f"to {call['to']}" if call["direction"] == "outbound" else f"from {call['from'] or 'withheld'}"
        )
        where = "" if call["channel"] == "sip" else f"  ({call['channel']})"
        yield f"  {call['id']}  {party}  {call['agent']}  {call['duration_s']} s{where}"
    if (others := status["legs"] - sum(call["channel"] == "sip" for call in status["calls"])) > 0:
        yield f"Other open SIP calls: {others} (ringing, bridged or being turned away)"


def _row(is_well: bool, name: str, detail: str) -> str:
    return f"  {'ok  ' if is_well else 'DOWN'}  {name}  {detail}"
