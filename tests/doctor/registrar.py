"""The loopback trunk on a thread of its own, for a doctor that blocks the test's."""

import contextlib

from anyio.from_thread import start_blocking_portal

from appliance.telephony.loopback import LoopbackTrunk

PASSWORD = "a-secret-password"


class Registrar(LoopbackTrunk):
    """Also takes a REGISTER with no Contact, and adds `says` to its answers."""

    says = {}

    def _serve(self, request, source):
        if request.method == "REGISTER" and "Contact" not in request.headers:
            self.requests.append(request)
            reply = request.reply(200) if self._knows_password(request) else self._challenge(request)
        else:
            reply = super()._serve(request, source)
        if reply:
            reply.headers.update({name: text.format(**reply.headers) for name, text in self.says.items()})
        return reply


@contextlib.contextmanager
def registrar(port=0):
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(Registrar(PASSWORD, port)) as it,
    ):
        yield it
