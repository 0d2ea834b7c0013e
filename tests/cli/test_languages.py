"""ZSL, GLSL, SPIR-V and CUDA sources, and `weft embed`."""

import random
import re
import shutil
import struct
import subprocess

import numpy as np
import pytest
from conftest import PROGRAM, Weft, assert_agrees

ZSL = """push Terms { n: u32, scale: f32 }
@workgroup_size(64)
kernel scale(p: Terms, src: device buffer<f32>, dst: device mut buffer<f32>, id: global_id) {
    let i = id.x
    if i < p.n { dst[i] = src[i] * p.scale }
}
"""

GLSL = """#version 450
layout(local_size_x = 64) in;
layout(constant_id = 3) const float bias = 0;
layout(set = 0, binding = 0) readonly buffer Source { float src[]; };
layout(set = 0, binding = 1) buffer Target { float data[]; } dst;
layout(push_constant) uniform Terms { uint n; float scale; } p;
void main() {
  uint i = gl_GlobalInvocationID.x;
  if (i < p.n) dst.data[i] = src[i] * p.scale + bias;
}
"""

TABLE = """#version 450
layout(local_size_x = 4) in;
layout(set = 0, binding = 0) buffer Row { float data[]; } rows[];
layout(push_constant) uniform Pick { uint from; uint to; } pick;
void main() {
  uint i = gl_LocalInvocationIndex;
  rows[pick.to].data[i] = -rows[pick.from].data[i];
}
"""

STAGES = """push View { mvp: mat4x4<f32> }
vertex place(@location(0) point: f32x3, @location(1) kind: u32, view: View) -> (f32x4, f32x3, u32) {
    (view.mvp * point.extend(1.0), normalize(point), kind)
}
fragment paint(@location(0) tint: f32x3, @location(1) kind: u32,
               light: device buffer<f32>) -> f32x4 {
    (tint * light[kind]).extend(1.0)
}
"""

SOURCE = np.arange(100, dtype=np.float32)
SCALE = ["src=src.npy", "dst=f32[100]", "p.n=100", "p.scale=2.5", "--threads", "100"]


@pytest.fixture
def vulkan(weft: Weft) -> list[str]:
    weft.require("vulkan")
    return ["--device", "vulkan"]


@pytest.fixture
def module(weft: Weft) -> bytes:
    weft("compile", weft.write("k.comp", GLSL), "--to", "spirv", "-o", "k.spv")
    return weft.files()["k.spv"]


def scaled(weft: Weft, file: str, *more: str) -> np.ndarray:
    weft.values(src=SOURCE)
    weft("run", file, *SCALE, *more, "--out", "dst=dst.npy")
    return weft.load("dst.npy")


def test_zsl_runs_whatever_its_line_ends(weft: Weft) -> None:
    for text in [ZSL, "\ufeff" + ZSL.replace("\n", "\r\n"), ZSL.replace("\n", " ")]:
        assert_agrees(scaled(weft, weft.write("k.zsl", text)), SOURCE * np.float32(2.5))
    assert "__global__" in weft("compile", "k.zsl", "--to", "cuda").stdout


def test_zsl_stages_become_valid_spirv(weft: Weft) -> None:
    for entry, words in [("place", ["Vertex", "Position"]), ("paint", ["Fragment", "Flat"])]:
        weft(
            "compile", weft.write("k.zsl", STAGES), "--entry", entry, "--to", "spirv", "-o", "k.spv"
        )
        text = weft("disasm", "k.spv").stdout
        assert all(word in text for word in words)


def test_the_checker_names_the_lines_of_zsl(weft: Weft) -> None:
    racy = (
        "@workgroup_size(2)\nkernel k(x: device mut buffer<u32>, id: global_id) {\n x[0] = id.x\n}"
    )
    run = ["x=u32[1]", "--groups", "1", "--device", "check"]
    message = weft.refusal("run", weft.write("k.zsl", racy), *run)
    assert "k.zsl:3:" in message
    assert "data race" in message


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("p.n", "p.m", "5:14: error: 'p' has no field 'm'"),
        ("dst[i] =", "src[i] =", "5:18: error: 'src' is read-only"),
        ("src[i] * p.scale", "i", "5:27: error: an element of 'dst' must be f32, not u32"),
        ("id.x", "sqr(2.0)", "4:13: error: unknown function 'sqr'; did you mean 'sqrt'"),
        ("dst[i] = src[i] * p.scale", "barrier()", "5:18: error: .*uniform"),
        ("id.x", "(" * 5000, "4:.*the limit on expression nesting"),
        ("let i", "if true {" * 5000, "4:.*the limit on block nesting"),
        ("id.x", "99999999999", "4:13: error: "),
        (ZSL, "", "1:1: error: expected an entry point"),
    ],
    ids=range(9),
)
def test_faults_in_zsl_are_located(weft: Weft, old: str, new: str, message: str) -> None:
    assert re.match(
        "k.zsl:" + message, weft.refusal("check", weft.write("k.zsl", ZSL.replace(old, new)))
    )


def test_long_zsl_compiles(weft: Weft) -> None:
    lines = "x = x * 3 + 1\n" * 20000 + "x = " + "x + " * 20000 + "1\n"
    text = f"kernel k(dst: device mut buffer<u32>) {{ let x = dst[0]\n{lines}dst[0] = x }}"
    weft("compile", weft.write("k.zsl", text), "--to", "spirv", "-o", "k.spv")


def test_damaged_zsl_never_crashes(weft: Weft) -> None:
    generator = random.Random(1)
    files = []
    for number in range(400):
        tokens = re.findall(r"\w+|\S", generator.choice([ZSL, STAGES]).replace("->", "\0"))
        at = generator.randrange(len(tokens))
        tokens[at : at + generator.randrange(2)] = generator.sample(tokens, generator.randrange(3))
        files.append(weft.write(f"{number}.zsl", " ".join(tokens).replace("\0", "->")))
    messages = re.findall(r"(?m)^\d+\.zsl:1:\d+: error: |^weft: ", weft.refusal("check", *files))
    assert len(messages) > 300
    assert "weft: " not in messages


def test_glsl_and_its_spirv_run_by_name(weft: Weft, vulkan: list[str], module: bytes) -> None:
    swapped = np.frombuffer(module, np.uint32).byteswap().tobytes()
    marked = "\ufeff" + GLSL.replace("\n", "\r\n")
    for file in [weft.write("k.comp", marked), "k.spv", weft.write("swapped.spv", swapped)]:
        assert_agrees(scaled(weft, file, *vulkan), SOURCE * np.float32(2.5))
    for bias in ["bias=1", "3=1"]:
        assert_agrees(scaled(weft, "k.spv", bias, *vulkan), SOURCE * np.float32(2.5) + 1)


def test_blocks_and_members_are_names_too(weft: Weft, vulkan: list[str], module: bytes) -> None:
    values = ["Source=1,2", "data=f32[2]", "n=2", "Terms.scale=3", "--groups", "1", *vulkan]
    assert weft("run", "k.comp", *values, "--print", "dst.data").stdout == "3.0 6.0\n"
    assert "two names" in weft.refusal("run", "k.comp", "dst=f32[2]", *values)


def test_a_module_without_names_is_bound_by_number(
    weft: Weft, vulkan: list[str], module: bytes
) -> None:
    stripped, at = module[:20], 20
    while at < len(module):
        op, count = struct.unpack_from("<HH", module, at)
        stripped += b"" if op in (5, 6) else module[at : at + 4 * count]
        at += 4 * count
    values = ["binding0=1,2", "binding1=f32[2]", "push=2,3", "--groups", "1", *vulkan]
    assert (
        weft("run", weft.write("bare.spv", stripped), *values, "--print", "binding1").stdout
        == "3.0 6.0\n"
    )


@pytest.mark.parametrize("flags", ["vulkan1.0", "vulkan1.3", "vulkan1.2 -gVS"])
def test_modules_of_every_version_run(weft: Weft, vulkan: list[str], flags: str) -> None:
    if shutil.which("glslangValidator") is None:
        pytest.skip("glslangValidator is not installed")
    command = ["glslangValidator", weft.write("k.comp", GLSL), "-o", "k.spv", "--target-env"]
    subprocess.run([*command, *flags.split()], cwd=weft.folder, capture_output=True, check=True)
    assert_agrees(scaled(weft, "k.spv", *vulkan), SOURCE * np.float32(2.5))


def test_a_table_takes_its_buffers_by_number(weft: Weft, vulkan: list[str]) -> None:
    run = ["run", weft.write("k.comp", TABLE), "pick=1,0", "--groups", "1", *vulkan]
    result = weft(*run, "rows[0]=f32[4]", "rows[1]=1,2,3,4", "--print", "rows[0]")
    assert result.stdout == "-1.0 -2.0 -3.0 -4.0\n"
    assert "'rows[0]'" in weft.refusal(*run, "rows[1]=f32[4]")
    assert "is a table" in weft.refusal(*run, "rows=f32[4]")


def test_auto_finds_vulkan_and_a_named_device_is_never_replaced(
    weft: Weft, vulkan: list[str], module: bytes
) -> None:
    assert_agrees(scaled(weft, "k.spv", "--device", "auto"), SOURCE * np.float32(2.5))
    assert "only on vulkan" in weft.refusal("run", "k.comp", *SCALE, "--device", "cpu")
    assert "can only become spirv" in weft.refusal("compile", "k.comp", "--to", "cuda")


def test_what_a_device_cannot_run_is_refused(weft: Weft, vulkan: list[str]) -> None:
    clock = "#extension GL_EXT_shader_realtime_clock : require\nshared uint t;"
    for text, message in [
        (clock + "void main() { t = clockRealtime2x32EXT().x; }", "capability ShaderClockKHR"),
        ("shared uint t[1 << 20]; void main() { t[0] = 1; }", "bytes of workgroup memory"),
        ("layout(r32f) uniform image2D i; void main() { imageSize(i); }", "'i', a texture"),
        ("layout(local_size_x_id = 0) in; void main() {}", "is 0 by 1 by 1"),
    ]:
        overrides = ["0=0"] if "_id" in text else []
        file = weft.write("k.comp", "#version 450\n" + text)
        assert message in weft.refusal("run", file, *overrides, "--groups", "1", *vulkan)


def test_faults_in_glsl_are_located(weft: Weft) -> None:
    message = weft.refusal("check", weft.write("k.comp", GLSL.replace("+ bias", "+ OFFSET")))
    assert message.startswith("k.comp:9:49: error: 'OFFSET' : undeclared identifier\n  if (i")
    weft("check", "k.comp", "-D", "OFFSET=2")
    weft.write("part.glsl", "\nint f() { return nothing; }\n")
    weft.write("k.comp", '#version 450\n#include "part.glsl"\nvoid main() {}')
    assert weft.refusal("check", "k.comp").startswith("part.glsl:2:18: error: ")
    for text in ["", '#include "k.comp"\n', "\0\x01", "void main() { int x = " + "(" * 100000]:
        assert re.match(
            r"k.comp:\d+:\d+: error: ", weft.refusal("check", weft.write("k.comp", text))
        )


def test_glsl_that_overflows_the_stack_of_glslang_gets_a_message(weft: Weft) -> None:
    text = "#version 450\nshared int x; void main() { x = " + "x+" * 300000 + "1; }"
    assert "limit" in weft.refusal("check", weft.write("k.comp", text))


def test_damaged_spirv_gets_a_message(weft: Weft, module: bytes) -> None:
    generator = random.Random(2)
    refused = 0
    for _ in range(40):
        words = np.frombuffer(module, np.uint32).copy()
        words[generator.randrange(len(words))] = generator.choice([0, 1, 9, 1 << 16, (1 << 32) - 1])
        file = weft.write("bad.spv", words.tobytes())
        command = [str(PROGRAM), "embed", file, "-o", "bad.hpp"]
        result = subprocess.run(command, cwd=weft.folder, capture_output=True, check=False)
        assert result.returncode == 0 or (result.returncode == 1 and b"bad.spv" in result.stderr)
        refused += result.returncode
    assert refused > 20
    assert "cut short" in weft.refusal("run", weft.write("bad.spv", module[:-1]), "--groups", "1")


def test_cuda_is_checked_without_a_device(weft: Weft) -> None:
    weft.write("part.cuh", "#include <cuda_fp16.h>\n__device__ half one() { return ONE; }\n")
    weft.write("k.cu", '#include "part.cuh"\n__global__ void k(half* x) { *x = one(); }\n')
    message = weft.refusal("check", "k.cu")
    if "NVRTC was not found" in message or "not built in" in message or "cuda_fp16" in message:
        pytest.skip(message)
    assert message.startswith("part.cuh:2:32: error: ")
    weft("check", "k.cu", "-D", "ONE=1.0f")
    assert "only on cuda" in weft.refusal("run", "k.cu", "--groups", "1", "--device", "cpu")


def test_embed_refuses_one_file_for_both_outputs(weft: Weft) -> None:
    words = ["embed", weft.write("k.zsl", ZSL), "-o", "k.hpp", "--depfile", "./k.hpp"]
    assert "both name" in weft.refusal(*words, status=2)
    assert "k.hpp" not in weft.files()


def test_embed_leaves_a_header_alone_unless_it_has_a_new_one(weft: Weft) -> None:
    embed = ["embed", weft.write("k.zsl", ZSL), "-o", "k.hpp"]
    weft(*embed)
    header = weft.folder / "k.hpp"
    text, time = header.read_text(), header.stat().st_mtime_ns
    assert "static_assert(offsetof(Terms, scale) == 4);" in text
    assert str(weft.folder) not in text
    weft("embed", str(weft.folder / "k.zsl"), "-o", "k.hpp")
    assert "--to" in weft.refusal(*embed, "--to", "metal", status=2)
    assert "namespace" in weft.refusal(*embed, "--namespace", "a::class", status=2)
    assert "replace" in weft.refusal("embed", "k.zsl", "-o", "k.zsl", status=2)
    weft.write("k.zsl", ZSL.replace("p.n", "p.m"))
    assert weft.refusal(*embed).startswith("k.zsl:5:")
    assert (header.read_text(), header.stat().st_mtime_ns) == (text, time)
