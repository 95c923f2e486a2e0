"""Which engines an agent uses, in the order in which they are tried. Quick to import."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from appliance.config.agent import Agent
from appliance.config.engines import NO_MODEL, Engine, Server
from appliance.config.office import Office
from appliance.config.settings import Settings
from appliance.config.tool import Tool
from appliance.daemon.meaning_models import models_for
from appliance.engines.catalog import Model, catalog, default_for
from appliance.setup import nvidia
from appliance.setup.hardware import Profile

Source = Model | Path | Server

# In GiB, and unmeasured: what a GPU holds besides a language model's weights, which is that model's cache
# and the speech models. A Jetson's memory also has to hold the system and the rest of deskbell.
BESIDES_WEIGHTS = 5
SHARED_WITH_THE_BOX = 3


@dataclass(frozen=True)
class Lineup:
    stt: list[Source]
    tts: list[Source]  # Empty where the catalog has no voice for the agent's language.
    llm: list[Source]
    device: str
    others: list[Source]  # The language models that guardrails and waiting phrases name for themselves.

    @property
    def models(self) -> list[Model]:
        sources = (*self.stt, *self.tts, *self.llm, *self.others)
        return [source for source in sources if isinstance(source, Model)]


def lineup(agent: Agent, settings: Settings) -> Lineup:
    engines = agent.engines.over(settings.engines)
    voices = [m for m in catalog().values() if m.role == "tts" and agent.language in m.languages]
    own_voice = [catalog()[agent.voice]] if agent.voice else []
    tts = list(engines.tts)
    if not agent.engines.tts:
        # The office's voices are for agents that have none of their own, and speak their language.
        suitable = [NO_MODEL, *([] if agent.voice else (voice.id for voice in voices))]
        tts = [
            engine
            for engine in tts
            if isinstance(engine, Server)
            or engine in suitable
            or (isinstance(engine, Path) and not agent.voice)
        ]
    return Lineup(
        _sources(engines.stt, [default_for("stt")]),
        _sources([] if tts == [NO_MODEL] else tts, own_voice or voices[:1]),
        _sources(engines.llm, _language_model(settings.hardware_profile, engines.device)),
        engines.device,
        [source for chain in _own_models(agent) for source in named(chain)],
    )


def models_named(office: Office) -> list[Model]:
    wanted: list[Model] = []
    for agent in office.agents.values():
        wanted += [*models_for(agent), *lineup(agent, office.settings).models]
    return list(dict.fromkeys(wanted))


def named(chain: Sequence[Engine]) -> list[Source]:
    """Just these, with no default model to fall back on."""
    return [catalog()[each] if isinstance(each, str) else each for each in chain if each != NO_MODEL]


def _language_model(profile: Profile, device: str) -> list[Model]:
    """For an agent that names none."""
    if not profile.has_language_model:
        return []
    if profile.name == "gpu" and device != "cpu":
        for model in catalog().values():
            if model.role == "llm" and not model.default and model.is_installed() and _fits_the_gpu(model):
                return [model]
    return [default_for("llm")]


def _fits_the_gpu(model: Model) -> bool:
    weights = (model.folder / model.entry).stat().st_size / 2**30
    return weights + BESIDES_WEIGHTS + SHARED_WITH_THE_BOX * nvidia.is_jetson() <= (nvidia.memory_gb() or 0)


def _own_models(agent: Agent) -> Iterator[Sequence[Engine]]:
    owners: list[Agent | Tool] = [agent, *agent.tools.values()]
    for owner in owners:
        yield from (setting.model for setting in (owner.guardrails, owner.waiting) if setting)


def _sources(chain: Sequence[Engine], fallback: list[Model]) -> list[Source]:
    is_complete = any(not isinstance(engine, Server) for engine in chain)
    return named(chain) if is_complete else [*named(chain), *fallback]
