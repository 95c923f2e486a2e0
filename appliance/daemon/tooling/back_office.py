"""The work that outlives a call: the outbox's jobs, and a person's decisions on those that are held."""

import logging
import time
from functools import partial
from typing import Any

from appliance.config.office import Office
from appliance.daemon.posts import Posts
from appliance.daemon.tooling import wrap_up
from appliance.daemon.tooling.call_tools import CallTools
from appliance.daemon.tooling.offstage import Offstage
from appliance.errors import BadInputError
from appliance.outcomes import ToolStatus
from appliance.store import outbox, reader, writer
from appliance.store.outbox import Job
from appliance.store.writer import Store
from appliance.tools.calendars import Calendars
from appliance.tools.courier import Courier, Handler
from appliance.tools.errors import StepError
from appliance.tools.kit import Kit
from appliance.tools.messages import Messages
from appliance.tools.outside import Outside
from appliance.tools.rehearsed import RehearsedOutside
from appliance.tools.runner import Runner
from appliance.tools.work import JOB_KIND, Work

log = logging.getLogger(__name__)

CALLS_OWN_JOBS = (JOB_KIND, wrap_up.JOB_KIND)
JOB_KINDS = ("mail", "webhook", *CALLS_OWN_JOBS)

OnTheLine = dict[tuple[str, str], CallTools]  # by the call's id and the agent that has it


class _Unsent(Messages):
    async def leave(self, *_: Any, **__: Any) -> None:
        """The tool's run is in the call's record, and that is all that a trial leaves."""


class _Rehearsed(Messages):
    async def _send_on(self, *_: Any) -> list[Any]:
        """A rehearsal reaches nobody, even when its disk is full."""
        return []


def kit_for(office: Office, store: Store, courier: Courier, *, is_rehearsal: bool) -> Kit:
    directories = {name: library.directory for name, library in office.libraries.items()}
    messages = (_Rehearsed if is_rehearsal else Messages)(store, office.settings, directories)
    calendars = Calendars(store, office.settings, scratch=is_rehearsal)
    outside = (RehearsedOutside if is_rehearsal else Outside)(office.settings, office.folder, office.secrets)
    return Kit(store, messages, calendars, outside, courier.wake)


def trial_kit_for(office: Office, store: Store, courier: Courier, scratch: Store) -> Kit:
    """Servers and programs are really called. No message or booking reaches the office."""
    calendars = Calendars(scratch, office.settings, scratch=True)
    outside = Outside(office.settings, office.folder, office.secrets)
    return Kit(store, _Unsent(store, office.settings, {}), calendars, outside, courier.wake)


class BackOffice:
    """One for each version of the office. They share the courier, and know of each other's calls."""

    def __init__(self, posts: Posts, kit: Kit, courier: Courier, on_the_line: OnTheLine) -> None:
        self._posts, self._store = posts, kit.store
        self.kit, self.courier, self.on_the_line = kit, courier, on_the_line
        self.handlers: dict[str, Handler] = {
            **kit.messages.handlers,
            JOB_KIND: self._run_tool,
            wrap_up.JOB_KIND: partial(wrap_up.wrap_up, posts=posts, store=kit.store),
        }

    async def decide(self, id: int, allow: bool) -> None:
        job = await self._store.transact(lambda db: outbox.decide(db, id, allow))
        if not job:
            raise BadInputError(
                f"Nothing with the id {id} is waiting for approval. `deskbell inbox` lists what is."
            )
        work = Work.from_payload(job.payload)
        log.info(
            "The tool %s was %s", work.tool, "approved" if allow else "denied", extra={"CALL_ID": job.call_id}
        )
        if allow:
            self.courier.wake()
            return
        self._record(work, "refused", None)
        if tools := self.on_the_line.get((work.call_id, work.agent)):
            await tools.go_on_with(work, is_allowed=False)

    async def retry(self, id: int) -> None:
        if not await self._store.transact(lambda db: outbox.retry(db, id)):
            raise BadInputError(
                f"No job with the id {id} has failed. `deskbell inbox` lists those that have."
            )
        self.courier.wake()

    async def _run_tool(self, job: Job) -> None:
        work = Work.from_payload(job.payload)
        if tools := self.on_the_line.get((work.call_id, work.agent)):
            if error := (await tools.go_on_with(work, is_allowed=True)).error:
                raise StepError(str(error))  # The caller has been told that it failed, so it is not retried.
            return
        record = await self._store.transact(lambda db: reader.record_of(db, job.call_id))
        seat, began = self._posts.seat_afterwards(work.agent, record, job.payload), time.perf_counter()
        if not (tool := seat.desk.agent.all_tools.get(work.tool)):
            raise StepError(f"the agent {work.agent} no longer has the tool {work.tool}")
        scene = Offstage(work, tool, seat, self._posts, self._store)
        ending = await Runner(work, tool, scene, self.kit, job.id).run()
        self._record(work, ending.status, round((time.perf_counter() - began) * 1000))
        if ending.error:
            raise ending.error

    def _record(self, work: Work, status: ToolStatus, duration_ms: int | None) -> None:
        self._store.write(
            writer.tool_run(work.call_id, work.position, work.tool, work.args, status, duration_ms)
        )
