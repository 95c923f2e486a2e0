"""The loopback trunk on a thread of its own, for a doctor that blocks the test's."""

import contextlib

from anyio.from_thread import start_blocking_portal

from appliance.telephony.loopback import LoopbackTrunk

PASSWORD = "a-secret-password"


class Registrar(LoopbackTrunk):
    """Adds `says` to its answers."""

    says = {}

    def _serve(self, request, source):
        if reply := super()._serve(request, source):
            reply.headers.update({name: text.format(**reply.headers) for name, text in self.says.items()})
        return reply


@contextlib.contextmanager
def registrar(port=0):
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(Registrar(PASSWORD, port)) as it,
    ):
        yield it
