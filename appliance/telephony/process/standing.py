"""How a trunk stands, and when to ask it again.

PJSIP's own retries do not back off, give up after a 403 and know of no other server.
"""

import math
import time
from collections.abc import Callable

from appliance.telephony.protocol import Event, Registration

FIRST_RETRY_S = 1
LONGEST_RETRY_S = 30
UNANSWERED_S = 5  # when silence is reported
LONGEST_PATIENCE_S = 20  # PJSIP's own is 32 s


class Standing:
    def __init__(self, trunk: str, send: Callable[[Event], None]) -> None:
        self.due_at = math.inf
        self.asked_at: float | None = None  # while an answer is owed
        self.patience_s = UNANSWERED_S
        self._trunk = trunk
        self._send = send
        self._reported: Registration | None = None
        self._retry_s: float = FIRST_RETRY_S
        self._hurried_at = -math.inf

    @property
    def is_good(self) -> bool:
        return self._reported is not None and self._reported.registered

    def hurry(self) -> None:
        """Now, unless that would hammer a server which drops each connection."""
        self._hurried_at = max(time.monotonic(), self._hurried_at + FIRST_RETRY_S)
        self.due_at = min(self.due_at, self._hurried_at)

    def start_afresh(self) -> None:
        """Gives up the answer that is owed, and the pauses that failures have earned."""
        self.asked_at, self._retry_s, self.patience_s = None, FIRST_RETRY_S, UNANSWERED_S
        self.hurry()

    def succeeded(self, detail: str, refresh_s: float) -> None:
        self.asked_at, self.due_at = None, time.monotonic() + refresh_s
        self._retry_s, self.patience_s = FIRST_RETRY_S, UNANSWERED_S
        self.report(True, detail)

    def failed(self, detail: str, longest_wait_s: float = LONGEST_RETRY_S) -> None:
        wait_s = min(self._retry_s, longest_wait_s)
        self.asked_at, self.due_at = None, time.monotonic() + wait_s
        self._retry_s = max(self._retry_s, 2 * wait_s)
        self.report(False, detail)

    def be_more_patient(self) -> None:
        """The server may be only slow."""
        self.patience_s = min(2 * self.patience_s, LONGEST_PATIENCE_S)

    def report(self, good: bool, detail: str) -> None:
        state = Registration(self._trunk, good, detail)
        if state != self._reported:
            self._reported = state
            self._send(state)
