"""Vertex and fragment shaders, textures and long sources, through the command."""

import re
import shutil
import subprocess
import sys

import numpy as np
import pytest
from conftest import PROGRAM, ROOT, Weft

SHADER = """
@group(0) @binding(0) var picture: texture_2d<f32>;
@group(0) @binding(1) var linear: sampler;
var<storage, read_write> size: vec2u;
@vertex fn place(@location(0) at: vec2f) -> @builtin(position) vec4f { return vec4(at, 0, 1); }
@fragment fn shade(@builtin(position) at: vec4f) -> @location(0) vec4f {
  return textureSample(picture, linear, at.xy);  // a comment
}
@compute @workgroup_size(1) fn measure() { size = textureDimensions(picture); }
"""


def spirv(weft: Weft, source: str, *options: str) -> bytes:
    weft("compile", weft.write("s.wgsl", source), "--to", "spirv", "-o", "s.spv", *options)
    return weft.files()["s.spv"]


@pytest.mark.parametrize(
    ("entry", "model"), [("place", "Vertex"), ("shade", "Fragment"), ("measure", "GLCompute")]
)
def test_each_stage_compiles_to_valid_spirv(weft: Weft, entry: str, model: str) -> None:
    spirv(weft, SHADER, "--entry", entry)
    assert f'OpEntryPoint {model} %{entry} "{entry}"' in weft("disasm", "s.spv").stdout


def test_a_byte_order_mark_and_crlf_change_nothing(weft: Weft) -> None:
    marked = "\ufeff" + SHADER.replace("\n", "\r\n")
    assert spirv(weft, marked, "--entry", "shade") == spirv(weft, SHADER, "--entry", "shade")


def test_devices_and_cuda_say_why_they_take_no_fragment_shader(weft: Weft) -> None:
    file = weft.write("s.wgsl", SHADER)
    reason = "'shade' is a fragment shader"
    assert reason in weft.refusal("run", file, "--entry", "shade", "--groups", "1")
    message = weft.refusal("compile", file, "--entry", "shade", "--to", "cuda")
    assert message.startswith("s.wgsl:")
    assert reason in message


def test_the_command_says_that_it_has_no_textures_to_give(weft: Weft) -> None:
    words = ["run", weft.write("s.wgsl", SHADER), "--entry", "measure", "--groups", "1"]
    for values in ([], ["picture=1"]):
        assert "'picture', a texture, which only a program" in weft.refusal(*words, *values)


def test_cuda_takes_a_texture_as_a_buffer_and_a_view(weft: Weft) -> None:
    file = weft.write("s.wgsl", SHADER)
    code = weft("compile", file, "--entry", "measure", "--to", "cuda").stdout
    assert "picture_view" in code


def test_a_kernel_runs_only_with_the_subgroup_size_that_it_asks_for(weft: Weft) -> None:
    file = weft.write(
        "k.wgsl",
        """enable subgroup_size_control;
        override width: u32;
        var<storage, read_write> out: u32;
        @compute @workgroup_size(64) @subgroup_size(width)
        fn main(@builtin(subgroup_size) n: u32, @builtin(local_invocation_index) me: u32) {
          if me == 0 { out = n; }
        }""",
    )
    run = ["run", file, "out=u32[1]", "--groups", "1", "--out", "out=out.npy"]
    offered = re.search(r"have (\d+) invocations", weft.refusal(*run, "width=2"))
    assert offered
    weft(*run, f"width={offered[1]}")
    assert weft.load("out.npy") == int(offered[1])
    assert "not a multiple of @subgroup_size(128)" in weft.refusal(*run, "width=128")


def test_a_buffer_takes_values_of_any_type(weft: Weft) -> None:
    file = weft.write(
        "k.wgsl",
        """var<storage, read_write> bytes: buffer;
        @compute @workgroup_size(1) fn main() { *bufferView<f64>(&bytes, 8) *= 3; }""",
    )
    values = weft.values(bytes=np.array([1.5, 2.5]))
    assert weft("run", file, *values, "--groups", "1", "--out", "bytes=out.npy").stderr == ""
    assert weft.load("out.npy").tolist() == [1.5, 7.5]


def test_a_function_of_20000_lines_compiles_and_runs(weft: Weft) -> None:
    lines = "".join(f"  x = x * 3 + {i};\n" for i in range(20000))
    source = f"""var<storage, read_write> state: u32;
    @compute @workgroup_size(1) fn main() {{ var x = state;\n{lines} state = x; }}"""
    spirv(weft, source)
    assert weft("disasm", "s.spv").stdout.count("OpIMul") == 20000
    weft("compile", "s.wgsl", "--to", "cuda", "-o", "s.cu")
    weft("run", "s.wgsl", "state=1", "--groups", "1", "--device", "check", "--out", "state=x.npy")
    expected = 1
    for i in range(20000):
        expected = (expected * 3 + i) % 2**32
    assert weft.load("x.npy") == expected


@pytest.mark.skipif(shutil.which("spirv-val") is None, reason="it needs spirv-val")
def test_the_corpus_script_counts_shaders_and_fails_on_a_refusal(weft: Weft) -> None:
    def check() -> subprocess.CompletedProcess[str]:
        script = [sys.executable, ROOT / "scripts" / "check_corpus.py"]
        command = [*script, "--program", PROGRAM, "--no-cuda", weft.folder]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    weft.write("good.wgsl", SHADER)
    weft.write("1234-skipped.wgsl", "not WGSL")
    result = check()
    assert result.returncode == 0, result.stdout + result.stderr
    assert re.search(r"of 3 entry points: median \d", result.stdout)
    weft.write("bad.wgsl", "fn f() { discard }")
    result = check()
    assert result.returncode == 1
    assert "bad.wgsl:1:18" in result.stdout
