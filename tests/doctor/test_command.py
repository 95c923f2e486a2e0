"""`deskbell doctor` as a user runs it, on a host of its own so that nothing leaves the test."""

import json
import os
import socket
import subprocess
import sys
from itertools import pairwise

from tests.calendars import servers
from tests.doctor.registrar import PASSWORD, registrar
from tests.messages import servers as mail
from tests.messages.post_room import load
from tests.trunks.names import own_names

ZONE = {"_sip._udp.pbx.test SRV": ["1 1 5070 one.pbx.test."], "one.pbx.test A": ["127.0.0.1"]}


def doctor(office, data, *options, **environment):
    program = "import sys; from appliance.cli.main import main; sys.exit(main())"
    command = [sys.executable, "-c", program, "doctor", "--config", office, "--data", data, *options]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)


def trunk(server, password=PASSWORD):
    return {"server": server, "username": "box", "password": password}


def test_a_sound_box_passes_and_nothing_is_sent_booked_or_written(office, data, tmp_path):
    with (
        own_names(ZONE) as asked,
        registrar(5070) as pbx,
        mail.MailServer(office) as smtp,
        mail.web_server() as web,
    ):
        calendar = servers.Radicale(tmp_path / "radicale")
        settings = {"sip": {"trunks": {"main": trunk("pbx.test")}}, "engines": {"llm": "none"}}
        settings |= {"mail": smtp.settings(), "notify": {"email": "desk@garage.example"}}
        settings |= {"http": {"allow": "127.0.0.1"}, "alerts": {"heartbeat": f"{web.url}/ping"}}
        load(office, settings | {"calendars": {"work": calendar.rules}})
        result = doctor(office, data, "--json")
        calendar.close()
    states = {(each["check"], each["state"]) for each in map(json.loads, result.stdout.splitlines())}
    sound = (
        "office",
        "models",
        "engine",
        "disk",
        "ports",
        "dns",
        "nat",
        "trunk",
        "mail",
        "calendar",
        "alerts",
    )
    assert result.returncode == 0, result.stdout + result.stderr
    assert {(check, "ok") for check in sound} | {("daemon", "warning")} <= states
    assert smtp.logins and not (smtp.envelopes or web.requests or pbx.contact or data.exists())
    assert not any(request.method in servers.WRITES for request in calendar.requests)
    assert all(name.endswith("pbx.test.") for name in asked if not name.startswith(socket.gethostname()))


def test_a_box_where_everything_is_broken_gets_each_remedy_and_no_secret(office, data, tmp_path):
    with (
        own_names(ZONE),
        registrar(5070),
        mail.MailServer(office) as smtp,
        socket.socket(type=socket.SOCK_DGRAM) as rival,
    ):
        rival.bind(("127.0.0.1", 5060))
        calendar = servers.Radicale(tmp_path / "radicale")
        calendar.rules["caldav"]["password"] = "wr0ng-for-dav"
        trunks = {
            "main": trunk("pbx.test", "wr0ng-for-sip"),
            "typo": trunk("pxb.test"),
            "dead": trunk("127.0.0.1:9"),
        }
        settings = {"sip": {"trunks": trunks}, "admin": {"listen": "192.0.2.7:8080"}}
        settings |= {"mail": smtp.settings(password="wr0ng-for-mail"), "calendars": {"work": calendar.rules}}
        load(office, settings | {"alerts": {"heartbeat": "https://wr0ng-host.test/t0ken"}})
        (office / "agents/desk.yaml").write_text("wr0ng-for-mail: hello")
        data.mkdir()
        (data / "deskbell.db").write_text("not a database" * 100)
        empty = str(tmp_path / "empty")
        result = doctor(
            office, data, XDG_CACHE_HOME=empty, DESKBELL_MODELS=empty, DESKBELL_HARDWARE='{"memory_gb": 1}'
        )
        calendar.close()
    lines = [" ".join(line.split()) for line in result.stdout.splitlines()]
    failures = {line: after for line, after in pairwise(lines) if line.startswith("FAIL")}
    assert (result.returncode, result.stderr) == (1, "")
    assert "wr0ng" not in result.stdout and "t0ken" not in result.stdout
    assert all(remedy.startswith("-> ") for remedy in failures.values())
    for start, remedy in {
        "office": "deskbell check",
        "models": "deskbell setup",
        "engine pjsua2: not built": "deskbell setup",
        "memory this box has 1.0 GB": "more memory",
        "records": "restore a backup",
        "ports sip.listen: UDP 0.0.0.0:5060 is in use by py": "change sip.listen",
        "ports admin.listen: this box has no address 192.0.2.7": "0.0.0.0:8080",
        "dns trunk typo": "spelling",
        "dns alerts.heartbeat": "spelling",
        "trunk main: pbx.test refused the user name or password (401)": "auth_id",
        "trunk dead: 127.0.0.1:9 is unreachable over UDP: Connection refused": "firewall",
        "mail the mail server": "mail.password",
        "calendar work: the CalDAV server answered 401": "credentials",
    }.items():
        found = [after for line, after in failures.items() if line.startswith(f"FAIL {start}")]
        assert found and remedy in found[0], (start, result.stdout)
