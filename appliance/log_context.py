"""Says which call some work is for, so that all its log lines have the call's id, whoever writes them."""

import contextvars
import logging

_call_id: contextvars.ContextVar[str | None] = contextvars.ContextVar("call_id", default=None)


def for_call(call_id: str | None) -> contextvars.Context:
    """A context to run a task or a function in. The tasks that it starts inherit it."""
    context = contextvars.copy_context()
    context.run(_call_id.set, call_id)
    return context


def add_call_id(record: logging.LogRecord) -> bool:
    """A handler's filter, which lets everything through."""
    if call_id := _call_id.get():
        vars(record).setdefault("CALL_ID", call_id)
    return True
