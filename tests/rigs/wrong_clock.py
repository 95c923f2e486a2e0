"""A wall clock that a test can set, by libfaketime, for the processes that it starts.

The machine's clock and the monotonic clock are left alone.
"""

import contextlib
import os
import time
from pathlib import Path
from unittest import mock

from tests.rigs.programs import scratch, unavailable

# libfaketime 0.9.10 shifts the deadline of clock_nanosleep() even on a clock that it does not fake, and
# time.sleep() then fails with EINVAL.
_SLEEP_ON_A_LOCK = "import threading, time\ntime.sleep = lambda seconds: threading.Event().wait(seconds)\n"


@contextlib.contextmanager
def clock_at(moment):
    """Yields a function that sets it to another moment, or right with None. That takes up to a second."""
    library = next(Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1"), None)
    if not library:
        unavailable("libfaketime is missing. scripts/test installs it when run as root.")
    with scratch("clock") as folder:

        def set_to(moment):
            (folder / "next").write_text(f"{moment.timestamp() - time.time() if moment else 0:+.0f}\n")
            (folder / "next").replace(folder / "offset")

        set_to(moment)
        (folder / "sitecustomize.py").write_text(_SLEEP_ON_A_LOCK)
        environment = {
            "LD_PRELOAD": str(library),
            "PYTHONPATH": os.pathsep.join(filter(None, [str(folder), os.environ.get("PYTHONPATH")])),
            "FAKETIME_TIMESTAMP_FILE": str(folder / "offset"),
            "FAKETIME_CACHE_DURATION": "1",
            "FAKETIME_DONT_FAKE_MONOTONIC": "1",
            "NO_FAKE_STAT": "1",
        }
        with mock.patch.dict(os.environ, environment):
            yield set_to
