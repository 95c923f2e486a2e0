"""Slows the guessing of the code, passwords and tokens. Every wait ends by itself."""

import math
import time
from collections.abc import Callable
from ipaddress import ip_address
from typing import cast

from flask import current_app, request
from limits import RateLimitItem, parse
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter
from werkzeug.exceptions import TooManyRequests
from werkzeug.local import LocalProxy

PASSWORDS_FROM_ONE = parse("10/minute"), parse("100/hour")
PASSWORDS_FROM_ALL = parse("30/minute")  # more than one address can use, and little enough to hash
WRONG_TOKENS_FROM_ONE = parse("20/minute")
CLOCK_WAS_SET_BACK_S = 60


class Guesses:
    def __init__(self) -> None:
        self._counts = FixedWindowRateLimiter(MemoryStorage())
        self._clock_offset = time.time() - time.monotonic()

    @property
    def _limiter(self) -> FixedWindowRateLimiter:
        """Its windows end by the wall clock, and would last for years if that were set back by years."""
        before, self._clock_offset = self._clock_offset, time.time() - time.monotonic()
        if before - self._clock_offset > CLOCK_WAS_SET_BACK_S:
            self._counts.storage.reset()
        return self._counts

    def count_password(self) -> None:
        """Right ones count too. If they cleared the count, the front desk could guess the owner's freely."""
        address = request.remote_addr or "127.0.0.1"
        limits = [(limit, address) for limit in PASSWORDS_FROM_ONE]
        if not ip_address(address).is_loopback:  # so that an SSH tunnel gets in during a flood
            limits.append((PASSWORDS_FROM_ALL, "all"))
        for limit, key in limits:
            if not self._limiter.test(limit, key):
                raise self._wait(limit, key)
        for limit, key in limits:
            if not self._limiter.hit(limit, key):
                raise self._wait(limit, key)

    def check_token(self, is_right: Callable[[], bool]) -> bool:
        key = f"token from {request.remote_addr}"
        if not self._limiter.test(WRONG_TOKENS_FROM_ONE, key):
            raise self._wait(WRONG_TOKENS_FROM_ONE, key)
        if is_right():
            return True
        self._limiter.hit(WRONG_TOKENS_FROM_ONE, key)
        return False

    def _wait(self, limit: RateLimitItem, key: str) -> TooManyRequests:
        seconds = max(1, math.ceil(self._limiter.get_window_stats(limit, key).reset_time - time.time()))
        wait = "a minute" if seconds <= 60 else f"{math.ceil(seconds / 60)} minutes"
        return TooManyRequests(f"There have been too many tries. Wait {wait}.", retry_after=seconds)


guesses = cast(Guesses, LocalProxy(lambda: current_app.extensions["guesses"]))
