"""`weft compile --to spirv` and `weft disasm`."""

import random
import struct

import pytest
from conftest import Weft

KERNEL = """
@group(1) @binding(3) var<storage, read_write> signal: array<f32>;
override rate: f32 = 1;
@compute @workgroup_size(64) fn damp(@builtin(global_invocation_id) id: vec3u) {
  signal[id.x] *= rate;
}
"""


@pytest.fixture
def module(weft: Weft) -> bytes:
    weft("compile", weft.write("k.wgsl", KERNEL), "rate=0.25", "--to", "spirv", "-o", "k.spv")
    return weft.files()["k.spv"]


def test_a_compiled_module_is_valid_and_keeps_its_names(weft: Weft, module: bytes) -> None:
    result = weft("disasm", "k.spv")
    assert result.stderr == ""
    for line in ['GLCompute %damp "damp"', "%signal DescriptorSet 1", "%signal Binding 3", " 0.25"]:
        assert line in result.stdout


def test_without_an_output_file_the_module_goes_to_standard_output(
    weft: Weft, module: bytes
) -> None:
    assert weft("compile", "k.wgsl", "rate=0.25", "--to", "spirv", text=False).stdout == module


def test_an_invalid_module_is_printed_and_refused(weft: Weft, module: bytes) -> None:
    capability_shader = struct.pack("<II", 2 << 16 | 17, 1)
    result = weft("disasm", weft.write("bad.spv", module.replace(capability_shader, b"")), status=1)
    assert "OpEntryPoint" in result.stdout
    assert "'bad.spv' is not valid for Vulkan 1.3" in result.stderr
    assert "Shader" in result.stderr


def test_what_is_not_a_module_is_refused(weft: Weft, module: bytes) -> None:
    for contents, message in [
        (b"", "'bad.spv' is not SPIR-V"),
        (KERNEL.encode(), "'bad.spv' is not SPIR-V"),
        (module[:8], "'bad.spv' is cut short: it has 8 bytes"),
        (module[:-1], "'bad.spv' is cut short"),
        (module[:24], "cannot disassemble 'bad.spv': End of input"),
        (module[:20] + bytes(8), "cannot disassemble 'bad.spv': Invalid instruction word count"),
    ]:
        assert message in weft.refusal("disasm", weft.write("bad.spv", contents))
    assert "absent.spv" in weft.refusal("disasm", "absent.spv")


def test_a_damaged_module_never_crashes(weft: Weft, module: bytes) -> None:
    generator = random.Random(1)
    for _ in range(40):
        damaged = bytearray(module[:-4])  # without its last instruction it cannot be valid
        damaged[generator.randrange(len(damaged))] = generator.randrange(256)
        assert (
            "bad.spv"
            in weft(
                "disasm", weft.write("bad.spv", bytes(damaged)), status=1, errors="replace"
            ).stderr
        )
