"""What a conversation is told, and what it asks for. Times are seconds since the call was answered."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from appliance.bookings import Found, Query
from appliance.conversation.moves import Question, Rung, ToolCall
from appliance.outcomes import Outcome, ToolStatus


@dataclass(frozen=True)
class Span:
    start: float
    end: float


Message = tuple[str, str]  # role and text
Whose = Literal["caller", "doubtful", "other"]


@dataclass(frozen=True)
class ToolOffer:
    name: str
    description: str
    parameters: Mapping[str, Any]  # JSON Schema


@dataclass(frozen=True, eq=False)
class Brief:
    """What a language model is asked to continue."""

    messages: tuple[Message, ...]
    tools: tuple[ToolOffer, ...] = ()
    temperature: float = 0
    max_tokens: int = 0


# Events


@dataclass(frozen=True)
class Tick:
    """Time has passed."""


@dataclass(frozen=True)
class Sound:
    """How likely it is that somebody spoke in the moment that just ended."""

    speech: float
    seconds: float
    whose: Whose = "caller"
    is_fading: bool = False  # It has gone quiet, and the detector is likely to follow.


@dataclass(frozen=True)
class Transcribed:
    span: Span
    text: str


@dataclass(frozen=True)
class Assessed:
    span: Span
    finished: float  # how likely that is, by the intonation


@dataclass(frozen=True)
class Typed:
    """A whole turn at once, from a line that has no sound."""

    text: str
    keyed: bool = False


@dataclass(frozen=True)
class Key:
    key: str


@dataclass(frozen=True)
class Chosen:
    """The language model's pick among a question's options; None where it could not pick one."""

    question: Question
    option: int | None


@dataclass(frozen=True)
class Composed:
    """More of the model's text, perhaps only part of a word."""

    brief: Brief
    text: str


@dataclass(frozen=True)
class ComposeEnded:
    """The model has finished, has called a tool, or has failed."""

    brief: Brief
    tool: str | None = None
    args: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Summarised:
    text: str  # empty where the model failed


@dataclass(frozen=True)
class SentencePlayed:
    """The oldest sentence of those asked for has gone out in full."""


@dataclass(frozen=True)
class LookedUp:
    query: Query
    found: Found


@dataclass(frozen=True)
class ToolResumed:
    """A person has decided on a tool that was held for approval."""

    call: ToolCall


@dataclass(frozen=True)
class ToolSaid:
    call: ToolCall
    text: str


@dataclass(frozen=True)
class ToolWaits:
    """For a Resume, once its lines have been heard."""

    call: ToolCall
    to_leave: bool = False


@dataclass(frozen=True)
class WaitingPhrases:
    call: ToolCall
    phrases: tuple[str, ...]


@dataclass(frozen=True)
class ToolFinished:
    call: ToolCall
    status: ToolStatus
    explained: bool = False  # its own lines have told the caller of the failure
    slot_taken: bool = False
    partly: bool = False  # a step before the one that failed has changed something
    reason: str | None = None  # the phrase that says why its transfer failed


@dataclass(frozen=True)
class Noted:
    """Something for the model to know, which the caller does not hear."""

    text: str
    for_this_turn: bool = False


@dataclass(frozen=True)
class ToolEndedCall:
    outcome: Outcome


FromModel = Chosen | Composed | ComposeEnded | Summarised
FromTool = ToolResumed | ToolSaid | ToolWaits | WaitingPhrases | ToolFinished
Event = (
    Tick
    | Sound
    | Transcribed
    | Assessed
    | Typed
    | Key
    | SentencePlayed
    | LookedUp
    | Noted
    | ToolEndedCall
    | FromTool
    | FromModel
)


# Actions without side effects, whose results may be thrown away


@dataclass(frozen=True)
class Transcribe:
    """Replaces any earlier request for a span with the same start."""

    span: Span


@dataclass(frozen=True)
class Withdraw:
    """The caller went on, so this transcript would be of no use."""

    span: Span


@dataclass(frozen=True)
class Peek:
    """Transcribes speech that is still going on."""

    span: Span


@dataclass(frozen=True)
class Glance:
    """Like a Peek, but only if the cores are free. The stretch's next Transcribe replaces it."""

    span: Span


@dataclass(frozen=True)
class Assess:
    span: Span


@dataclass(frozen=True)
class Consult:
    question: Question


@dataclass(frozen=True)
class Compose:
    brief: Brief


@dataclass(frozen=True)
class Prime:
    """The next Compose will begin with these messages."""

    brief: Brief


@dataclass(frozen=True)
class Summarise:
    brief: Brief


@dataclass(frozen=True)
class LookUp:
    query: Query


@dataclass(frozen=True)
class Prepare:
    """These sentences will be wanted unless the caller goes on."""

    sentences: tuple[str, ...]


@dataclass(frozen=True)
class Abandon:
    """The caller went on: drop what Consult, Compose and Prepare began."""


# Actions that the caller or the record can tell


@dataclass(frozen=True)
class Heard:
    text: str
    span: Span
    keyed: bool = False


@dataclass(frozen=True)
class MeetVoice:
    """Somebody else has the phone now."""


@dataclass(frozen=True)
class Say:
    sentences: tuple[str, ...]
    by: Rung
    answer: str | None = None
    continues: bool = False  # more of the same reply


@dataclass(frozen=True)
class StopSpeaking:
    pass


@dataclass(frozen=True)
class RunTool:
    call: ToolCall


@dataclass(frozen=True)
class Resume:
    call: ToolCall


@dataclass(frozen=True)
class KeepUnconfirmed:
    """The call ended before this tool could run. Its message is stored, and nothing else is done."""

    call: ToolCall


@dataclass(frozen=True)
class HangUp:
    outcome: Outcome


ForModel = Consult | Compose | Prime | Summarise
ForEar = Transcribe | Withdraw | Peek | Glance | Assess | MeetVoice
Speculation = ForModel | LookUp | Prepare | Abandon
Action = ForEar | Speculation | Heard | Say | StopSpeaking | RunTool | Resume | KeepUnconfirmed | HangUp
