"""Loads an office's folder, and reports everything that is wrong with it at once."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import RootModel

from appliance.config import doubts, message_checks, references
from appliance.config.agent import Agent
from appliance.config.document import Document, Location
from appliance.config.files import SETTINGS_FILE as SETTINGS_FILE
from appliance.config.library import Librarian, Library
from appliance.config.problems import Findings, OfficeError, Problem, unknown
from appliance.config.settings import Settings
from appliance.config.staff import read_directory
from appliance.config.steps import Step
from appliance.config.templates import ANY
from appliance.errors import BadInputError

ModelIds = Mapping[str, list[str]]  # the catalog's ids, by role


@dataclass(frozen=True)
class Office:
    folder: Path
    settings: Settings
    agents: dict[str, Agent]
    libraries: dict[str, Library]  # by agent
    sources: dict[str, Document] = field(default_factory=dict)  # each agent's file, which knows its lines
    warnings: list[Problem] = field(default_factory=list)
    secrets: Mapping[str, str] = field(default_factory=dict, repr=False)

    def agent_for(self, trunk_id: str, dialled: str = "") -> str:
        trunk = self.settings.sip.trunks[trunk_id]
        return trunk.agent_at(dialled, self.settings.country) or trunk.agent or next(iter(self.agents))

    def choose_agent(self, wanted: str | None) -> str:
        """The agent named on a command line, or else the one that answers the first trunk."""
        if wanted is None:
            return next(map(self.agent_for, self.settings.sip.trunks), next(iter(self.agents)))
        if wanted not in self.agents:
            raise BadInputError(unknown("agent", wanted, self.agents))
        return wanted


def load_office(folder: Path, models: ModelIds) -> Office:
    return _Loader(folder, models).load()


class _Loader:
    def __init__(self, folder: Path, models: ModelIds) -> None:
        self._folder = folder
        self._models = models
        self._findings = Findings()
        self._problems = self._findings.problems
        self._librarian = Librarian(folder, self._findings)
        # What validators may consult. Until deskbell.yaml gives a country, any will do to find other faults.
        self._context: dict[str, Any] = {"models": models, "secrets": {}, "folder": folder, "country": "US"}

    def load(self) -> Office:
        if self._folder.is_file():
            raise OfficeError(Problem(self._folder, 1, "is a file; --config takes the office's folder"))
        if not (self._folder / SETTINGS_FILE).is_file():
            cause = f"no such file; `deskbell init {self._folder}` writes a starter office"
            raise OfficeError(Problem(self._folder / SETTINGS_FILE, 1, cause))
        files = self._agent_files()
        settings = None
        with self._findings.collecting():
            settings = self._settings(list(files))
        agents, libraries, sources = {}, {}, {}
        for name, path in files.items():
            with self._findings.collecting():
                sources[name] = Document(path)
                agents[name], libraries[name] = self._agent(sources[name], settings)
        self._check_across(agents, sources)
        if self._problems or not settings:
            raise OfficeError(*self._problems)
        self._findings.warnings.extend(self._librarian.unread())
        return Office(
            self._folder,
            settings,
            agents,
            libraries,
            sources,
            self._findings.warnings,
            self._context["secrets"],
        )

    def _agent_files(self) -> dict[str, Path]:
        files: dict[str, Path] = {}
        for path in sorted(self._folder.glob("agents/[!.]*")):
            if path.suffix.lower() in (".yaml", ".yml") and files.setdefault(path.stem, path) != path:
                self._problems.append(
                    Problem(path, 1, f"{files[path.stem].name} is the same agent; keep one")
                )
        if not files:
            self._problems.append(Problem(self._folder / "agents", 1, "no agents; add agents/reception.yaml"))
        return files

    def _settings(self, agents: list[str]) -> Settings:
        secrets_file = self._folder / "secrets.yaml"
        if secrets_file.exists():
            self._context["secrets"] = Document(secrets_file).validate(RootModel[dict[str, str]]).root
        document = Document(self._folder / SETTINGS_FILE)
        settings = document.validate(Settings, self._context)
        self._context |= {"settings": settings, "country": settings.country, "zone": settings.zone}
        self._problems.extend(document.problem(*fault) for fault in message_checks.settings_faults(settings))
        self._findings.warnings.extend(document.problem(*doubt) for doubt in doubts.about_settings(settings))
        self._expect(document, ("widget", "agent"), "agent", settings.widget.agent, agents)
        for name, trunk in settings.sip.trunks.items():
            where = ("sip", "trunks", name, "agent")
            self._expect(document, where, "agent", trunk.agent, agents)
            for number, agent in trunk.numbers.items():
                self._expect(document, (*where[:-1], "numbers", number), "agent", agent, agents)
            for at, cause in trunk.number_faults(settings.country):
                self._problems.append(document.problem((*where[:-1], *at), cause))
            if not trunk.agent and len(agents) > 1:
                self._problems.append(document.problem(where, "'agent' is missing; say which one answers"))
        return settings

    def _agent(self, document: Document, settings: Settings | None) -> tuple[Agent, Library]:
        if not document.data:
            self._findings.warnings.append(
                document.problem((), "is empty, so this agent can only take messages")
            )
        directory = read_directory(document, self._folder, self._context["country"], self._findings)
        agent = document.validate(Agent, self._context | {"directory": directory})
        self._expect(document, ("voice",), "voice", agent.voice, self._models["tts"])
        if settings and (lack := agent.engines.over(settings.engines).why_no_llm(settings.hardware_profile)):
            self._problems.extend(
                document.problem(at, f"'{setting}' needs a language model, but {lack}")
                for at, setting in agent.needs_of_a_language_model()
            )
        elif settings and agent.replies == "generated" and not agent.engines.over(settings.engines).llm:
            cause = "the default language model is small and makes up facts; name a larger one in engines.llm"
            self._findings.warnings.append(document.problem(("replies",), cause))
        unreached = message_checks.agent_warnings(agent, directory, settings) if settings else ()
        self._findings.warnings.extend(
            document.problem(*fault) for fault in (*unreached, *doubts.about_secrets(agent))
        )
        librarian = self._librarian
        return agent, Library(
            librarian.passages(agent, document), librarian.skills(agent, document), directory
        )

    def _check_across(self, agents: dict[str, Agent], sources: dict[str, Document]) -> None:
        tools = [tool for agent in agents.values() for tool in agent.tools.values()]
        # An agent that did not load may be the one that stores a name.
        userdata = references.stored_in("userdata", tools) if agents.keys() == sources.keys() else ANY
        for name, agent in agents.items():
            faults = [
                *references.office_faults(agent, sources),
                *references.template_faults(agent, userdata, self._context["secrets"]),
            ]
            self._problems.extend(sources[name].problem(at, cause) for at, cause in faults)
            for index, hook in enumerate(agent.hooks.on_call_start):
                if any(step.acts or step.needs_a_model for step in agent.tools[hook].steps_of(Step)):
                    cause = f"'{hook}' takes time, and the greeting does not wait for what it stores or says"
                    self._findings.warnings.append(
                        sources[name].problem(("hooks", "on_call_start", index), cause)
                    )

    def _expect(
        self, document: Document, at: Location, what: str, given: str | None, known: list[str]
    ) -> None:
        if given is not None and given not in known:
            self._problems.append(document.problem(at, unknown(what, given, known)))
