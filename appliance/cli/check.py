"""`deskbell check`"""

import argparse
import json
import sys
from collections.abc import Iterator, Sized
from dataclasses import asdict
from typing import Any

from appliance.cli.office import office_at
from appliance.config.agent import Agent
from appliance.config.document import Location
from appliance.config.library import Library
from appliance.config.office import Office
from appliance.config.problems import Problem
from appliance.config.scenarios import load_scenarios
from appliance.daemon.meaning_models import models_for
from appliance.language.text import plain

Collision = tuple[Location, str | int, str]  # where an example is, the id that it collides with, and its text


def run(args: argparse.Namespace) -> None:
    office = office_at(args.config)
    scenarios = load_scenarios(office)
    for warning in sorted({*office.warnings, *_collisions(office)}):
        print(f"{warning.file}:{warning.line}: warning: {warning.cause}", file=sys.stderr)
    if args.json:
        print(json.dumps(_resolved(office)))
        return
    trunks = _count(office.settings.sip.trunks, "trunk")
    print(f"{office.folder} is valid, with {trunks} and {_count(scenarios, 'scenario')}.")
    for name, agent in office.agents.items():
        library = office.libraries[name]
        parts = [
            _count(agent.answers, "answer"),
            _count(agent.tools, "tool"),
            _count(library.passages, "knowledge passage"),
        ]
        parts += [_count(library.directory, "directory name")] if library.directory else []
        parts += [_count(library.skills, "skill")] if library.skills else []
        print(f"  {name}: {', '.join(parts)}")
    print(f"{office.settings.hardware_in_words}.")


def _resolved(office: Office) -> dict[str, Any]:
    agents = {
        name: agent.model_dump(mode="json") | asdict(office.libraries[name])
        for name, agent in office.agents.items()
    }
    return {**office.settings.model_dump(mode="json"), "agents": agents}


def _collisions(office: Office) -> Iterator[Problem]:
    for name, agent in office.agents.items():
        identical = list(_identical(agent))
        reported = {frozenset((at[1], other)) for at, other, _ in identical}
        alike = (found for found in _alike(agent) if frozenset((found[0][1], found[1])) not in reported)
        for found, relation in ((identical, "is also an example of"), (alike, "is much like an example of")):
            for at, other, example in found:
                yield office.sources[name].problem(
                    at, f"'{example}' {relation} '{other}'; reword or remove one"
                )


def _identical(agent: Agent) -> Iterator[Collision]:
    first_use: dict[str, Location] = {}
    for at, example in _examples(agent):
        other = first_use.setdefault(plain(example), at)
        if other[:2] != at[:2]:
            yield at, other[1], example


def _alike(agent: Agent) -> Iterator[Collision]:
    if not all(model.is_installed() for model in models_for(agent)):
        return
    from appliance.daemon.meaning import Meaning  # only now, since it brings a model runtime with it

    places = {(at[1], example): at for at, example in _examples(agent)}
    # No cache, since checking writes nothing, and no knowledge, which would take long to embed.
    for one, other, example in Meaning(None).router(agent, Library()).collisions():
        yield places.get((one.id, example), (f"{one.kind}s", one.id)), other.id, example


def _examples(agent: Agent) -> Iterator[tuple[Location, str]]:
    for key, owners in (("answers", agent.answers), ("tools", agent.tools)):
        for name, owner in owners.items():
            yield from (((key, name, "examples", at), example) for at, example in enumerate(owner.examples))


def _count(items: Sized, noun: str) -> str:
    return f"{len(items):,} {noun}{'' if len(items) == 1 else 's'}"
