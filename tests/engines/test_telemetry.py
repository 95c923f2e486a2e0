import os
import subprocess
import sys

from appliance.engines.catalog import default_for, installed_path

USE = "import sys, appliance.engines.runtime as runtime; runtime.open_session(sys.argv[1], 1)"


def test_onnxruntime_keeps_no_device_id_and_no_events(tmp_path):
    bare = {"HOME": str(tmp_path), "PATH": os.environ["PATH"]}
    subprocess.run([sys.executable, "-c", USE, installed_path(default_for("vad"))], env=bare, check=True)
    assert list(tmp_path.iterdir()) == []
