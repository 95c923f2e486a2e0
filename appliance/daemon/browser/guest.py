"""Admits a browser, or tells it why not, and sees its call through."""

import asyncio
import contextlib
import logging
from dataclasses import replace
from pathlib import Path

from appliance.config.office import load_office
from appliance.config.problems import OfficeError
from appliance.control.browser import Order, Trial, Visit, refusal
from appliance.conversation.desk import CallFacts
from appliance.conversation.events import Action
from appliance.daemon.browser.line import BrowserLine, WidgetLine
from appliance.daemon.browser.link import BadBrowserError, Link
from appliance.daemon.browser.why import Explainer
from appliance.daemon.call import Call
from appliance.daemon.local_line import pick_up
from appliance.daemon.phone.switchboard import TOOLS_GRACE_S
from appliance.daemon.reception import Reception
from appliance.engines.catalog import ids_by_role
from appliance.errors import DeskbellError

log = logging.getLogger(__name__)

ORDER_WITHIN_S = 30
PAGE_ROLE = "page"  # in the transcript


class RefusedError(DeskbellError):
    """Unlike other causes, this one is fit for a visitor."""


async def serve_guest(reception: Reception, link: Link) -> None:
    with contextlib.suppress(EOFError, BadBrowserError):
        order = await link.receive(Order, ORDER_WITHIN_S)
        try:
            await (_trial if isinstance(order, Trial) else _visit)(reception, link, order)
        except DeskbellError as error:
            if not (is_told := isinstance(order, Trial) or isinstance(error, RefusedError)):
                log.error("A call from the widget failed: %s", error)
            link.send(refusal(str(error) if is_told else "We cannot take your call just now."))


async def _visit(reception: Reception, link: Link, order: Visit) -> None:
    settings = reception.office.settings
    if not settings.widget.enabled:
        raise RefusedError("We cannot take your call just now.")
    _ask_for_a_line(reception, spare=1)
    facts = replace(reception.facts("widget", "", ""), visitor=order.visitor)
    line = WidgetLine(link, order.voice)
    call = _connect(reception, settings.widget.agent, facts, line, order.voice)
    if facts.visitor:
        told = f"The website calls this visitor “{facts.visitor}”, which is not verified."
        call.note(PAGE_ROLE, told, 0, visitor=facts.visitor)
    call.on_action = line.caption
    await _see_through(call, line, link)


async def _trial(reception: Reception, link: Link, order: Trial) -> None:
    try:
        office = await asyncio.to_thread(load_office, Path(order.folder), ids_by_role())
    except OfficeError:  # whose text may quote a secret
        raise DeskbellError("The draft has a mistake. Load this page again to see it.") from None
    async with reception.trial(office) as trial:
        if link.is_closed:
            return
        _ask_for_a_line(reception, spare=int(reception.office.settings.max_calls > 1))
        now = order.at and order.at.replace(tzinfo=office.settings.zone)
        line = BrowserLine(link, order.voice)
        call = _connect(
            trial, order.agent, trial.facts("playground", order.caller, "", now), line, order.voice
        )
        explainer = Explainer(call, link)

        def show(action: Action) -> None:
            explainer.follow(action)
            line.caption(action)

        call.on_action, line.on_play = show, explainer.note_first_sound
        await _see_through(call, line, link)


def _ask_for_a_line(reception: Reception, spare: int) -> None:
    """Nothing may be awaited between this and the call's beginning."""
    if reception.is_draining or len(reception.calls) + spare >= reception.office.settings.max_calls:
        raise RefusedError("All our lines are busy. Please try again in a few minutes.")


def _connect(
    reception: Reception, agent: str | None, facts: CallFacts, line: BrowserLine, has_voice: bool
) -> Call:
    agent_id = reception.office.choose_agent(agent)
    if has_voice and not reception.can_hear(agent_id):
        raise RefusedError("Speech cannot be recognised just now. You can type instead.")
    line.call = reception.connect(agent_id, facts, line, in_text=not has_voice)
    line.call.log.info("Call from the %s for the agent %s", facts.channel, agent_id)
    return line.call


async def _see_through(call: Call, line: BrowserLine, link: Link) -> None:
    async def carry() -> None:
        try:
            link.tell("ready")
            await pick_up(call)
            await line.carry()
        finally:
            call.end("provider_error")  # unless it has ended, as it should have

    carrying, finishing = asyncio.create_task(carry()), asyncio.create_task(call.finished())
    try:
        await call.ended()
        _let_go(line, link, carrying)
        await asyncio.wait([finishing])
    except asyncio.CancelledError:  # The daemon is stopping.
        call.end("agent_hung_up")
        _let_go(line, link, carrying)
        await asyncio.wait([finishing], timeout=TOOLS_GRACE_S)
        call.abandon_tools()
        await finishing
        raise


def _let_go(line: BrowserLine, link: Link, carrying: asyncio.Task[None]) -> None:
    carrying.cancel()
    line.close()
    link.tell("ended", transferred_to=line.transferred_to)
    link.close()
