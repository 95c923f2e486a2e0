"""The watch with real mail and web servers, and a daemon's status that the test writes."""

import asyncio
import contextlib
import errno
import json
from typing import get_args

import pytest

from appliance.config.notify import signing_key
from appliance.config.problems import OfficeError
from appliance.daemon.alerts import heartbeat, herald, watch
from appliance.daemon.alerts.cases import Case, Moment
from appliance.daemon.alerts.wording import alert_of
from appliance.language.pack import available
from appliance.language.pack.alerts import alert_words
from appliance.store import room, vitals
from appliance.tools.messages.webhook import signature
from tests.alerts.test_vitals import add_job
from tests.messages.post_room import SECRET, load, start_call, until
from tests.messages.servers import MailServer

pytestmark = pytest.mark.anyio
LOCAL = {"http": {"allow": ["127.0.0.1"]}}


class Box:
    def __init__(self, office, data):
        self.folder, self.data, self.is_draining, self.hindrance = office, data, False, None
        self.are_open, self.board = asyncio.Event(), None
        self.trunk = {"name": "pbx", "registered": True, "detail": "pbx.test is unreachable"}
        self.engine = {"role": "stt", "name": "parakeet", "detail": None}
        self.status = {"ready": True, "fault": None, "trunks": [self.trunk], "engines": [self.engine]}
        self.status["clock"] = None
        self.are_open.set()
        start_call(data)

    def start(self, **settings):
        self.office = load(self.folder, LOCAL | settings)
        self.watch = watch.Watch(self, self, self.data)

    async def lives(self, seconds):
        """In three looks, each of which has its alerts sent."""
        for span in (0, 0, seconds):
            await self.watch.look(span)
            await self.watch._herald.finish(30)

    @contextlib.asynccontextmanager
    async def running(self):
        task = asyncio.create_task(self.watch.run())
        yield
        task.cancel()
        await asyncio.wait([task])


@pytest.fixture
def box(office, data, monkeypatch):
    async def hindrance(box, _):
        return box.hindrance

    monkeypatch.setattr(watch, "status_of", lambda box, _: box.status)
    monkeypatch.setattr(watch, "hindrance", hindrance)
    monkeypatch.setattr(watch, "STORAGE_EVERY_S", 0)
    monkeypatch.setattr(herald, "LONGEST_PAUSE_S", 0)
    monkeypatch.setattr(vitals, "SPARE_BYTES", 0)
    return Box(office, data)


def by_mail(smtp, language="en", **alerts):
    notify = {"email": ["desk@garage.example"], "language": language}
    return {"mail": smtp.settings(), "notify": notify, "alerts": {"box": "Garage", **alerts}}


def subjects(smtp):
    return [letter["Subject"] for letter in smtp.letters]


async def test_an_office_with_mail_needs_no_setting_and_its_webhooks_hear_nothing(box, smtp, web):
    texts = {"url": web.url, "gets": "all", "form": {"Body": "{{message.brief}}"}}
    settings = {
        "mail": smtp.settings(),
        "notify": {"email": "desk@garage.example", "webhooks": {"sms": texts}},
    }
    box.start(**settings)
    box.trunk["registered"] = False
    await box.lives(119)
    assert not smtp.letters
    await box.lives(1)
    box.start(**settings)
    await box.lives(1000)
    box.trunk["registered"] = True
    await box.lives(300)
    down, back = smtp.letters
    assert down["Subject"].endswith("] The phone line pbx is down")
    assert "Cause: pbx.test is unreachable" in down.get_content()
    assert back["Subject"].endswith("] The phone line pbx is back")
    assert not web.requests


async def test_an_alert_that_could_not_be_sent_is_true_when_it_is(box, office):
    smtp = MailServer(office)
    box.start(**by_mail(smtp))
    box.trunk["registered"], box.engine["detail"] = False, "it crashed"
    await box.lives(120)
    box.trunk["registered"] = True
    with smtp:
        await box.lives(10)
        assert subjects(smtp) == ["[Garage] The engine parakeet (stt) is down"]
        await box.lives(300)
    assert subjects(smtp)[1:] == ["[Garage] The phone line pbx is back"]
    assert all(label in smtp.letters[1].get_content() for label in ("Began: ", "Ended: ", "unreachable"))


@pytest.mark.parametrize("began", [86_400, 4e9])
def test_a_time_that_cannot_be_right_is_left_out(office, began):
    alert = alert_of(Case("trunk", "pbx", "no answer", Moment(began)), load(office, {}).settings)
    assert alert["since"] is None


async def test_a_disk_that_takes_nothing_is_told_of_once(box, smtp, monkeypatch):
    def refuse(*_):
        raise OSError(errno.EROFS, "Read-only file system")

    box.start(**by_mail(smtp, "es"))
    with monkeypatch.context() as broken:
        broken.setattr(room.os, "posix_fallocate", refuse)
        broken.setattr(watch, "write_private", refuse)
        await box.lives(120)
        await box.lives(120)
    await box.lives(10)
    box.start(**by_mail(smtp, "es"))
    await box.lives(300)
    assert subjects(smtp) == [
        "[Garage] El disco se está llenando o no admite escritura",
        "[Garage] El disco tiene espacio y admite escritura",
    ]


async def test_webhooks_tell_of_an_outbox_that_a_dead_mail_server_has_stuck(box, office, data, web):
    hooks = {
        "ops": {"url": f"{web.url}/ops", "secret": SECRET},
        "chat": {"url": f"{web.url}/chat", "body": {"text": "{{alert.brief}}"}},
    }
    box.start(**by_mail(MailServer(office), webhooks=hooks))
    add_job(data, attempts=8, error="the mail server cannot be reached")
    await box.lives(120)
    chat, ops = sorted(web.requests, key=lambda request: request.path)
    cause = "jobs waiting: 1; the mail server cannot be reached"
    assert json.loads(chat.body) == {"text": f"[Garage] The outbox is stuck (mail): {cause}"}
    event, key = json.loads(ops.body), signing_key(box.office.settings.alerts.webhooks["ops"].secret[0])
    assert (event["type"], event["data"]["kind"], event["data"]["detail"]) == (
        "alert.trouble",
        "outbox",
        cause,
    )
    id, at = ops.headers["webhook-id"], ops.headers["webhook-timestamp"]
    assert ops.headers["webhook-signature"] == signature(key, id, at, ops.body)
    status = await box.watch.adding_troubles(lambda: asyncio.sleep(0, {}))()
    assert [trouble["summary"] for trouble in status["troubles"]] == ["The outbox is stuck (mail)"]


async def test_broken_files_are_told_of_without_their_secrets(box, office, smtp):
    (office / "secrets.yaml").write_text("crm: hunter2-s3cret")
    box.start(**by_mail(smtp, email="owner@garage.example"))
    box.status["fault"] = "deskbell.yaml:3: unknown key 'hunter2-s3cret' {{1/0}}"
    await box.lives(120)
    assert smtp.recipients == ["owner@garage.example"]
    assert "deskbell.yaml:3: unknown key '**********' {{1/0}}" in smtp.letters[0].get_content()


@pytest.mark.parametrize("excuse", ["loading", "draining", "new settings", "turned off"])
async def test_what_is_no_trouble(box, web, excuse):
    box.start(
        alerts={"enabled": excuse != "turned off", "webhooks": {"ops": {"url": web.url, "secret": SECRET}}}
    )
    box.trunk["registered"], box.is_draining = False, excuse == "draining"
    if excuse == "loading":
        box.are_open.clear()
    if excuse == "new settings":
        box.trunk["detail"] = watch.WAITS_FOR_CALLS
    await box.lives(1000)
    assert not web.requests


async def test_a_daemon_that_cannot_start_for_its_recogniser_says_so_once(box, data, smtp):
    box.are_open.clear()
    box.engine["detail"] = "it is damaged"
    (data / watch.FILE_NAME).write_text('{"cut short')
    for _ in range(2):
        box.start(**by_mail(smtp))
        async with box.running():
            await asyncio.sleep(0)
    assert subjects(smtp) == ["[Garage] The engine parakeet (stt) is down"]


async def test_the_heartbeat_is_called_only_while_calls_can_be_answered(box, web, monkeypatch, caplog):
    monkeypatch.setattr(heartbeat, "EVERY_S", 0.01)
    monkeypatch.setattr(heartbeat, "RETRY_S", 0.01)
    path = "/api/push/MSx6nVs0?status=up&msg=OK&ping="
    box.start(alerts={"heartbeat": web.url + path})
    web.replies.append((500, {}))
    async with box.running():
        await until(lambda: len(web.requests) > 1)
    assert {(request.method, request.path) for request in web.requests} == {("GET", path)}
    assert "MSx6nVs0" not in caplog.text + box.office.settings.model_dump_json()
    for registered, box.is_draining, box.hindrance in [
        (0, 0, None),
        (1, 1, None),
        (1, 0, "a model is stuck"),
    ]:
        box.trunk["registered"] = registered
        assert not await box.watch._can_answer()


@pytest.mark.parametrize(
    ("alerts", "cause"),
    [
        ({"email": "owner@garage.example"}, "e-mail needs a server"),
        ({"heartbeat": "hc-ping.example/t0ken"}, "should start with https://"),
        ({"heartbeat": "https://hc-ping.example/{{secrets.t0ken}}"}, "put the whole URL in secrets.yaml"),
        ({"heartbeat": "http://192.168.1.5/t0ken"}, "the host in that secret is private"),
        ({"webhooks": {"ops": {"url": "http://192.168.1.5/", "secret": SECRET}}}, "is private"),
        ({"webhooks": {"ops": {"url": "https://a.example/", "body": "{{alert.text}}"}}}, "'alert.text'"),
    ],
)
def test_settings_that_cannot_work_are_refused(office, alerts, cause):
    with pytest.raises(OfficeError, match=cause) as refusal:
        load(office, {"alerts": alerts})
    assert "t0ken" not in str(refusal.value)


@pytest.mark.parametrize(("written", "seconds"), [("1 hour", 3600), ("1.5h", 5400), ("5\xa0min", 300)])
def test_after_takes_a_unit(office, written, seconds):
    assert load(office, {"alerts": {"after": written}}).settings.alerts.after == seconds


@pytest.mark.parametrize("language", available())
def test_each_language_has_words_for_each_trouble(language):
    assert set(alert_words(language).kinds) == set(get_args(vitals.Kind))
