"""Finding the native builds, and what the real ones must be able to do."""

import subprocess
import sys
import textwrap

import pytest

from appliance.errors import DeskbellError
from appliance.setup import native


def run_with(name, code):
    """In a process of its own, because PJSIP starts only once in each."""
    program = f"from appliance.setup import native; native.activate({name!r})\n{textwrap.dedent(code)}"
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stdout.splitlines()[-1]


def test_a_missing_build_names_the_command_that_makes_it(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    with pytest.raises(DeskbellError, match="deskbell setup"):
        native.activate("pjsua2")


@pytest.mark.parametrize(
    ("one", "other", "share_a_build"),
    [
        ("flags\t: sse2 avx2 avx512f", "flags\t: sse2 avx2", False),
        ("flags\t: sse2 avx2", "flags\t: avx2 sse2 md_clear hypervisor", True),
        ("Features\t: fp asimd asimddp", "Features\t: fp asimd", False),
    ],
)
def test_only_the_instruction_set_tells_cpus_apart(tmp_path, one, other, share_a_build):
    def fingerprint(listing):
        (tmp_path / "cpuinfo").write_text(f"processor\t: 0\n{listing}\n")
        return native.cpu_fingerprint(tmp_path / "cpuinfo")

    assert (fingerprint(one) == fingerprint(other)) == share_a_build


def test_another_cpu_needs_only_llama_cpp_rebuilt(monkeypatch):
    before = {name: native.folder(name) for name in native.RELEASES}
    monkeypatch.setattr(native, "cpu_fingerprint", lambda: "another")
    assert [name for name in before if native.folder(name) != before[name]] == ["llama_cpp", "llama_cpp_cuda"]


@pytest.mark.parametrize(
    ("listing", "runs_it"),
    [
        ("flags\t: sse2", True),
        ("Features\t: fp asimd atomics fphp asimdhp asimdrdm asimddp", True),  # Raspberry Pi 5
        ("Features\t: fp asimd evtstrm crc32 cpuid", False),  # Raspberry Pi 4
    ],
)
def test_a_portable_build_serves_until_this_cpu_has_its_own(tmp_path, monkeypatch, listing, runs_it):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr(native, "_CPUINFO", tmp_path / "cpuinfo")
    (tmp_path / "cpuinfo").write_text(listing)
    own, portable = native.destination("llama_cpp"), native.destination("llama_cpp", portable=True)
    portable.mkdir(parents=True)
    assert native.folder("llama_cpp") == (portable if runs_it else own)
    own.mkdir()
    assert native.folder("llama_cpp") == own


def test_pjsip_has_only_the_phone_codecs_with_tls_and_srtp():
    code = """
        import pjsua2 as pj
        endpoint, config = pj.Endpoint(), pj.EpConfig()
        config.logConfig.consoleLevel = 0
        endpoint.libCreate()
        endpoint.libInit(config)
        codecs = sorted(codec.codecId.split("/")[0] for codec in endpoint.codecEnum2())
        tls = len(endpoint.utilSslGetAvailableCiphers()) > 0
        srtp = "AES_CM_128_HMAC_SHA1_80" in endpoint.srtpCryptoEnum()
        endpoint.libDestroy()
        print(*codecs, tls, srtp)
    """
    assert run_with("pjsua2", code) == "G722 PCMA PCMU True True"


def test_pjsip_copies_a_frame_in_and_out_whole():
    code = """
        import pjsua2 as pj
        frame, copy = pj.ByteVector(), bytearray(4)
        frame.assign_from_bytes(b"ring")
        frame.copy_to_bytearray(copy)
        print(copy.decode())
    """
    assert run_with("pjsua2", code) == "ring"


def test_llama_cpp_is_built_without_the_libraries_that_nothing_loads():
    libraries = {
        path.name.partition(".")[0] for path in native.folder("llama_cpp").glob("llama_cpp/lib/*.so")
    }
    assert libraries == {"libggml", "libggml-base", "libggml-cpu", "libllama"}


def test_llama_cpp_is_the_pinned_release():
    version, _ = native.RELEASES["llama_cpp"]
    assert run_with("llama_cpp", "import llama_cpp; print(llama_cpp.__version__)") == version


def test_the_journal_binding_loads():
    code = "from systemd import journal; print(journal.LOG_INFO)"
    assert run_with("systemd", code) == "6"
