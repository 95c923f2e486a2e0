"""The API's calls. The pages use these too."""

import contextlib
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from typing import Annotated, Any

from flask import Response, abort, send_file, stream_with_context, url_for
from pydantic import BaseModel, Field, StringConstraints

from appliance.admin import api
from appliance.admin.box import box
from appliance.admin.history import export
from appliance.admin.history.filters import Filters, country
from appliance.outcomes import Outcome
from appliance.store import database, erasure, reader, search
from appliance.store.reader import Record


class Call(BaseModel):
    id: str
    direction: str
    channel: str
    caller: str = Field(alias="from")
    to: str
    agent: str
    started_at: str
    duration_s: float
    outcome: Outcome | None = Field(description="Null while the call is in progress.")
    cause: str | None = Field(description="Why a call that the box made reached nobody.")
    transcript: list[dict[str, Any]] = Field(description="`role`, `text` and `at`, in seconds into the call.")
    tools: list[dict[str, Any]] = Field(description="`name`, `args`, `status` and `duration_ms`.")
    messages: list[dict[str, Any]]
    bookings: list[dict[str, Any]]
    summary: str | None
    extracted: dict[str, Any]
    recording: str | None = Field(description="The URL of a WAV file.")


class PagedFilters(Filters, api.Paged):
    pass


class Order(api.Given):
    number: str = Field(max_length=200)
    agent: str | None = None
    trunk: str | None = None
    variables: dict[str, str] = Field({}, description="Values for the agent's `variables`.")
    menu: list[str] = Field([], description="What to ask a phone menu for, such as `billing`.")


class Placed(BaseModel):
    id: str
    to: str


class Caller(api.Given):
    caller: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=500)] = Field(
        description="A whole phone number in any spelling, or a record's `from`."
    )


class Erased(BaseModel):
    calls: int
    messages: int
    bookings: int
    wiped: bool = Field(description="If false, the file is wiped between calls: see `wiping` in /api/status.")


@api.operation("GET", "/calls")
def list_calls(query: PagedFilters) -> api.Page[Call]:
    """Calls, newest first."""
    rows = search.found(box.db, query.as_search(), query.before, query.limit + 1)
    shown = rows[: query.limit]
    calls = [Call.model_validate(_with_a_url(reader.record_from(box.db, row))) for row in shown]
    return api.Page[Call](items=calls, next=shown[-1]["place"] if len(rows) > query.limit else None)


@api.operation("POST", "/calls")
def place_call(body: Order) -> Placed:
    """Dials a number, within the office's `dial` limits. Returns as soon as it is dialled."""
    return Placed(**box.ask("call", **body.model_dump()))


@api.operation("GET", "/calls.csv", "text/csv")
def export_calls_as_csv(query: Filters) -> Response:
    """Every call that matches, for a spreadsheet."""
    return _download(query, lambda records: export.as_csv(records, box.zone), "csv", "text/csv")


@api.operation("GET", "/calls.jsonl", "application/jsonl")
def export_calls_as_json_lines(query: Filters) -> Response:
    """Every call that matches, one to a line."""
    return _download(query, export.as_json_lines, "jsonl", "application/jsonl")


@api.operation("GET", "/calls/<id>")
def get_call(id: str) -> Call:
    """A call, as far as it has got."""
    return Call.model_validate(_with_a_url(reader.record_from(box.db, row_of(id))))


@api.operation("DELETE", "/calls/<id>")
def delete_call(id: str) -> None:
    """Deletes a call that has ended, with its recording, its messages and what is still to be sent for it."""
    erasure.delete(box.db, [row_of(id)])


@api.operation("GET", "/calls/<id>/recording", "audio/wav")
def get_recording(id: str) -> Response:
    """The caller is on the left and the agent on the right. It takes `Range`."""
    name = row_of(id)["recording"]
    if not (name and (box.data / name).is_file()):
        abort(404, "This call has no recording.")
    return send_file((box.data / name).absolute(), "audio/wav")


@api.operation("POST", "/calls/<id>/hang-up")
def hang_up_call(id: str) -> None:
    """The agent says goodbye and hangs up. Returns at once. A call that is over already is no fault."""
    if not box.ask("say_goodbye", id=id):
        row_of(id)


@api.operation("POST", "/erasures")
def erase_caller(body: Caller) -> Erased:
    """Erases a caller's calls, recordings and messages, and the personal details of their bookings."""
    traces = erasure.traces_of(box.db, body.caller, country())
    erasure.erase_and_wipe(box.db, traces)
    return Erased(
        calls=len(traces.calls),
        messages=traces.messages,
        bookings=len(traces.bookings),
        wiped=not erasure.is_wipe_due(box.db),
    )


def row_of(id: str) -> sqlite3.Row:
    return search.by_id(box.db, id) or abort(404, "There is no such call. It may have been deleted.")


def _with_a_url(record: Record) -> Record:
    url = record["recording"] and url_for("api.get_recording", id=record["id"], _external=True)
    return record | {"recording": url}


def _download(
    filters: Filters, write: Callable[[Iterable[Record]], Iterator[str]], ending: str, media_type: str
) -> Response:
    wanted = filters.as_search()

    def pieces() -> Iterator[str]:
        with contextlib.closing(database.connect(box.data)) as db:  # The request's own is closed by now.
            yield from write(map(_with_a_url, search.every_record(db, wanted)))

    response = Response(stream_with_context(pieces()), mimetype=media_type)
    name = f"calls-{datetime.now(box.zone):%Y-%m-%d}.{ending}"
    response.headers.set("Content-Disposition", "attachment", filename=name)
    return response
