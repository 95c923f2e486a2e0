"""The default recogniser and voice behind OpenAI's API, for a box that is too slow to run them itself."""

import contextlib
import io
import threading

import soundfile
from flask import Flask, request
from werkzeug.serving import make_server

from appliance.audio.pcm import RATE
from appliance.engines.catalog import default_for, installed_path
from appliance.engines.stt import Recogniser


@contextlib.contextmanager
def speech_server(host, port, voice):
    app, recogniser = Flask(__name__), Recogniser(installed_path(default_for("stt")))

    @app.post("/v1/audio/transcriptions")
    def transcribe():
        samples, _ = soundfile.read(io.BytesIO(request.files["file"].read()), dtype="float32")
        return {"text": recogniser.transcribe(samples)}

    @app.post("/v1/audio/speech")
    def speak():
        soundfile.write(wav := io.BytesIO(), voice.speak(request.json["input"]), RATE, format="WAV")
        return wav.getvalue()

    server = make_server(host, port, app)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    try:
        yield
    finally:
        server.shutdown()
