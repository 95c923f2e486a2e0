"""How the box is doing now."""

from collections.abc import Sequence
from typing import NamedTuple

from pydantic import BaseModel, Field

from appliance.admin import api
from appliance.admin.box import box
from appliance.control.client import NoDaemonError
from appliance.store import erasure

ROLES = {"stt": "Hearing", "tts": "Voice", "llm": "Language model"}

_WITHOUT = {
    "stt": "It cannot hear callers",
    "tts": "It can say only what it has said before",
    "llm": "It gives only the answers that you wrote",
}


class Trunk(BaseModel):
    name: str
    registered: bool
    detail: str


class Engine(BaseModel):
    role: str = Field(description="`stt`, `tts` or `llm`.")
    name: str
    ok: bool
    detail: str | None
    device: str | None = Field(None, description="`cpu` or `cuda`, for a model that is loaded on the box.")


class Trouble(BaseModel):
    kind: str = Field(description="`disk`, `records`, `outbox` or `given_up`.")
    subject: str
    summary: str
    detail: str
    remedy: str


class CallInProgress(BaseModel):
    id: str
    direction: str
    channel: str
    caller: str = Field(alias="from")
    to: str
    agent: str
    duration_s: int


class Status(BaseModel):
    running: bool = Field(description="Whether the daemon answers. If not, the lists are empty.")
    ready: bool = Field(False, description="Whether it has started up, and takes calls.")
    draining: bool = Field(False, description="Whether it refuses calls, to stop once the last has ended.")
    fault: str | None = Field(None, description="Why the office's files, as they are now, are not in use.")
    agents: list[str] = []
    trunks: list[Trunk] = []
    engines: list[Engine] = []
    troubles: list[Trouble] = Field([], description="Of the disk and the outbox.")
    calls: list[CallInProgress] = []
    max_calls: int = 0
    wiping: bool = Field(description="Whether traces of an erased caller are still to be wiped.")


class Verdict(NamedTuple):
    tone: str
    headline: str
    detail: str


@api.operation("GET", "/status")
def get_status() -> Status:
    """The trunks, the engines and the calls in progress."""
    wiping = erasure.is_wipe_due(box.db)
    try:
        return Status(running=True, wiping=wiping, **box.ask("status"))
    except NoDaemonError:
        return Status(running=False, wiping=wiping)


def verdict(status: Status, turned_off: Sequence[str]) -> Verdict:
    """`turned_off` has the phone lines whose agent is off."""
    down = sum(not trunk.registered for trunk in status.trunks)
    broken = [engine.role for engine in status.engines if not engine.ok]
    lacking = [role for role in broken if not any(e.ok and e.role == role for e in status.engines)]
    if not status.running:
        return Verdict("bad", "Your receptionist is not running", "Calls are not answered. Restart the box.")
    if not status.ready:
        return Verdict("warn", "Your receptionist is getting ready", "It takes calls in a moment.")
    if status.draining:
        return Verdict("warn", "Your receptionist is stopping", "It finishes its calls, and takes no more.")
    if not status.trunks:
        return Verdict("warn", "Your receptionist has no phone line yet", "Nobody can ring it until it does.")
    if down == len(status.trunks):
        advice = "Check the internet connection, and the details that your phone provider gave you."
        return Verdict("bad", "Calls cannot reach your receptionist", advice)
    if len(turned_off) >= len(status.trunks):
        return Verdict("warn", "Your receptionist is turned off", "Turn it on under Agents, and publish.")
    if lacking:
        tone = "warn" if lacking == ["llm"] else "bad"
        return Verdict(tone, "Your receptionist needs attention", f"{_WITHOUT[lacking[0]]}. See why below.")
    if down or broken:
        part = "a phone line is down" if down else "one of its engines is down"
        return Verdict("warn", "Your receptionist is answering calls", f"But {part}. See why below.")
    if status.troubles:
        return Verdict("warn", "Your receptionist is answering calls", "But it needs attention. See below.")
    if turned_off:
        detail = f"But the agent for the phone line {turned_off[0]} is turned off."
        return Verdict("warn", "Your receptionist is answering calls", detail)
    return Verdict("good", "Your receptionist is answering calls", _load(len(status.calls), status.max_calls))


def _load(calls: int, most: int) -> str:
    if calls >= most:
        return "It has as many calls as it can take."
    return {0: "Nobody is on the line just now.", 1: "One call is in progress."}.get(
        calls, f"{calls} calls are in progress."
    )
