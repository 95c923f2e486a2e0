"""Builds an agent's router from the models that it needs."""

import asyncio
import json
import operator
import threading
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextvars import ContextVar
from functools import partial

import numpy as np
from numpy.typing import NDArray

from appliance.config.agent import Agent
from appliance.config.library import Library
from appliance.conversation.routing.encoder import Encoder
from appliance.conversation.routing.judge import Judge
from appliance.conversation.routing.router import Router
from appliance.daemon.meaning_models import embedders_for, reader_for
from appliance.engines.catalog import Model, installed_path
from appliance.engines.embedding import Embedder
from appliance.engines.reader import Reader
from appliance.engines.runtime import cores
from appliance.engines.scheduler import Priority, Scheduler
from appliance.store.cache import Cache

Embed = Callable[[str], bytes]

# How the router that this thread is building has its texts embedded.
_pace: ContextVar[Callable[[Embed, str], bytes]] = ContextVar("pace", default=operator.call)


class Meaning:
    def __init__(self, cache: Cache | None) -> None:
        self._cache = cache
        self._encoders: dict[str, Encoder] = {}
        self._judges: dict[str, Judge] = {}
        self._loading = threading.Lock()  # or two routers that are built at once would each load the models

    def router(self, agent: Agent, library: Library) -> Router:
        reader = reader_for(agent) if library.passages else None
        with self._loading:
            encoders = [self.encoder(model) for model in embedders_for(agent)]
            judge = self._judge(reader) if reader else None
        return Router(agent, library, encoders, judge)

    async def router_in_the_background(
        self, agent: Agent, library: Library, scheduler: Scheduler | None
    ) -> Router:
        """With a scheduler, each text gives way to whatever a caller is waiting for."""
        loop, is_abandoned = asyncio.get_running_loop(), threading.Event()

        def paced(embed: Embed, text: str) -> bytes:
            if is_abandoned.is_set():
                raise CancelledError
            if not scheduler:
                return embed(text)
            job = scheduler.run(Priority.BACKGROUND, partial(embed, text))
            return asyncio.run_coroutine_threadsafe(job, loop).result()

        def build() -> Router:
            _pace.set(paced)
            return self.router(agent, library)

        building = asyncio.create_task(asyncio.to_thread(build))
        try:
            return await asyncio.shield(building)
        finally:
            is_abandoned.set()  # The thread would wait for ever on a scheduler that has closed.
            await asyncio.gather(building, return_exceptions=True)

    def keep_only(self, model_ids: Collection[str]) -> None:
        for loaded in (self._encoders, self._judges):
            for unused in loaded.keys() - model_ids:
                del loaded[unused]

    def encoder(self, model: Model) -> Encoder:
        if model.id not in self._encoders:
            embedder = Embedder(installed_path(model))
            embed_fixed = partial(self._embed_fixed, embedder, f"{model.fingerprint} float16")
            self._encoders[model.id] = Encoder(embedder.embed, embed_fixed, model.thresholds)
        return self._encoders[model.id]

    def _judge(self, model: Model) -> Judge:
        if model.id not in self._judges:
            fitted = json.loads(model.weights_file.read_bytes())
            weights = np.array(fitted["weights"], np.float32)
            self._judges[model.id] = Judge(Reader(installed_path(model)).read, weights, fitted["bar"])
        return self._judges[model.id]

    def _embed_fixed(self, embedder: Embedder, maker: str, texts: Sequence[str]) -> NDArray[np.float16]:
        def embed(text: str) -> bytes:
            return embedder.embed([text]).astype(np.float16).tobytes()

        paced = partial(_pace.get(), embed)
        with ThreadPoolExecutor(cores()) as pool:
            rows = self._cache.fill(maker, texts, paced, pool.map) if self._cache else pool.map(paced, texts)
            return np.frombuffer(b"".join(rows), np.float16).reshape(-1, embedder.dimensions)
