import asyncio
import os
import signal
import socket
import threading
import time
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from appliance import paths
from appliance.cli.checkup import clock, devices, engines, names, services, storage, trunks
from appliance.cli.checkup.apart import side_by_side
from appliance.cli.checkup.patient import Patient, admit
from appliance.cli.checkup.sip_probe import credentials
from appliance.config.sip import Sip
from appliance.setup import native, nvidia
from appliance.setup.service import backups, layout
from appliance.telephony.headers import Wire
from appliance.telephony.process.addresses import Target
from appliance.telephony.trunk import Trunk
from tests.doctor.registrar import PASSWORD, registrar
from tests.messages.post_room import load
from tests.messages.servers import MailServer, web_server
from tests.rigs.asterisk import Endpoint, asterisk


def patient_with(office, status=None, **settings):
    loaded = load(office, settings)
    status = status and {"ready": True, "engines": [], "trunks": []} | status
    return Patient(office / "data", loaded, loaded.settings, has_daemon=bool(status), status=status)


def run(findings):
    async def collect():
        return [each async for each in findings]

    return asyncio.run(collect())


def about_trunks(office, trunks_given, status=None):
    given = {name: {"username": "box", "password": PASSWORD} | each for name, each in trunks_given.items()}
    patient = patient_with(office, status, sip={"trunks": given})
    return {(each.check, each.subject): each for each in run(trunks.each_trunk(patient, patient.settings))}


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_check_that_hangs_or_crashes_costs_only_itself():
    async def hangs():
        signal.pause()
        yield

    async def crashes():
        yield "so far"
        os.kill(os.getpid(), signal.SIGKILL)

    async def fails():
        yield {}["a secret"]

    assert [(each.results, each.fault) for each in side_by_side([crashes, fails], 60)] == [
        (["so far"], "its process crashed"),
        ([], "it failed with KeyError"),
    ]
    assert side_by_side([hangs], 0.1)[0].fault == "it did not finish in 0.1 s"


def test_asterisk_proves_the_password_and_keeps_the_registration_that_it_has(office):
    with asterisk(Endpoint("box")) as pbx, socket.socket(type=socket.SOCK_DGRAM) as phone:
        phone.connect(("127.0.0.1", pbx.port))
        register_by_hand(phone, pbx.server())
        contact, tls = pbx.contact("box"), {"server": pbx.server("tls"), "transport": "tls"}
        found = about_trunks(
            office,
            {
                "udp": {"server": pbx.server()},
                "tcp": {"server": pbx.server(), "transport": "tcp"},
                "tls": tls | {"ca_file": str(pbx.authority)},
                "peer": {"server": pbx.server(), "register": False},
                "stranger": tls,
                "wrong": {"server": pbx.server(), "password": "another"},
            },
        )
        assert contact and pbx.contact("box") == contact
    states = {name: each.state for (check, name), each in found.items() if check == "trunk"}
    assert states == dict.fromkeys(("udp", "tcp", "tls", "peer"), "ok") | {
        "stranger": "failure",
        "wrong": "failure",
    }
    assert "is not trusted" in found["trunk", "stranger"].detail


def register_by_hand(phone, server):
    proof, own, trunk = "", "{}:{}".format(*phone.getsockname()), Trunk("", server, "box", PASSWORD)
    phone.settimeout(30)
    for number in (1, 2):
        request = (
            f"REGISTER sip:{server} SIP/2.0\r\nVia: SIP/2.0/UDP {own};branch=z9hG4bK{number}\r\n"
            f"From: <sip:box@{server}>;tag=1\r\nTo: <sip:box@{server}>\r\nCall-ID: 1\r\n"
            f"CSeq: {number} REGISTER\r\nContact: <sip:box@{own}>\r\n{proof}Content-Length: 0\r\n\r\n"
        )
        phone.send(request.encode())
        challenge = Wire.parse(phone.recv(9999).decode()).header("www-authenticate")
        proof = f"Authorization: {credentials(challenge, trunk, f'sip:{server}')}\r\n"


def test_beside_a_daemon_it_only_asks_how_the_trunk_sees_the_box_and_the_time(office, monkeypatch):
    monkeypatch.setattr(clock, "_is_synchronised", lambda: False)
    reports = [{"name": "main", "registered": False, "detail": "it answered 500; ask the provider why"}]
    with registrar() as pbx:
        pbx.says = {"Via": "{Via};received=203.0.113.7", "Date": "Sat, 13 Nov 2010 23:29:00 GMT"}
        found = about_trunks(office, {"main": {"server": pbx.server}}, {"trunks": reports})
    assert {request.method for request in pbx.requests} == {"OPTIONS"}
    assert found["trunk", "main"][2:] == ("failure", "it answered 500", "Ask the provider why.")
    assert "behind a router that the trunk sees as 203.0.113.7" in found["nat", "main"].detail
    assert found["clock", ""].state == "failure" and "days ahead of" in found["clock", ""].detail


def test_a_trunk_that_is_silent_is_given_up_on(office, monkeypatch):
    monkeypatch.setattr(trunks, "PATIENCE_S", 0.5)
    with socket.socket(type=socket.SOCK_DGRAM) as silent:
        silent.bind(("127.0.0.1", 0))
        found = about_trunks(office, {"main": {"server": "{}:{}".format(*silent.getsockname())}})
    assert found["trunk", "main"].state == "failure"


@pytest.mark.parametrize(
    ("registers", "public", "state"),
    [
        (True, None, "ok"),
        (False, None, "warning"),
        (False, "203.0.113.7", "ok"),
        (True, "203.0.113.8", "failure"),
    ],
)
def test_when_nat_is_a_trouble(registers, public, state):
    response = Wire("SIP/2.0 200 OK", {"via": "SIP/2.0/UDP 192.168.1.5;received=203.0.113.7"}, "")
    answer = trunks.Answer(response, Target("198.51.100.2", 5060), Target("192.168.1.5", 40_000))
    trunk = Trunk("main", "sip.test", "box", "", register=registers)
    assert trunks.nat(trunk, Sip(public_address=public), answer).state == state


@given(st.lists(st.sampled_from(["Digest ", "realm", "nonce", "qop", "auth", "algorithm", *'=", \\x'])))
def test_any_challenge_is_met_or_passed_over(parts):
    for challenge in ("".join(parts), f'Digest realm="a", nonce="b", {"".join(parts)}'):
        proof = credentials(challenge, Trunk("main", "pbx.test", "box", PASSWORD), "sip:pbx.test")
        assert proof is None or ("response=" in proof and PASSWORD not in proof)


def test_a_name_server_that_hangs_is_named(office, monkeypatch):
    monkeypatch.setattr(names, "PATIENCE_S", 0.01)
    patient = patient_with(office, mail={"server": "smtp.test", "from": "box@garage.example"})
    answered = threading.Event()
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_: answered.wait())
    [finding] = run(names.look_ups(patient, patient.settings))
    answered.set()
    assert finding[1:3] == ("mail.server", "failure") and "name servers" in finding.remedy


def test_a_recipient_whom_the_mail_server_refuses(office):
    with MailServer(office) as smtp:
        smtp.refusals["gone@garage.example"] = "550 5.1.1 No such user"
        patient = patient_with(office, mail=smtp.settings(), notify={"email": "gone@garage.example"})
        [finding] = run(services.mail_server(patient, patient.settings))
    assert finding.state == "failure" and "refused gone@garage.example (550" in finding.detail


def test_the_address_for_alerts_is_tried_too(office):
    with MailServer(office) as smtp:
        smtp.refusals["onwer@garage.example"] = "550 5.1.1 No such user"
        whom = {"notify": {"email": "desk@garage.example"}, "alerts": {"email": "onwer@garage.example"}}
        patient = patient_with(office, mail=smtp.settings(), **whom)
        desk, owner = run(services.mail_server(patient, patient.settings))
    assert (desk.state, owner.state) == ("ok", "failure") and "refused onwer@" in owner.detail


@pytest.mark.filterwarnings("ignore:.*fork")
def test_the_office_is_the_daemons_unless_another_is_named(office, data, monkeypatch):
    status = {"office": str(office), "ready": True, "draining": False, "fault": None, "calls": []}
    monkeypatch.setattr("appliance.cli.checkup.patient.ask", lambda *_: status)
    other = paths.STARTER_OFFICE.with_name("dental")
    for named, checked in [(paths.STARTER_OFFICE, office), (office, office), (other, other)]:
        patient, findings = admit(named, data)
        assert patient.office.folder == checked
        assert any("not with this one" in each.detail for each in findings) == (named == other)


def test_an_engines_server_is_asked_and_the_daemon_speaks_for_the_rest(office):
    down = {"role": "tts", "name": "piper", "ok": False, "detail": "it is damaged"}
    with web_server() as web:
        web.replies.append((401, {}))
        found = run(engines.answering(patient_with(office, {"engines": [down]}, engines={"llm": web.url})))
    assert [each[2:4] for each in found] == [
        ("failure", "it answered 401 Unauthorized"),
        ("failure", "it is damaged"),
    ]


@pytest.mark.parametrize(
    ("gpu", "wanted", "running_on", "state", "words"),
    [
        (None, "auto", "cpu", "ok", "parakeet on cpu; there is no NVIDIA GPU"),
        (None, "cuda", None, "failure", "there is no NVIDIA GPU"),
        ("card", "auto", None, "warning", "it has no driver"),
        ("driver", "auto", "cpu", "warning", "its driver does not answer"),
        ("working", "auto", None, "warning", "the CUDA builds are not installed"),
        ("built", "auto", "cpu", "warning", "parakeet on cpu; the NVIDIA GPU is not put to use"),
        ("built", "cuda", "cpu", "failure", "is not put to use"),
        ("built", "cpu", "cpu", "ok", "the NVIDIA GPU is unused"),
        ("built", "auto", "cuda", "ok", "parakeet on cuda"),
        ("built", "auto", None, "skipped", "only a running daemon"),
    ],
)
def test_the_device_in_use(office, tmp_path, monkeypatch, gpu, wanted, running_on, state, words):
    status = running_on and {"engines": [{"name": "parakeet", "device": running_on}]}
    patient = patient_with(office, status, engines={"device": wanted, "llm": "none"})
    (card := tmp_path / "pci/0000:01:00.0").mkdir(parents=True)
    (card / "vendor").write_text("0x10de\n" if gpu else "0x8086\n")
    (card / "class").write_text("0x030000\n")
    monkeypatch.setattr(devices, "PCI_DEVICES", card.parent)
    monkeypatch.setattr(nvidia, "has_driver", lambda: gpu not in (None, "card"))
    monkeypatch.setattr(nvidia, "memory_gb", lambda: 8 if gpu in ("working", "built") else None)
    monkeypatch.setattr(nvidia, "runs_cuda_13", lambda: True)
    monkeypatch.setattr(native, "folder", lambda _: card if gpu == "built" else tmp_path / "absent")
    [finding] = run(devices.in_use(patient))
    assert finding.state == state and words in finding.detail


@pytest.mark.parametrize(("hours", "state"), [([], "warning"), ([100, 20], "ok"), ([100, -9000], "warning")])
def test_the_age_of_the_last_backup(tmp_path, monkeypatch, hours, state):
    monkeypatch.setattr(backups, "DROP_IN", tmp_path / "folder.conf")
    backups.DROP_IN.write_text(backups.drop_in_for(Path("/srv")).replace("/srv", str(tmp_path)))
    for age in hours:
        (backup := tmp_path / f"deskbell-{age}{storage.SUFFIX}").touch()
        os.utime(backup, (time.time() - 3600 * age,) * 2)
    [finding] = run(storage.backup(Patient(layout.DATA)))
    assert finding.state == state and str(tmp_path) in finding.detail
