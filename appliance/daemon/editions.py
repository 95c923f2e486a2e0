"""The versions of an office that are in use, and what they share. Each is closed once nothing needs it."""

import asyncio
import contextlib
import json
import shutil
import sqlite3
from collections.abc import Callable, Collection
from functools import partial
from pathlib import Path
from weakref import WeakValueDictionary

from appliance.config.office import Office
from appliance.daemon.call import Call
from appliance.daemon.edition import Edition
from appliance.daemon.lineup import models_named
from appliance.daemon.meaning import Meaning
from appliance.daemon.models import Models
from appliance.daemon.posts import Posts
from appliance.daemon.soundtrack import make_sounds
from appliance.daemon.tooling.back_office import (
    CALLS_OWN_JOBS,
    JOB_KINDS,
    BackOffice,
    OnTheLine,
    kit_for,
    trial_kit_for,
)
from appliance.engines.catalog import installed_path
from appliance.store.cache import Cache
from appliance.store.outbox import Job
from appliance.store.writer import Store
from appliance.tools.courier import Courier
from appliance.tools.kit import Kit

TRIAL_CHANNEL = "playground"
SCRATCH_FOLDER = "scratch-calendar"
TIDY_EVERY_S = 2.0


class Editions:
    def __init__(self, office: Office, data: Path, store: Store, cache: Cache, is_rehearsal: bool) -> None:
        self.store, self._cache, self._data = store, cache, data
        self.calls: WeakValueDictionary[str, Call] = WeakValueDictionary()
        self._models, self._meaning = Models(office.settings), Meaning(cache)
        self._courier = Courier(store, dict.fromkeys(JOB_KINDS, self._carry_out))
        self._on_the_line: OnTheLine = {}
        self._real_kit = partial(kit_for, store=store, courier=self._courier, is_rehearsal=is_rehearsal)
        self.is_draining = False
        self._open: list[Edition] = []
        self._last_trial: Edition | None = None  # kept so that the next one finds its engines loaded
        self._scratch: Store | None = None
        self._tidying: asyncio.Task[None] | None = None
        self.current = self._edition(office, self._real_kit(office))

    async def change_to(self, office: Office) -> None:
        edition = await self._prepare(office, self._real_kit)
        with edition.held():
            await edition.warm_up()
        self.current, self._last_trial = edition, None
        self._tidy_soon()

    async def trial_of(self, office: Office) -> Edition:
        kit = partial(trial_kit_for, store=self.store, courier=self._courier, scratch=self._scratch_store())
        edition = await self._prepare(office, kit)
        edition.give_voices()
        self._last_trial = edition
        return edition

    def assign(self, call_id: str, edition: Edition) -> None:
        """The call's wrap-up, end hooks and late tools are to be that edition's too."""
        edition.call_ids.add(call_id)
        self._tidy_soon()

    async def close(self) -> None:
        if self._tidying:
            self._tidying.cancel()
            await asyncio.wait([self._tidying])
        for edition in self._open:
            await edition.back_office.kit.close()
        await self._models.close()
        if self._scratch:
            self._scratch.close()

    def _edition(self, office: Office, kit: Kit) -> Edition:
        models = self._models.under(office.settings)
        posts = Posts(office, models, self._meaning)
        back_office = BackOffice(posts, kit, self._courier, self._on_the_line)
        self._open.append(Edition(models, posts, back_office, self._cache, self._data))
        return self._open[-1]

    async def _prepare(self, office: Office, make_kit: Callable[[Office], Kit]) -> Edition:
        # One that the box has been doing without is no reason to refuse every edit.
        known = models_named(self.current.posts.office)

        def check_and_equip() -> Kit:
            for model in models_named(office):
                if model not in known:
                    installed_path(model)
            make_sounds(office.agents.values())
            return make_kit(office)

        edition = self._edition(office, await asyncio.to_thread(check_and_equip))
        with edition.held():
            self._tidy_soon()
            await edition.posts.fill(gives_way=True)
        return edition

    def _scratch_store(self) -> Store:
        """It lasts as long as the daemon, so that one trial can cancel what another has booked."""
        if not self._scratch:
            shutil.rmtree(self._data / SCRATCH_FOLDER, ignore_errors=True)
            self._scratch = Store(self._data / SCRATCH_FOLDER)
        return self._scratch

    async def _carry_out(self, job: Job) -> None:
        edition = await self._edition_for(job) if job.kind in CALLS_OWN_JOBS else self.current
        with edition.held():
            await edition.back_office.handlers[job.kind](job)

    async def _edition_for(self, job: Job) -> Edition:
        """What has failed is tried again with the newest, so that mending the files mends it."""
        own = next((edition for edition in self._open if job.call_id in edition.call_ids), None)
        if own and not job.error:
            return own
        if await self.store.transact(partial(_channel_of, call_id=job.call_id)) == TRIAL_CHANNEL:
            return self._last_trial or await self.trial_of(self.current.posts.office)
        return self.current

    def _tidy_soon(self) -> None:
        if not self._tidying or self._tidying.done():
            self._tidying = asyncio.create_task(self._tidy())

    async def _tidy(self) -> None:
        while any(edition.call_ids or not self._is_kept(edition) for edition in self._open):
            await asyncio.sleep(TIDY_EVERY_S)
            if call_ids := {call_id for edition in self._open for call_id in edition.call_ids}:
                with contextlib.suppress(sqlite3.Error):  # The store has logged it.
                    done = call_ids - await self.store.transact(partial(_unfinished, call_ids=call_ids))
                    for edition in self._open:
                        edition.call_ids -= done
            await self._close_the_unused()

    def _is_kept(self, edition: Edition) -> bool:
        return edition in (self.current, self._last_trial)

    async def _close_the_unused(self) -> None:
        unused = [each for each in self._open if not (self._is_kept(each) or each.holders or each.call_ids)]
        if not unused:
            return
        self._open = [edition for edition in self._open if edition not in unused]
        self._meaning.keep_only(
            {model.id for each in self._open for model in models_named(each.posts.office)}
        )
        await self._models.keep_only(edition.models for edition in self._open)
        for edition in unused:
            edition.posts.vacate()
            await edition.back_office.kit.close()


def _channel_of(db: sqlite3.Connection, call_id: str) -> str:
    return str(db.execute("SELECT channel FROM calls WHERE id = ?", (call_id,)).fetchone()[0])


def _unfinished(db: sqlite3.Connection, call_ids: Collection[str]) -> set[str]:
    """The calls that go on, or have a job that is still to have its first try."""
    rows = db.execute(
        "SELECT id FROM calls WHERE id IN (SELECT value FROM json_each(?)) AND (outcome IS NULL OR EXISTS ("
        " SELECT 1 FROM outbox WHERE call_id = calls.id AND +state IN ('queued', 'running') AND error IS NULL"
        "))",
        (json.dumps(list(call_ids)),),
    )
    return {call_id for (call_id,) in rows}
