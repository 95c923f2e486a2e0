"""A box that does not know today's date cannot tell which day "Tuesday" is."""

from appliance.conversation.booking.course import offer_message
from appliance.conversation.booking.diary import Diary
from appliance.conversation.desk import Turn
from appliance.conversation.moves import Move, Rung
from appliance.conversation.slots.line import Line
from appliance.conversation.slots.moments import looks_ahead


def for_want_of_the_date(turn: Turn, tool_id: str, line: Line, by: Rung, *lines: str) -> Move | None:
    """Offers a message in place of a tool that books a day, in our calendar or in any other."""
    is_needed_anyway = tool_id == turn.agent.message_tool or turn.agent.all_tools[tool_id].urgent
    if is_needed_anyway:
        return None
    if Diary.of(turn, tool_id) or any(looks_ahead(line, slot) for slot in line.slots.values()):
        return offer_message(turn, by, *lines, turn.desk.phrase("booking_unreachable"))
    return None
