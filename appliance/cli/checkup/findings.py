"""What a check is, and what it finds."""

from collections.abc import AsyncIterator, Callable
from typing import Literal, NamedTuple

PATIENCE_S = 5.0  # for a server's answer

State = Literal["ok", "warning", "failure", "skipped"]


class Finding(NamedTuple):
    check: str
    subject: str  # which trunk, calendar or port, where there are several
    state: State
    detail: str
    remedy: str | None = None


class Topic(NamedTuple):
    check: str
    subject: str = ""

    def ok(self, detail: str) -> Finding:
        return Finding(*self, "ok", detail)

    def skipped(self, detail: str) -> Finding:
        return Finding(*self, "skipped", detail)

    def warning(self, detail: str, remedy: str) -> Finding:
        return Finding(*self, "warning", detail, remedy)

    def failure(self, detail: str, remedy: str) -> Finding:
        return Finding(*self, "failure", detail, remedy)

    def failure_of(self, explanation: object, remedy: str) -> Finding:
        """For an error that may name its own remedy, after a semicolon."""
        cause, _, own = str(explanation).partition("; ")
        return self.failure(cause, f"{own[0].upper()}{own[1:]}." if own else remedy)


Findings = AsyncIterator[Finding]
Check = Callable[[], Findings]
