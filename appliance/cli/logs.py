"""Logging: to the journal, with fields, under systemd, and to standard error elsewhere."""

import logging
import os
import sys

from appliance.errors import DeskbellError
from appliance.log_context import add_call_id
from appliance.setup import native


class _Plain(logging.Formatter):
    def formatMessage(self, record: logging.LogRecord) -> str:  # noqa: N802
        call = f"[{call_id}] " if (call_id := getattr(record, "CALL_ID", None)) else ""
        level = f"{record.levelname.lower()}: " if record.levelno >= logging.WARNING else ""
        return f"{self.formatTime(record, '%H:%M:%S')} {call}{level}{record.message}"


def start_logging(verbose: bool, usual_level: int = logging.INFO) -> None:
    """Callers' words are logged only at the verbose level, and secrets never."""
    logger = logging.getLogger("appliance")
    logger.setLevel(logging.DEBUG if verbose else usual_level)
    handler = _journal_handler() or _stderr_handler()
    handler.addFilter(add_call_id)
    logger.handlers = [handler]
    logger.propagate = False


def _journal_handler() -> logging.Handler | None:
    # The variable is inherited, as by a terminal that systemd started, so it must match our own stream.
    stream = os.fstat(sys.stderr.fileno())
    if os.environ.get("JOURNAL_STREAM") != f"{stream.st_dev}:{stream.st_ino}":
        return None
    try:
        native.activate("systemd")
    except DeskbellError:
        return None  # standard error reaches the journal too, only without fields
    from systemd.journal import JournalHandler

    handler: logging.Handler = JournalHandler(SYSLOG_IDENTIFIER="deskbell")
    return handler


def _stderr_handler() -> logging.Handler:
    handler = logging.StreamHandler()
    handler.setFormatter(_Plain())
    return handler
