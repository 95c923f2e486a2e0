"""How old things are, whatever the clock has done.

A date says nothing if the clock was wrong then or is wrong now. So the box counts the time that passes, and
a thing ages from the first count after it was made. In doubt the count falls behind, and so keeps things
for longer.
"""

import sqlite3
import time

DAY_S = 86_400
LONGEST_STOP_S = 4 * DAY_S  # A long weekend is believed. More could as well be a clock that has leapt.


class CountedTime:
    """It goes on in memory while the disk takes no writes."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._clock, self._uptime = time.time(), _uptime()
        last = db.execute("SELECT seconds, clock FROM counted_time").fetchone()
        seconds, clock = last or (0.0, self._clock)
        stopped = self._clock - clock
        self.seconds: float = seconds + (stopped if abs(stopped) <= LONGEST_STOP_S else 0)

    def advance(self) -> None:
        """A small step back may put right a stop that was believed, so the count takes it too."""
        clock, uptime = time.time(), _uptime()
        passed = uptime - self._uptime
        step = clock - self._clock - passed
        self.seconds += passed + (step if -LONGEST_STOP_S <= step < 0 else 0)
        self._clock, self._uptime = clock, uptime

    def save(self, db: sqlite3.Connection) -> None:
        db.execute("REPLACE INTO counted_time VALUES (1, ?, ?)", (self.seconds, self._clock))


def _uptime() -> float:
    """Nobody can set it, and it runs while the machine sleeps."""
    return time.clock_gettime(time.CLOCK_BOOTTIME)
