"""What a language model is asked, and the pieces in which it replies. Quick to import."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from appliance.errors import DeskbellError

ChatMessage = tuple[str, str]  # role (system, user or assistant), text


class EngineDownError(DeskbellError):
    """An engine cannot answer now. The text is fit for the log: it holds no secret and no caller's words."""


class RefusedError(EngineDownError):
    """An engine is well, but cannot take this request."""


@dataclass(frozen=True)
class ToolSpec:
    name: str
    description: str
    parameters: Mapping[str, Any]  # JSON Schema

    def as_function(self) -> dict[str, Any]:
        """The form that both chat templates and servers take."""
        fields = {"name": self.name, "description": self.description, "parameters": dict(self.parameters)}
        return {"type": "function", "function": fields}


@dataclass(frozen=True)
class ChatRequest:
    messages: Sequence[ChatMessage]
    tools: Sequence[ToolSpec] = ()
    temperature: float = 0.0
    max_tokens: int = 120
    shelf: str = ""  # For a prefill with no caller's words: where a local model keeps it for the next start.


@dataclass(frozen=True)
class Words:
    """The next part of the text, with its spaces. It may end in the middle of a word."""

    text: str


@dataclass(frozen=True)
class Thought:
    text: str


@dataclass(frozen=True)
class ToolUse:
    """As the model wrote it: the tool may not exist, and the arguments may be wrong."""

    name: str
    args: Mapping[str, Any] = field(default_factory=dict)


Piece = Words | Thought | ToolUse


def encodable(text: str) -> str:
    """Without the lone surrogates that bytes from a terminal can leave in a string."""
    return text.encode(errors="replace").decode()
