"""What an agent has beside its own file."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from appliance.config import skills
from appliance.config.agent import Agent
from appliance.config.directory import Entry
from appliance.config.document import Document
from appliance.config.files import inside, office_path
from appliance.config.knowledge import MOST_PASSAGES, READERS, Passage, read_passages
from appliance.config.problems import Findings, OfficeError, Problem, unknown
from appliance.config.skills import Skill


@dataclass(frozen=True)
class Library:
    passages: list[Passage] = field(default_factory=list)
    skills: dict[str, Skill] = field(default_factory=dict)
    directory: list[Entry] = field(default_factory=list)


class Librarian:
    """Finds and reads the files that agents name. One that several agents name is read once."""

    def __init__(self, folder: Path, findings: Findings) -> None:
        self._folder, self._findings = folder, findings
        self._read: dict[tuple[Path, str], list[Passage]] = {}

    def passages(self, agent: Agent, document: Document) -> list[Passage]:
        passages: list[Passage] = []
        for path in dict.fromkeys(self._knowledge_files(agent, document)):
            with self._findings.collecting():
                if (key := (path, agent.language)) not in self._read:
                    source = path.relative_to(self._folder).as_posix()
                    self._read[key] = read_passages(inside(self._folder, path), agent.pack, source)
                passages += self._read[key]
            if len(passages) > MOST_PASSAGES:
                raise OfficeError(
                    document.problem(("knowledge",), f"more than the limit of {MOST_PASSAGES:,} passages")
                )
        return passages

    def unread(self) -> Iterator[Problem]:
        """The files in knowledge/ that no agent has named."""
        shelf, read = self._folder / "knowledge", {path for path, _ in self._read}
        known_kinds = sorted(path for path in shelf.rglob("*") if path.suffix.lower() in READERS)
        for path in self._readable(shelf, known_kinds):
            if path not in read:
                yield Problem(path, 1, "is not used; list it under an agent's 'knowledge'")

    def skills(self, agent: Agent, document: Document) -> dict[str, Skill]:
        present = {
            path.parent.name: path
            for path in self._folder.glob("skills/*/*")
            if path.name.lower() == skills.FILE_NAME.lower()
        }
        found = {}
        for index, given in enumerate(agent.skills):
            name = office_path(given).removeprefix("skills/").removesuffix("/")
            with self._findings.collecting():
                if name not in present:
                    cause = (
                        f"{unknown('skill', name, present)} (there is no skills/{name}/{skills.FILE_NAME})"
                    )
                    raise OfficeError(document.problem(("skills", index), cause))
                found[name] = skills.read_skill(inside(self._folder, present[name]))
        if agent.skills and agent.replies != "generated":
            self._findings.warnings.append(
                document.problem(("skills",), "skills are used only with 'replies: generated'")
            )
        return found

    def _knowledge_files(self, agent: Agent, document: Document) -> Iterator[Path]:
        shelf = self._folder / "knowledge"
        for index, given in enumerate(agent.knowledge):
            name = PurePosixPath(office_path(given))
            name = name.relative_to("knowledge") if name.parts[:1] == ("knowledge",) else name
            stays_in = not name.is_absolute() and ".." not in name.parts
            if stays_in and (shelf / name).is_file():
                yield shelf / name
            elif stays_in and (matches := list(self._readable(shelf, _matching(shelf, name)))):
                yield from matches
            else:
                present = (str(path.relative_to(shelf)) for path in shelf.rglob("*"))
                cause = unknown("knowledge file", str(name), present)
                self._findings.problems.append(document.problem(("knowledge", index), cause))

    def _readable(self, shelf: Path, paths: list[Path]) -> Iterator[Path]:
        for path in paths:
            # Word keeps "~$name.docx" beside a document that is open.
            if not path.is_file() or any(
                part.startswith((".", "~$")) for part in path.relative_to(shelf).parts
            ):
                continue
            if path.suffix.lower() in READERS:
                yield path
            else:
                cause = f"left out, since knowledge must be one of: {', '.join(READERS)}"
                self._findings.warnings.append(Problem(path, 1, cause))


def _matching(shelf: Path, name: PurePosixPath) -> list[Path]:
    """Whatever is in a folder or fits a pattern, by name."""
    if (shelf / name).is_dir():
        return sorted((shelf / name).rglob("*"))
    if any("**" in part and part != "**" for part in name.parts):
        return []
    return sorted(shelf.glob(str(name / "*" if name.name == "**" else name)))
