"""Which device the models really run on, and whether a GPU stands idle."""

from pathlib import Path

from appliance.cli.checkup.engines import has_local_language_model, lineups
from appliance.cli.checkup.findings import Findings, Topic
from appliance.cli.checkup.patient import Patient
from appliance.setup import native, nvidia

PCI_DEVICES = Path("/sys/bus/pci/devices")
_NVIDIA, _DISPLAY_CONTROLLER = "0x10de", "0x03"


async def in_use(patient: Patient) -> Findings:
    topic, wanted = Topic("device"), {each.device for each in lineups(patient)} or {"auto"}
    has_gpu = nvidia.has_driver() or _has_card()
    loaded = [each for each in (patient.ready or {}).get("engines", ()) if each["device"]]
    where = ", ".join(f"{each['name']} on {each['device']}" for each in loaded)
    report = topic.failure if "cuda" in wanted else topic.warning
    if wanted == {"cpu"} and has_gpu:
        yield topic.ok(f"{where or 'the CPU'}; the NVIDIA GPU is unused, since engines.device is cpu")
    elif not has_gpu and "cuda" in wanted:
        detail = "engines.device is cuda, but there is no NVIDIA GPU, so the models run on the CPU"
        yield topic.failure(detail, "Check the card and its driver, or set engines.device to auto.")
    elif not has_gpu:
        yield topic.ok(f"{where or 'the CPU'}; there is no NVIDIA GPU")
    elif loaded and all(each["device"] == "cuda" for each in loaded):
        yield topic.ok(where)
    elif obstacle := _obstacle(patient):
        yield report(f"{where or 'the CPU'}; the NVIDIA GPU is not put to use: {obstacle[0]}", obstacle[1])
    elif loaded:
        remedy = (
            "The daemon's log says why, near its start. Check free memory with `nvidia-smi`, and restart."
        )
        yield report(f"{where}; the NVIDIA GPU is not put to use for them all", remedy)
    else:
        yield topic.skipped("the GPU and the CUDA builds are there; only a running daemon shows their use")


def _obstacle(patient: Patient) -> tuple[str, str] | None:
    """With its remedy."""
    builds: list[native.Name] = ["cuda", "llama_cpp_cuda"] if has_local_language_model(patient) else ["cuda"]
    if not nvidia.has_driver():
        return "it has no driver", "Install NVIDIA's driver, restart the box, and run `deskbell setup`."
    if nvidia.memory_gb() is None:
        return "its driver does not answer", "Restart the box. If `nvidia-smi` still fails, reinstall it."
    if not nvidia.runs_cuda_13():
        return f"it needs {nvidia.CUDA_13_NEEDS}", "Upgrade, or set engines.device to cpu."
    if not all(native.folder(name).is_dir() for name in builds):
        return "the CUDA builds are not installed", "Run `deskbell setup`, and restart the daemon."
    return None


def _has_card() -> bool:
    return any(
        vendor.read_text().strip() == _NVIDIA
        and vendor.with_name("class").read_text().startswith(_DISPLAY_CONTROLLER)
        for vendor in PCI_DEVICES.glob("*/vendor")
    )
