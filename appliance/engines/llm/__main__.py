"""The language model's process: `python -m appliance.engines.llm GGUF THREADS DEVICE`, fed by a socket."""

import signal
import sys
from multiprocessing.connection import Connection
from pathlib import Path

from appliance.engines.llm import protocol
from appliance.setup import native


def serve(connection: Connection, path: Path, threads: int, device: str) -> None:
    """Runs until the connection closes, as it does when the daemon dies."""
    # Imported here, so that a missing or broken build is reported to the daemon.
    if device != "cpu" and native.folder("llama_cpp_cuda").is_dir():
        native.activate("llama_cpp_cuda")
        import llama_cpp  # noqa: F401  (or the next import would take the CPU's build)
    from appliance.engines.llm.jobs import Jobs
    from appliance.engines.llm.llama import Llama

    llama = Llama(path, threads, device)
    jobs = Jobs(llama)
    protocol.send(connection, protocol.Ready(llama.device))
    while True:
        match protocol.decode_request(connection.recv_bytes()):
            case protocol.Weigh() | protocol.Write() | protocol.Prefill() as request:
                protocol.send(connection, jobs.open(request))
            case protocol.Step(job):
                protocol.send(connection, jobs.step(job))
            case protocol.Drop(job):
                jobs.drop(job)


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    connection = Connection(sys.stdin.fileno())
    try:
        serve(connection, Path(sys.argv[1]), int(sys.argv[2]), sys.argv[3])
    except EOFError, ConnectionError:
        pass
    except Exception as error:
        protocol.send(connection, protocol.Failed(str(error) or repr(error)))


main()
