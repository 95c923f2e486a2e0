"""The spoken side of a tool with a `calendar` step. The forms call it at each of their stages."""

from appliance.conversation.booking.course import advance, after_slot_taken, begin, fixed_lines, question
from appliance.conversation.booking.redirects import tool_meant, tool_to_cancel_instead
from appliance.conversation.booking.undated import for_want_of_the_date

__all__ = [
    "advance",
    "after_slot_taken",
    "begin",
    "fixed_lines",
    "for_want_of_the_date",
    "question",
    "tool_meant",
    "tool_to_cancel_instead",
]
