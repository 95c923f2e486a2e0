"""The network comes up late, or an address changes. Each test has hosts of its own, in network namespaces."""

import asyncio
import re
import socket
import sys
from pathlib import Path

import pytest

from appliance.config.office import Office
from appliance.config.settings import Settings
from appliance.daemon.phone.lines import start_phone
from appliance.errors import DeskbellError
from appliance.telephony.protocol import Ended, HangUp, Registration
from tests.rigs.asterisk import Endpoint, asterisk
from tests.rigs.namespaces import behind_nat, cable, namespace, renumber
from tests.rigs.programs import running
from tests.telephony.conftest import nothing_is_printed  # noqa: F401 (an autouse fixture)
from tests.telephony.rig import in_loop
from tests.trunks.lines import ECHO, answer, box_with, dial, echoes, line, ready_box, trouble
from tests.trunks.names import own_names
from tests.trunks.test_networks import ANYWHERE, TRANSPORTS, UNHELPFUL
from tests.web.test_serving import DAEMON, NOW, is_good_for, look_up

pytestmark = pytest.mark.flaky(reruns=1)  # real-time sound, beside CI's other lane

# Not on a private network, so that the box refreshes only every 30 s, and must notice a change by itself.
OLD, NEW, SERVER = "198.51.100.10", "198.51.100.20", "198.51.100.2"


def accounts(**options):
    return [Endpoint(name, srtp=name == "tls", options=options) for name in TRANSPORTS]


def trunks_at(server):
    return {name: line(server, name, name) for name in TRANSPORTS}


async def called(box, server):
    """A call on each trunk, with sound both ways."""
    calls = []
    for name in TRANSPORTS:
        server.originate(f"PJSIP/{name}", "600")
        calls.append(await answer(box, trunk=name))
    await asyncio.gather(*(echoes(box, call) for call in calls))
    return calls


async def registered_at(address, server):
    for name in TRANSPORTS:
        while f"@{address}:" not in (await asyncio.to_thread(server.contact, name) or ""):
            await asyncio.sleep(0.1)


async def carry_on_and_end(box, server, calls):
    """A new pitch shows that the sound is new, and the BYE must find the box too."""
    await asyncio.gather(*(echoes(box, call, 1100) for call in calls))
    # Asterisk 16's own BYE never arrives once a TLS call has moved, so that call is ended from our side.
    box.send(HangUp(calls[TRANSPORTS.index("tls")]))
    await asyncio.to_thread(server.until, lambda: len(server.channels()) == len(calls) - 1)
    calls = [*calls, *await called(box, server)]
    server.hang_up()
    for call in calls:
        await box.next(Ended, call=call)


@pytest.mark.parametrize("listen", [ANYWHERE, f"{OLD}:5060"])
@in_loop
async def test_a_box_that_starts_with_no_network_registers_when_it_comes(listen):
    with namespace() as here, namespace(SERVER) as there:
        there.run("ip", "address", "add", SERVER, "dev", "lo")
        with asterisk(*accounts(), dialplan=ECHO, host=there) as server, here.entered():
            async with box_with(trunks_at(server), listen=listen) as box:
                cause = "Network is unreachable" if listen == ANYWHERE else f"does not have the address {OLD}"
                for name in TRANSPORTS:
                    assert cause in await trouble(box, name)
                cable("lan", here, OLD, there, SERVER)
                await registered_at(OLD, server)
                await called(box, server)
            assert set(re.findall(r"c=IN IP4 (\S+)", server.log)) == {OLD, SERVER}


@in_loop
async def test_a_change_of_sip_listen_to_an_address_that_the_box_lacks_is_refused():
    settings = Settings.model_validate({"timezone": "UTC", "country": "US", "sip": {"listen": f"{OLD}:5060"}})
    with namespace() as here, here.entered(), pytest.raises(DeskbellError, match="has no such address"):
        await start_phone(Office(Path(), settings, {}, {}), is_a_change=True)


@in_loop
async def test_a_name_server_that_is_named_only_later_is_used():
    """The SRV record is asked of dnspython, and its host of the C library. Both must read the file again."""
    zone = {"_sip._udp.pbx.test SRV": ["0 0 5070 pbx.test."], "pbx.test A": ["127.0.0.1"]}
    with own_names(zone), asterisk(Endpoint("box"), port=5070) as server:
        resolv_conf = Path(sys.executable).with_name("resolv.conf")
        as_dhcp_writes_it = resolv_conf.read_text()
        resolv_conf.write_text("nameserver 127.0.0.9\noptions timeout:1 attempts:1\n")
        async with box_with({"main": line(server) | {"server": "pbx.test"}}) as box:
            assert "cannot be resolved" in await trouble(box, "main")
            resolv_conf.write_text(as_dhcp_writes_it)
            await box.next(Registration, registered=True)


@in_loop
async def test_a_new_lease_is_registered_when_idle_and_calls_in_progress_move_with_the_next():
    with namespace() as here, namespace(SERVER) as there:
        cable("lan", here, OLD, there, SERVER)
        peer = Endpoint("fixed", options=UNHELPFUL | {"rtp_symmetric": "no"})
        endpoints = accounts(force_rport="no", rewrite_contact="no")
        with asterisk(*endpoints, peer, dialplan=ECHO, host=there) as server, here.entered():
            trunks = trunks_at(server) | {"fixed": line(server, "fixed", register=False)}
            async with ready_box(trunks, listen=ANYWHERE) as box:
                renumber(here, "lan", NEW)
                await registered_at(NEW, server)
                calls = [*await called(box, server), dial(box, "fixed", "600")]
                await echoes(box, calls[-1])

                renumber(here, "lan", OLD)
                await registered_at(OLD, server)
                await carry_on_and_end(box, server, calls)


@in_loop
async def test_calls_in_progress_move_when_the_router_gets_a_new_public_address():
    with (
        behind_nat() as net,
        asterisk(*accounts(**UNHELPFUL), dialplan=ECHO, host=net.outside) as provider,
        net.inside.entered(),
    ):
        async with ready_box(trunks_at(provider), listen=ANYWHERE) as box:
            calls = await called(box, provider)
            renumber(net.router, "wan", NEW)
            await registered_at(NEW, provider)
            await carry_on_and_end(box, provider, calls)
        assert f"c=IN IP4 {NEW}" in provider.log


def test_the_page_waits_for_the_address_in_admin_listen(office, data):
    with (office / "deskbell.yaml").open("a") as file:
        file.write(f"admin: {{listen: '{OLD}:8080'}}\n")
    with (
        namespace(OLD) as here,
        namespace(SERVER) as laptop,
        running([sys.executable, "-c", DAEMON, office, data], data.parent, here) as box,
    ):
        box.logs("this box has no such address")
        cable("lan", here, OLD, laptop, SERVER)
        box.logs(f"https://{OLD}:8080 and enter")
        assert look_up("deskbell.local", laptop) == [OLD]
        assert is_good_for(data, OLD, NOW)
        with laptop.entered(), socket.create_connection((OLD, 8080)) as page:
            page.sendall(f"GET / HTTP/1.1\r\nHost: {OLD}:8080\r\n\r\n".encode())
            assert b"Location: https://" in page.makefile("rb").read()
