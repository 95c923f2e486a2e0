"""The models on the disk, the native builds, and the engines that the agents use."""

import asyncio
import os
import sys

from appliance import paths
from appliance.cli.checkup.findings import PATIENCE_S, Finding, Findings, Topic
from appliance.cli.checkup.patient import Patient
from appliance.config.engines import Server
from appliance.daemon.lineup import Lineup, lineup, models_named
from appliance.engines.catalog import catalog, default_for
from appliance.engines.chat import EngineDownError, RefusedError
from appliance.setup import builds as recipes
from appliance.setup import hardware

SET_UP = "Run `deskbell setup`."


def lineups(patient: Patient) -> list[Lineup]:
    office = patient.office
    return [lineup(agent, office.settings) for agent in office.agents.values()] if office else []


def has_local_language_model(patient: Patient) -> bool:
    if not patient.office:
        return hardware.detect().profile().has_language_model
    sources = (source for each in lineups(patient) for source in (*each.llm, *each.others))
    return any(not isinstance(source, Server) for source in sources)


async def models(patient: Patient) -> Findings:
    if patient.office:
        wanted = [
            *models_named(patient.office),
            default_for("vad"),
            default_for("speaker"),
            default_for("turn"),
        ]
    else:
        wanted = [model for model in catalog().values() if model.default and model.role != "llm"]
    faulty = [model for model in wanted if not model.is_installed()]
    for model in faulty:
        fault = "damaged or out of date" if model.folder.exists() else "not installed"
        remedy = SET_UP if model.default else "Run `deskbell setup --config DIR`, with the office's folder."
        yield Topic("models", model.id).failure(f"{fault} in {paths.models_dir()}", remedy)
    if not faulty:
        yield Topic("models").ok(f"all {len(wanted)} are whole in {paths.models_dir()}")


async def builds(patient: Patient) -> Findings:
    """Each is imported, since a system upgrade can take away a library that it was linked to."""
    needed = ["pjsua2", "systemd", *(["llama_cpp"] if has_local_language_model(patient) else [])]
    proofs = [_proof(recipe) for recipe in recipes.RECIPES if recipe.name in needed]
    failures = [each for each in await asyncio.gather(*proofs) if each]
    for finding in failures or [Topic("engine", "builds").ok(f"{', '.join(needed)} load")]:
        yield finding


async def _proof(recipe: recipes.Recipe) -> Finding | None:
    topic = Topic("engine", recipe.name)
    if not recipe.folder.is_dir():
        return topic.failure("not built for this machine and this Python", SET_UP)
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-BP", "-c", recipe.proof),
        env=os.environ | {"PYTHONPATH": str(recipe.folder)},
        stdout=asyncio.subprocess.DEVNULL,
        stderr=asyncio.subprocess.PIPE,
    )
    *_, cause = ["it crashed", *(await process.communicate())[1].decode(errors="replace").splitlines()]
    remedy = f"Delete {recipe.folder}, and run `deskbell setup`."
    return topic.failure(f"does not load: {cause}", remedy) if process.returncode else None


async def answering(patient: Patient) -> Findings:
    """The daemon speaks for the models that it has loaded. A server is asked, since it may have just gone."""
    servers = dict.fromkeys(
        (role, source)
        for each in lineups(patient)
        for role, sources in {"stt": each.stt, "tts": each.tts, "llm": [*each.llm, *each.others]}.items()
        for source in sources
        if isinstance(source, Server)
    )
    asked = await asyncio.gather(*(_ask(role, server) for role, server in servers))
    for finding in asked:
        yield finding
    for engine in patient.ready["engines"] if patient.ready else ():
        topic = Topic("engine", f"{engine['name']} ({engine['role']})")
        if not engine["ok"] and all(each.subject != topic.subject for each in asked):
            yield topic.failure(engine["detail"], "Run `deskbell setup`, and restart the daemon.")


async def _ask(role: str, server: Server) -> Finding:
    # Slow to import, and most offices name no server.
    from appliance.engines.remote.llm import RemoteLlm
    from appliance.engines.remote.server import Remote
    from appliance.engines.remote.speech import RemoteStt, RemoteTts

    kinds: dict[str, type[Remote]] = {"stt": RemoteStt, "tts": RemoteTts, "llm": RemoteLlm}
    engine = kinds[role](server.model_copy(update={"timeout": min(server.timeout, 2 * PATIENCE_S)}))
    topic = Topic("engine", f"{engine.name} ({role})")
    try:
        await engine.check()
    except (EngineDownError, RefusedError) as error:
        return topic.failure(str(error), "Check that the server runs, and its url, model and api_key.")
    finally:
        await engine.close()
    return topic.ok("answers")
