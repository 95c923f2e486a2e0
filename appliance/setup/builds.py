"""Runs the recipes, so that a build is either complete and importable or absent."""

import hashlib
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from appliance.setup import cuda_recipes, native, pip_recipes, pjproject, pjsua2_recipe
from appliance.setup.workshop import Report, Workshop, open_workshop


@dataclass(frozen=True)
class Recipe:
    name: native.Name
    build: Callable[[Workshop, Path], None]  # fills the folder that it is given
    proof: str  # Python that fails unless the result works
    users_source: Callable[[], Path | None] = lambda: None
    portable: bool = False

    @property
    def folder(self) -> Path:
        return native.destination(self.name, portable=True) if self.portable else native.folder(self.name)


RECIPES = (
    Recipe("pjsua2", pjsua2_recipe.build, "import pjsua2", pjproject.users_tarball),
    Recipe("llama_cpp", pip_recipes.build_llama_cpp, "import llama_cpp; llama_cpp.llama_backend_init()"),
    Recipe("systemd", pip_recipes.build_systemd, "import systemd.daemon, systemd.journal"),
    Recipe("pyaudio", pip_recipes.build_pyaudio, "import pyaudio"),
)
CUDA_RECIPES = (
    Recipe(
        "cuda",
        cuda_recipes.install_wheels,
        "from appliance.engines.selfcheck import check_speech_on_cuda as check; check()",
    ),
    Recipe(
        "llama_cpp_cuda",
        cuda_recipes.build_llama_cpp,
        "import llama_cpp; assert llama_cpp.llama_supports_gpu_offload(), 'llama.cpp finds no GPU'",
    ),
)
# For an image, which runs on other CPUs than the one that builds it.
PORTABLE_RECIPES = tuple(
    replace(recipe, build=pip_recipes.build_portable_llama_cpp, portable=True)
    if recipe.name == "llama_cpp"
    else recipe
    for recipe in RECIPES
)


def is_built(recipe: Recipe) -> bool:
    """Any complete build will do, unless the user names a source that it was not made from."""
    return (recipe.folder / _stamp(recipe)).exists()


def build(recipe: Recipe, report: Report) -> None:
    with open_workshop(recipe.name, report) as shop:
        if is_built(recipe):  # by the set-up that this one waited for
            return
        report(f"Building {recipe.name}; the log is {shop.log}")
        result = shop.folder / "result"
        result.mkdir()
        recipe.build(shop, result)
        shop.run(
            sys.executable,
            "-c",
            recipe.proof,
            cwd=shop.folder,
            PYTHONPATH=str(result),
            **native.cuda_environment(),
        )
        (result / _stamp(recipe)).touch()
        shop.run("sync", "--file-system", result)  # or a power cut could leave a folder of empty files
        destination = recipe.folder
        if destination.exists():
            destination.rename(shop.folder / "replaced")
        result.rename(destination)


def _stamp(recipe: Recipe) -> str:
    """The path within a build that records the user's source. Without one, the build's own folder."""
    source = recipe.users_source()
    return f"from-{hashlib.sha256(source.read_bytes()).hexdigest()}" if source else "."
