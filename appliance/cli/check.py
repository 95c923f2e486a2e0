"""`deskbell check`"""

import argparse
import contextlib
import json
import sys
import tempfile
from collections.abc import Iterator, Sized
from dataclasses import asdict
from pathlib import Path
from typing import Any

from appliance.cli.office import office_at
from appliance.config.agent import Agent
from appliance.config.document import Location
from appliance.config.library import Library
from appliance.config.office import Office
from appliance.config.problems import Problem
from appliance.config.scenarios import load_scenarios
from appliance.daemon.meaning_models import models_for
from appliance.errors import DeskbellError
from appliance.language.text import plain
from appliance.store import cache

Collision = tuple[Location, str | int, str]  # where an example is, the id that it collides with, and its text


def run(args: argparse.Namespace) -> None:
    office = office_at(args.config)
    scenarios = load_scenarios(office)
    for warning in sorted({*office.warnings, *_collisions(office, args.data)}):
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


def _collisions(office: Office, data: Path) -> Iterator[Problem]:
    by_meaning = _alike(office, data)
    for name, agent in office.agents.items():
        identical = list(_identical(agent))
        reported = {frozenset((at[1], other)) for at, other, _ in identical}
        alike = (
            each for each in by_meaning.get(name, ()) if frozenset((each[0][1], each[1])) not in reported
        )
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


def _alike(office: Office, data: Path) -> dict[str, list[Collision]]:
    """For each agent whose models are installed."""
    found: dict[str, list[Collision]] = {}
    agents = office.agents.items()
    if not (
        ready := {name: each for name, each in agents if all(m.is_installed() for m in models_for(each))}
    ):
        return found
    from appliance.daemon.meaning import Meaning  # only now, since it brings a model runtime with it

    with tempfile.TemporaryDirectory() as scratch, contextlib.closing(_cache(data, Path(scratch))) as kept:
        meaning = Meaning(kept)
        for name, agent in ready.items():
            places = {(at[1], example): at for at, example in _examples(agent)}
            # No knowledge, which would take long to embed.
            found[name] = [
                (places.get((one.id, example), (f"{one.kind}s", one.id)), other.id, example)
                for one, other, example in meaning.router(agent, Library()).collisions()
            ]
    return found


def _cache(data: Path, scratch: Path) -> cache.Cache:
    """The box's own has most of the examples already. But an office can be checked without any box."""
    with contextlib.suppress(DeskbellError, OSError):
        if (data / cache.FILE_NAME).exists():
            return cache.Cache(data)
    return cache.Cache(scratch)


def _examples(agent: Agent) -> Iterator[tuple[Location, str]]:
    for key, owners in (("answers", agent.answers), ("tools", agent.tools)):
        for name, owner in owners.items():
            yield from (((key, name, "examples", at), example) for at, example in enumerate(owner.examples))


def _count(items: Sized, noun: str) -> str:
    return f"{len(items):,} {noun}{'' if len(items) == 1 else 's'}"
