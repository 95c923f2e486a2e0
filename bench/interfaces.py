"""How long every command, page and API route takes, in a usual office and in one ten times its size.

    python -m bench.interfaces [PATTERN] [--cpu] [--keep DIR]

Commands are real processes. Requests go to the real app through Flask's test client, and are followed to
the page that they lead to. A real daemon with no language model runs behind both, on a loopback trunk.
"""

import argparse
import contextlib
import logging
import math
import re
import resource
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from werkzeug import Response

from appliance.admin.app import create_app
from appliance.config.files import SETTINGS_FILE
from appliance.control.client import NoDaemonError, ask
from appliance.store import cache, database
from bench import interfaces_commands, interfaces_office
from bench.backup import DESKBELL
from bench.interfaces_routes import FILE, Owner, routes
from tests.web.sites import live_site, on_a_thread, until

SIZES = (1, 10)
LONG_S = 3  # whatever takes longer is not repeated
QUIET_S, QUIET_SHARE = 0.05, 0.25
NO_LLM = "engines: {llm: none}\n"

Prepare = Callable[[], Callable[[], Any]]


class Timing(NamedTuple):
    first_ms: float
    usual_ms: float
    refusal: str


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("pattern", nargs="?", default="", help="time only the names in which this is found")
    parser.add_argument("--cpu", action="store_true", help="give CPU time, and start no daemon")
    parser.add_argument("--repeats", type=int, default=3, help="after the first (default: %(default)s)")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="reuse the offices and their speech")
    options = parser.parse_args()
    logging.getLogger("werkzeug").setLevel(logging.WARNING)
    with tempfile.TemporaryDirectory() as scratch:
        usual, large = (measure(times, options.keep or Path(scratch), options) for times in SIZES)
    report(usual, large)


def measure(times: int, kept: Path, options: argparse.Namespace) -> dict[str, Timing]:
    if not (original := kept / str(times)).exists():
        kept.mkdir(exist_ok=True)
        interfaces_office.build(unfinished := Path(tempfile.mkdtemp(dir=kept)), times)
        unfinished.rename(original)
    clock = _cpu_s if options.cpu else time.perf_counter
    with _box(original, has_daemon=not options.cpu) as (owner, settle):
        return {
            name: _time(prepare, settle, clock, options.repeats)
            for name, prepare in _jobs(owner)
            if re.search(options.pattern, name)
        }


def report(usual: dict[str, Timing], large: dict[str, Timing]) -> None:
    print(f"{'Median in ms (and the first time)':56}{'usual':>8}{'':9}{'ten times':>9}{'':9}ratio")
    for name in sorted(large, key=lambda name: -large[name].usual_ms):
        small, big = usual[name], large[name]
        cells = "".join(f"{each.usual_ms:8.0f} {f'({each.first_ms:.0f})':9}" for each in (small, big))
        refusal = small.refusal or big.refusal
        print(f"{name:56}{cells}{big.usual_ms / small.usual_ms:4.1f}", refusal and f" REFUSED: {refusal}")


def _jobs(owner: Owner) -> Iterator[tuple[str, Prepare]]:
    for name in interfaces_commands.commands():
        yield f"deskbell {name}", partial(interfaces_commands.prepare, name, owner)
    for name, *route in sorted(routes(owner.app), key=lambda route: route[2] != "GET"):
        yield name, partial(owner.prepare, *route)


@contextlib.contextmanager
def _box(original: Path, has_daemon: bool) -> Iterator[tuple[Owner, Callable[[], None]]]:
    """A copy, since the requests change it. Also yields what waits until the daemon has nothing to do."""
    with contextlib.ExitStack() as stack:
        data = shutil.copytree(original, Path(stack.enter_context(tempfile.TemporaryDirectory()), "data"))
        office, shop = data / "office", stack.enter_context(on_a_thread(Response('{"status": "sent"}')))
        (office / FILE).write_text((office / FILE).read_text().replace(interfaces_office.SHOP, shop))
        if has_daemon:
            if not (data / cache.FILE_NAME).exists():
                _fill_the_cache(data)
                shutil.copy(data / cache.FILE_NAME, original)
            site = stack.enter_context(live_site(office, data))
            settle = partial(_wait_until_quiet, site.box.process.pid)
        else:
            with (office / SETTINGS_FILE).open("a") as settings:
                settings.write(NO_LLM)
            settle = lambda: None  # noqa: E731
        db = stack.enter_context(contextlib.closing(database.connect(data)))
        yield Owner(create_app(office, data), db, data), settle


def _fill_the_cache(data: Path) -> None:
    """A large office's first start may take longer than `live_site` waits."""
    office = shutil.copytree(data / "office", data.with_name("office"))
    with (office / SETTINGS_FILE).open("a") as settings:
        settings.write(NO_LLM + "sip: {listen: '127.0.0.1:0'}\nadmin: {listen: '127.0.0.1:0'}\n")

    def is_ready() -> bool:
        assert daemon.poll() is None
        with contextlib.suppress(NoDaemonError):
            return bool(ask(data, "status")["ready"])
        return False

    with subprocess.Popen([DESKBELL, "run", "--config", office, "--data", data]) as daemon:
        try:
            until(is_ready, math.inf)
        finally:
            daemon.terminate()


def _time(prepare: Prepare, settle: Callable[[], None], clock: Callable[[], float], repeats: int) -> Timing:
    seconds: list[float] = []
    while len(seconds) <= repeats and not (seconds[1:] and seconds[-1] > LONG_S):
        act = prepare()
        settle()
        began = clock()
        result = act()
        seconds.append(clock() - began)
    return Timing(seconds[0] * 1000, statistics.median(seconds[1:] or seconds) * 1000, _refusal(result))


def _refusal(result: Any) -> str:
    if isinstance(result, Response):
        return result.status if result.status_code >= 400 else ""
    return (
        result.stderr.strip().rpartition("\n")[2] if result.returncode else ""
    )  # doctor's findings are none


def _cpu_s() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def _wait_until_quiet(pid: int) -> None:
    def busy_s() -> float:
        """Running, or waiting for a core."""
        total = 0
        for thread in Path(f"/proc/{pid}/task").iterdir():
            with contextlib.suppress(OSError):  # it has just ended
                total += sum(map(int, (thread / "schedstat").read_text().split()[:2]))
        return total / 1e9

    while True:
        before = busy_s()
        time.sleep(QUIET_S)
        if busy_s() - before < QUIET_S * QUIET_SHARE:
            return


if __name__ == "__main__":
    main()
