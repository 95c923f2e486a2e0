import json
import os
import re
from argparse import Namespace
from collections import Counter

import numpy as np
import pytest
import soundfile

from appliance import paths
from appliance.audio.pcm import RATE
from appliance.cli import check
from appliance.cli.office import office_at
from appliance.config.problems import OfficeError
from appliance.config.scenarios import load_scenarios
from appliance.engines.embedding import Embedder
from appliance.store.cache import Cache
from tests.support import deskbell, edit, json_lines

SHIPPED = sorted(path.parent.name for path in paths.STARTER_OFFICE.parent.glob("*/deskbell.yaml"))

MESSAGE = """\
Leaves a message:
  caller: 312 555 0143
  turns:
    - hears: Can I leave a message?
      asking: name
    - hears: Pat Lee
    - hears: The number I'm calling from.
    - hears: Please call me back about my car.
      tool: none
    - hears: Yes.
      tool: take_message
      args: {name: pat lee, phone: (312) 555-0143}
      ended: no
"""
WRONG = """\
Expects too much:
  - hears: What do you charge for an oil change?
    answer: towing
    tool: parts
    asking: name
    says: [county]
    never_says: oil
    transfer: 312 555 0111
    ended: yes
  - hears: This turn is never reached.
"""


def write(office, **files):
    (office / "scenarios").mkdir()
    for name, text in files.items():
        (office / "scenarios" / f"{name}.yaml").write_text(text)


@pytest.mark.parametrize("example", SHIPPED)
def test_every_shipped_office_passes_its_scenarios_without_a_warning(tmp_path, data, example):
    assert deskbell("init", tmp_path / "new", "--example", example).returncode == 0
    for command in ("check", "test"):
        result = deskbell(command, "--config", tmp_path / "new", "--data", data)
        assert (result.returncode, result.stderr) == (0, ""), result.stdout


def test_a_chosen_scenario_passes_and_leaves_no_record(office, data, speak):
    write(office, good=MESSAGE, bad=WRONG, heard="Aloud:\n  - audio: oil.wav\n    answer: oil_price")
    soundfile.write(office / "scenarios/oil.wav", speak("What do you charge for an oil change?"), RATE)
    results = json_lines("test", "--config", office, "--data", data, "leaves a message", "heard")
    assert [(each["name"], each["passed"]) for each in results] == [
        ("Leaves a message", True),
        ("Aloud", True),
    ]
    assert json_lines("calls", "--data", data) == []


def test_each_failure_has_its_line(office, data):
    after_the_end = "Too late:\n  - hears: Goodbye.\n  - hears: Hello?\n    tool: none"
    write(office, a=WRONG, b=MESSAGE.replace("(312) 555-0143", "312 555 0144"), c=after_the_end)
    result = deskbell("test", "--config", office, "--data", data)
    assert (result.returncode, result.stderr) == (1, "3 of 3 scenarios failed.\n")
    prefix = f"{office}/scenarios/"
    failures = [line.removeprefix(prefix) for line in result.stdout.splitlines() if line.startswith(prefix)]
    assert [line.split(": ")[0] for line in failures] == [
        *(f"a.yaml:{n}" for n in range(3, 10)),
        "b.yaml:12",
        "c.yaml:3",
    ]
    assert failures[0] == "a.yaml:3: answer: expected towing, got oil_price"
    assert failures[7] == "b.yaml:12: args.phone: expected 312 555 0144, got +13125550143"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (WRONG.replace("towing", "towng"), ":3: unknown answer 'towng'; did you mean 'towing'"),
        (WRONG.replace("parts", "prts"), ":4: unknown tool"),
        (WRONG.replace("towing", ""), ":2: 'answer' is blank"),
        (WRONG.replace("never_says", "never_say"), ":7: unknown key"),
        (WRONG.replace("hears: This", "says: This"), ":10: 'hears' is missing"),
        (WRONG.replace("hears: This", "audio: This"), ":10: no such file"),
        (MESSAGE.replace("{name:", "{nam:"), ":12: unknown parameter 'nam'"),
        (MESSAGE.replace("caller: 312 555 0143", "agent: dsk"), ":2: unknown agent"),
        (MESSAGE.replace("caller: 312 555 0143", "now: 2027-03-05"), ":2: .* needs a time of day"),
        ("Idle:\n  - hears: Hello.", ":1: this scenario expects nothing"),
        ("- hears: Hello.", ":1: start each scenario with its name"),
    ],
    ids=range(11),
)
def test_a_wrong_scenario(office, text, expected):
    write(office, a=text)
    with pytest.raises(OfficeError, match=f"a.yaml{expected}"):
        load_scenarios(office_at(office))


@pytest.mark.parametrize("command", ["check", "test"])
def test_a_wrong_scenario_exits_2(office, data, command):
    write(office, a=WRONG.replace("towing", "towng"))
    assert deskbell(command, "--config", office, "--data", data).returncode == 2


def collide(office, example):
    answer = f"  rescue:\n    examples: [{example}]\n    say: We tow.\n  towing:"
    edit(office / "agents/desk.yaml", "  towing:", answer)


def test_check_warns_of_a_shared_example_with_no_models_and_writes_nothing(office, data, tmp_path):
    collide(office, office_at(office).agents["desk"].answers["towing"].examples[0].upper().strip("?"))
    no_models = os.environ | {"DESKBELL_MODELS": str(tmp_path / "models")}
    result = deskbell("check", "--json", "--config", office, "--data", data, env=no_models)
    assert result.returncode == 0
    assert result.stderr.startswith(f"{office}/agents/desk.yaml:15: warning: ")
    assert json.loads(result.stdout)["agents"]["desk"].keys() >= {"directory", "skills", "passages"}
    assert list(tmp_path.iterdir()) == [office]


def test_check_warns_of_examples_that_mean_the_same(office, data):
    collide(office, "How much does an oil change cost?")
    result = deskbell("check", "--config", office, "--data", data)
    assert result.returncode == 0
    assert re.fullmatch(r".*desk.yaml:\d+: warning: .* is much like an example of .*\n", result.stderr)
    assert not data.exists()


def test_check_embeds_a_text_once_for_all_agents_and_keeps_it_in_a_cache_that_works(
    office, data, monkeypatch
):
    embedded = []

    def embed(self, texts):
        embedded.extend((id(self), text) for text in texts)
        return np.random.default_rng(len(embedded)).normal(0, 0.01, (len(texts), self.dimensions))

    def times_embedded():
        embedded.clear()
        check.run(Namespace(config=office, data=data, json=False))
        return set(Counter(embedded).values())

    monkeypatch.setattr(Embedder, "embed", embed)
    (office / "agents/desk.yaml").copy(office / "agents/twin.yaml")
    Cache(data).close()
    assert [times_embedded(), times_embedded()] == [{1}, set()]
    (data / "cache.db").write_text("damaged" * 100)
    assert times_embedded() == {1}
