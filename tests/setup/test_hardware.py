import json
import os
from dataclasses import replace

import pytest

from appliance.cli.main import main
from appliance.cli.office import office_at
from appliance.config.engines import Server
from appliance.config.problems import OfficeError
from appliance.daemon.lineup import lineup, models_named
from appliance.engines import install
from appliance.engines.catalog import Model, catalog, installed_path
from appliance.errors import BadInputError, DeskbellError
from appliance.paths import STARTER_OFFICE
from appliance.setup import hardware, nvidia
from appliance.setup.hardware import Hardware

SMOL, QWEN, URL = "smollm2-1.7b-instruct", "qwen3-4b-instruct-2507", "http://127.0.0.1:9/v1"
PI_4GB = Hardware(4.1, 4, "aarch64", None)
PI_8GB = replace(PI_4GB, memory_gb=8.3)
MINI_PC = Hardware(8.1, 4, "x86_64", None)
WORKSTATION = Hardware(33, 16, "x86_64", "nvidia")
JETSON = Hardware(8, 6, "aarch64", "nvidia")


@pytest.fixture
def office_on(tmp_path, monkeypatch):
    def load(box, settings="", agent=""):
        monkeypatch.setenv(hardware.VARIABLE, json.dumps(vars(box)))
        (tmp_path / "agents").mkdir(exist_ok=True)
        (tmp_path / "deskbell.yaml").write_text(f"timezone: UTC\ncountry: US\n{settings}")
        (tmp_path / "agents/desk.yaml").write_text(f"greeting: Hello.\n{agent}")
        return office_at(tmp_path)

    return load


def language_models(office):
    chain = lineup(office.agents["desk"], office.settings).llm
    return [source.url if isinstance(source, Server) else source.id for source in chain]


@pytest.mark.parametrize(
    ("box", "name", "max_calls"),
    [
        (PI_4GB, "small", 4),
        (PI_8GB, "standard", 4),
        (MINI_PC, "standard", 12),
        (replace(MINI_PC, cores=2), "standard", 8),
        (replace(MINI_PC, memory_gb=4), "small", 12),
        (replace(MINI_PC, cores=1), "standard", 2),
        (WORKSTATION, "gpu", 16),
        (JETSON, "gpu", 4),
        (replace(JETSON, memory_gb=3.7), "small", 4),
    ],
)
def test_the_box_decides_the_profile_and_the_calls_at_once(office_on, box, name, max_calls):
    settings = office_on(box).settings
    assert (settings.hardware_profile.name, settings.max_calls) == (name, max_calls)
    assert office_at(STARTER_OFFICE).settings.max_calls == max_calls
    assert office_on(box, "max_calls: 12").settings.max_calls == 12


@pytest.mark.parametrize(
    ("box", "settings", "agent", "chain"),
    [
        (PI_4GB, "", "", []),
        (PI_4GB, f"engines: {{llm: '{URL}'}}", "", [URL]),
        (PI_4GB, f"engines: {{llm: {SMOL}}}", "", [SMOL]),
        (PI_4GB, "", f"engines: {{llm: {SMOL}}}", [SMOL]),
        (PI_4GB, "profile: standard", "", [SMOL]),
        (MINI_PC, "", "", [SMOL]),
        (MINI_PC, "profile: Small", "", []),
    ],
)
def test_what_the_office_names_wins_over_the_profile(office_on, box, settings, agent, chain):
    office = office_on(box, settings, agent)
    assert language_models(office) == chain
    assert (catalog()[SMOL] in models_named(office)) == (SMOL in chain)


@pytest.mark.parametrize(
    ("box", "gpu_gib", "is_installed", "settings", "model"),
    [
        (WORKSTATION, 8, True, "", QWEN),
        (WORKSTATION, 8, False, "", SMOL),
        (WORKSTATION, 6, True, "", SMOL),
        (WORKSTATION, None, True, "", SMOL),
        (WORKSTATION, 8, True, "engines: {device: cpu}", SMOL),
        (WORKSTATION, 8, True, f"engines: {{llm: {SMOL}}}", SMOL),
        (WORKSTATION, 8, True, "profile: standard", SMOL),
        (JETSON, 7.5, True, "", SMOL),
        (replace(JETSON, memory_gb=16), 15.3, True, "", QWEN),
    ],
)
def test_a_gpu_gets_the_larger_model_where_it_is_installed_and_fits(
    office_on, monkeypatch, tmp_path, box, gpu_gib, is_installed, settings, model
):
    monkeypatch.setenv("DESKBELL_MODELS", str(tmp_path / "models"))
    monkeypatch.setattr(nvidia, "memory_gb", lambda: gpu_gib)
    monkeypatch.setattr(nvidia, "is_jetson", lambda: box.architecture == "aarch64")
    monkeypatch.setattr(Model, "is_installed", lambda _: is_installed)
    larger = catalog()[QWEN]
    larger.folder.mkdir(parents=True)
    with (larger.folder / larger.entry).open("wb") as weights:
        weights.truncate(2_500_000_000)
    assert language_models(office_on(box, settings)) == [model]


@pytest.mark.parametrize("need", ["replies: generated", "guardrails: [Never give medical advice.]"])
def test_a_small_box_says_why_it_has_no_language_model(office_on, need):
    with pytest.raises(OfficeError, match=r"needs a language model.*small.*4\.1 GB.*engines\.llm"):
        office_on(PI_4GB, agent=need)
    with pytest.raises(OfficeError, match=r"needs a language model.*'profile: small'"):
        office_on(MINI_PC, "profile: small", need)
    assert language_models(office_on(PI_4GB, f"engines: {{llm: '{URL}'}}", need)) == [URL]


def test_an_unknown_profile_is_refused(office_on):
    with pytest.raises(OfficeError, match="unknown profile 'smal'"):
        office_on(MINI_PC, "profile: smal")


def test_check_names_the_profile_and_its_reason(office_on, capsys, monkeypatch, tmp_path):
    monkeypatch.setenv("DESKBELL_MODELS", str(tmp_path))  # or it would load them to compare examples
    assert main(["check", "--config", str(office_on(PI_4GB).folder)]) == 0
    assert "is small, because this box has 4.1 GB of memory, 4 aarch64 cores" in capsys.readouterr().out


@pytest.mark.parametrize(("box", "is_wanted"), [(PI_4GB, False), (PI_8GB, True)])
def test_setup_leaves_the_language_model_out_on_a_small_box(office_on, monkeypatch, tmp_path, box, is_wanted):
    office_on(box)
    wanted = []
    monkeypatch.setenv("DESKBELL_MODELS", str(tmp_path))
    monkeypatch.setattr(install, "install", lambda models, report: wanted.extend(models))
    install.install_defaults(print)
    assert {"stt", "tts"} <= {model.role for model in wanted}
    assert (catalog()[SMOL] in wanted) == is_wanted
    with pytest.raises(DeskbellError, match="setup`" if is_wanted else "setup --config DIR`"):
        installed_path(catalog()[SMOL])


@pytest.mark.parametrize(
    ("membership", "files", "limits"),
    [
        ("0::/a/b", {"a/b/memory.max": "max", "a/memory.max": 3000, "a/b/memory.high": 4000}, {3000, 4000}),
        ("0::/a/b", {"a/other/memory.max": 1000}, set()),
        ("0::/", {"memory.max": 2000}, {2000}),  # a container with a namespace of its own
        ("4:memory:/docker/1\n3:cpu:/\n0::/", {"memory/memory.limit_in_bytes": 5000}, {5000}),
        ("", {}, set()),
    ],
)
def test_limits_are_found_in_both_versions_of_cgroups(tmp_path, membership, files, limits):
    texts = {"proc/self/cgroup": membership} | {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in texts.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    assert set(hardware.memory_limits(tmp_path)) == limits


def test_a_limit_counts_as_the_memory_and_the_rest_is_really_found(monkeypatch):
    monkeypatch.setattr(hardware, "memory_limits", lambda: [2**63, 300_000_000])
    monkeypatch.setenv(hardware.VARIABLE, '{"architecture": "found by no other test"}')
    found = hardware.detect()
    assert (found.memory_gb, found.cores) == (0.3, len(os.sched_getaffinity(0)))


@pytest.mark.parametrize("description", ["4", "small", '{"ram": 4}', '{"memory_gb": "four"}'])
def test_a_bad_description_of_the_hardware_is_named(monkeypatch, description):
    monkeypatch.setenv(hardware.VARIABLE, description)
    with pytest.raises(BadInputError, match="DESKBELL_HARDWARE should be JSON"):
        hardware.detect()
