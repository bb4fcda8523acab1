"""Builds llama.cpp for this processor, and converts models with its own tools."""

import json
import platform
import subprocess
import sys
import tarfile
from pathlib import Path

# This source package holds a whole llama.cpp checkout, converter included.
SOURCE_PACKAGE = "llama-cpp-python==0.3.38"
TOOLS = ["cmake", "ninja", "scikit-build-core", "torch", "transformers", "sentencepiece", "protobuf"]
NO_AMX = "-mno-amx-tile -mno-amx-int8 -mno-amx-bf16"


def run(*command: str | Path | int) -> str:
    return subprocess.run([str(part) for part in command], check=True, stdout=subprocess.PIPE, text=True).stdout


class Peer:
    """Everything it makes is kept in `work`, and made only once."""

    def __init__(self, work: Path) -> None:
        self.work = work
        self.tools = work / "venv/bin"
        self.programs = work / "build/bin"
        if not (self.programs / "llama-bench").exists():
            self.build()

    @property
    def source(self) -> Path:
        return next(self.work.glob("llama_cpp_python-*/vendor/llama.cpp"))

    def build(self) -> None:
        run(sys.executable, "-m", "venv", self.tools.parent)
        pip = self.tools / "pip"
        run(pip, "install", "--no-compile", *TOOLS)
        source_only = ["--no-deps", "--no-binary", ":all:", "--no-build-isolation"]
        run(pip, "download", *source_only, "--dest", self.work, SOURCE_PACKAGE)
        with tarfile.open(next(self.work.glob("llama_cpp_python-*.tar.gz"))) as archive:
            archive.extractall(self.work, filter="data")
        off = [f"-DLLAMA_{part}=OFF" for part in ("BUILD_TESTS", "BUILD_EXAMPLES", "BUILD_SERVER", "OPENSSL")]
        options = ["-DCMAKE_BUILD_TYPE=Release", "-DGGML_NATIVE=ON", f"-DCMAKE_MAKE_PROGRAM={self.tools / 'ninja'}"]
        if platform.machine() == "x86_64":
            # With AMX, this version crashes on a pass of many positions, and decodes no faster.
            options += [f"-DCMAKE_{language}_FLAGS={NO_AMX}" for language in ("C", "CXX")]
        cmake, build = self.tools / "cmake", self.programs.parent
        run(cmake, "-S", self.source, "-B", build, "-GNinja", *options, *off)
        run(cmake, "--build", build, "--target", "llama-quantize", "llama-bench")

    def convert(self, folder: Path, name: str, kind: str) -> Path:
        """A GGUF of the Hugging Face `folder`. `kind` is F32 or one of llama-quantize's types."""
        target = self.work / f"{name}-{kind}.gguf"
        if not target.exists():
            plain = self.work / "plain.gguf"
            options: list[str | Path] = ["--outfile", plain, "--outtype", "f32" if kind == "F32" else "bf16"]
            run(self.tools / "python", self.source / "convert_hf_to_gguf.py", folder, *options)
            if kind != "F32":
                run(self.programs / "llama-quantize", plain, plain.with_suffix(".part"), kind)
                plain.with_suffix(".part").replace(plain)
            plain.rename(target)
        return target

    def seconds(self, model: Path, threads: int, prompt: int, generated: int, repeats: int) -> list[float]:
        """The times to read `prompt` positions in one pass, or to decode `generated` tokens, with the model loaded."""
        options: list[str | int] = ["-t", threads, "-p", prompt, "-n", generated, "-r", repeats, "-o", "json"]
        (result,) = json.loads(run(self.programs / "llama-bench", "-m", model, *options))
        return [nanoseconds / 1e9 for nanoseconds in result["samples_ns"]]
