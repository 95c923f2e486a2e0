"""The real language model is missing, hangs or crashes, under grounded and generated replies alike."""

import asyncio
import os
import shutil
import signal

import pytest

from appliance.engines import local, receipt
from appliance.engines.catalog import default_for, installed_path
from appliance.engines.llm import client
from appliance.paths import models_dir
from appliance.setup import native
from tests.faults.in_text import in_loop, opened, ring
from tests.soak.victim import child_running, until
from tests.support import GARAGE

AGENTS = ("desk", "writer")
VAGUE = "My car makes a funny noise when it rolls."  # so that the router asks the model


@pytest.fixture
def office(office):
    desk = (GARAGE / "agents/desk.yaml").read_text()
    (office / "agents/writer.yaml").write_text(f"replies: generated\n{desk}")
    return office


@pytest.fixture
def model_file(tmp_path, monkeypatch):
    """In a folder of the test's own, since a failed load marks the folder as suspect."""
    real, models = installed_path(default_for("llm")), tmp_path / "models"
    (folder := models / real.parent.name).mkdir(parents=True)
    for other in set(models_dir().iterdir()) - {real.parent}:
        (models / other.name).symlink_to(other)
    shutil.copy(real.with_name(receipt.NAME), folder)
    (folder / real.name).symlink_to(real)
    monkeypatch.setenv("DESKBELL_MODELS", str(models))
    monkeypatch.setattr(receipt, "distrust", lambda folder: None)  # Hashing it again takes seconds.
    monkeypatch.setattr(local, "FIRST_RELOAD_S", 0.1)
    return folder / real.name


def models_of(reception):
    return reception.models.language_models(reception.office.agents["desk"])


async def ring_both(reception):
    return [await ring(reception, agent) for agent in AGENTS]


async def are_served_without_it(calls):
    for reply in await asyncio.gather(*(call.reply_to(VAGUE) for call in calls)):
        assert (reply.by, bool(reply.say), reply.ended) == ("unsure", True, False)
    for call in calls:
        assert "$45" in (await call.reply_to("How much is an oil change?")).say


def model_process():
    return child_running("appliance.engines.llm", os.getpid())


@pytest.mark.parametrize("missing", ["file", "build"])
@in_loop
async def test_callers_are_served_without_a_model_that_is_missing(
    office, data, model_file, monkeypatch, missing
):
    if missing == "file":
        model_file.unlink()
    else:
        monkeypatch.setitem(native.RELEASES, "llama_cpp", ("never-built", 0))
    async with opened(office, data) as reception:
        await models_of(reception).warm_up()
        assert "deskbell setup" in models_of(reception).engines[0].fault
        await are_served_without_it(await ring_both(reception))


@in_loop
async def test_a_model_that_hangs_at_the_start_or_fails_in_mid_call_comes_back(office, data, model_file):
    async with opened(office, data) as reception:
        [model] = models_of(reception).engines
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(client, "STILL_S", 0.5)
            starting = asyncio.create_task(models_of(reception).warm_up())
            os.kill(await until(model_process, "the model's process"), signal.SIGSTOP)
            await starting
        assert "hung" in model.fault
        for fault in (signal.SIGKILL, signal.SIGSTOP):
            calls = await ring_both(reception)
            await until(lambda: not model.fault, "the model to come back")
            os.kill(model_process(), fault)
            await are_served_without_it(calls)
            assert model.fault
