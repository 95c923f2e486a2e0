import asyncio
from types import SimpleNamespace

import pytest

from appliance.cli.office import office_at
from appliance.control.server import serving
from appliance.daemon.phone.dialler import Dialler
from appliance.daemon.status import status_of
from tests.support import GARAGE, deskbell


@pytest.mark.parametrize(
    ("args", "code", "cause"),
    [
        (["911"], 1, "911 is an emergency number"),
        (["9911"], 1, "9911 is an emergency number"),
        (["204", "--agent", "dsk"], 2, "did you mean 'desk'?"),
        (["204", "--trunk", "pbx"], 2, "unknown trunk 'pbx'"),
    ],
)
def test_a_box_with_no_phone_says_why_it_would_not_dial(tmp_path, args, code, cause):
    reception = SimpleNamespace(office=office_at(GARAGE), models=SimpleNamespace(in_use=list))
    reception.calls, reception.fault, reception.is_draining = [], None, False
    reception.store = SimpleNamespace(folder=tmp_path)

    async def status():
        return status_of(reception, None)

    async def call():
        async with serving(tmp_path, {"status": status, **Dialler(reception, lambda: None).commands}):
            return await asyncio.to_thread(deskbell, "call", "--data", tmp_path, *args)

    result = asyncio.run(call())
    assert result.returncode == code
    assert cause in result.stderr
