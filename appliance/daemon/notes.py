"""What the record notes about how a reply was made: where the time went, and what the model thought."""

import time
from typing import Any


class TurnNotes:
    def __init__(self) -> None:
        self.reasoning = ""
        self.keeps_reasoning = False
        self.latest: dict[str, Any] = {}  # those that were last taken
        self._heard_at: float | None = None
        self._stages: dict[str, int] = {}
        self._caller_ended: float | None = None

    def spent(self, stage: str, since: float) -> None:
        """A stage that runs at every pause counts only once: for the pause that ended the turn."""
        self._stages[f"{stage}_ms"] = round((time.perf_counter() - since) * 1000)

    def heard(self) -> None:
        """The line's clock moves only as its sound is taken in, so it stands still during routing."""
        self._heard_at = time.perf_counter()

    def caller_ended(self, at: float) -> None:
        self._caller_ended = at

    def take(self, at: float) -> dict[str, Any]:
        """The notes on the reply that begins now."""
        notes: dict[str, Any] = {"timings": self._stages}
        if self._caller_ended is not None:
            behind_s = time.perf_counter() - self._heard_at if self._heard_at else 0
            self._stages["gap_ms"] = round((at + behind_s - self._caller_ended) * 1000)
        if self.keeps_reasoning and self.reasoning.strip():
            notes["reasoning"] = self.reasoning.strip()
        self._stages, self._caller_ended, self.reasoning = {}, None, ""
        self.latest = notes
        return notes
