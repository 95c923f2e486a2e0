"""Runs jobs side by side, each in a process of its own.

A thread could not be stopped in a look-up that hangs, and a broken native build would take it all down.
"""

import asyncio
import logging
import multiprocessing
import signal
import time
from collections.abc import AsyncIterator, Callable, Sequence
from dataclasses import dataclass, field
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Any

from appliance.errors import DeskbellError


@dataclass
class Outcome[Result]:
    results: list[Result] = field(default_factory=list)
    fault: str | None = None  # why there may have been more


@dataclass(frozen=True)
class _End:
    fault: str | None


def side_by_side[Result](
    jobs: Sequence[Callable[[], AsyncIterator[Result]]], within_s: float
) -> list[Outcome[Result]]:
    context, deadline = multiprocessing.get_context("fork"), time.monotonic() + within_s
    outcomes = [Outcome[Result](fault=f"it did not finish in {within_s:g} s") for _ in jobs]
    running: dict[Connection, Outcome[Result]] = {}
    processes: list[BaseProcess] = []
    try:
        for job, outcome in zip(jobs, outcomes, strict=True):
            reader, writer = context.Pipe(duplex=False)
            with writer:
                (process := context.Process(target=_work, args=(job, writer), daemon=True)).start()
            processes.append(process)
            running[reader] = outcome
        while running and (left_s := deadline - time.monotonic()) > 0:
            for reader in running.keys() & wait(list(running), left_s):
                if isinstance(news := _next_from(reader), _End):
                    running.pop(reader).fault = news.fault
                else:
                    running[reader].results.append(news)
    finally:
        for each in processes:
            each.kill()
    return outcomes


def _next_from(reader: Connection) -> Any:
    try:
        return reader.recv()
    except EOFError:
        return _End("its process crashed")


def _work(job: Callable[[], AsyncIterator[object]], writer: Connection) -> None:
    async def pass_on() -> None:
        fault = None
        try:
            async for result in job():
                writer.send(result)
        except (DeskbellError, OSError, ImportError) as error:
            fault = str(error)
        except Exception as error:
            fault = f"it failed with {type(error).__name__}"  # whose words might hold a secret
        writer.send(_End(fault))

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    logging.disable()
    asyncio.run(pass_on())
