"""Remembers what was made of a file's content, so that loading an office reads only what has changed."""

import hashlib
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable


class Memo[Result]:
    """It goes by the content alone, so nothing in it can be out of date. Results are shared: change none.

    It forgets the longest unused once their sizes come to more than `room`, but never the latest.
    """

    def __init__(self, room: int, size_of: Callable[[Result], int]) -> None:
        self._room, self._size_of = room, size_of
        self._results: OrderedDict[Hashable, tuple[Result, int]] = OrderedDict()
        self._lock = threading.Lock()

    def of(self, content: bytes | str, make: Callable[[], Result], *read_as: Hashable) -> Result:
        """`read_as` is whatever else the result depends on. What `make` raises is not remembered."""
        raw = content.encode(errors="surrogatepass") if isinstance(content, str) else content
        key = hashlib.sha256(raw).digest(), *read_as
        with self._lock:
            if key in self._results:
                self._results.move_to_end(key)
                return self._results[key][0]
        result = make()
        with self._lock:
            if key not in self._results:
                self._results[key] = result, (size := 1 + self._size_of(result))
                self._room -= size
            while self._room < 0 and len(self._results) > 1:
                _, (_, size) = self._results.popitem(last=False)
                self._room += size
        return result
