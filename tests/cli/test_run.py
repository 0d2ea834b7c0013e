"""`weft run`: how values reach a kernel and come back."""

import numpy as np
import pytest
from conftest import Weft, assert_agrees

SCALE = """
struct Params { scale: f32, shift: vec3i, count: u32 }
var<uniform> params: Params;
var<storage> src: array<f32>;
var<storage, read_write> dst: array<f32>;
var<storage> spare: array<u32>;
override bias = 0.0;

@compute @workgroup_size(4) fn main(@builtin(global_invocation_id) id: vec3u) {
  if id.x < params.count { dst[id.x] = src[id.x] * params.scale + f32(params.shift.z) + bias; }
}
"""
MEMBERS = ["params.scale=2", "params.shift=0,0,-1", "params.count=3"]
BUFFERS = ["src=1,2,3", "dst=f32[3]"]
COUNT = """
var<storage, read_write> total: atomic<u32>;
@compute @workgroup_size(4, 2) fn one() { atomicAdd(&total, 1u); }
@compute @workgroup_size(1) fn ten() { atomicAdd(&total, 10u); }
"""


def scale(weft: Weft, *words: str) -> list[str]:
    return ["run", weft.write("scale.wgsl", SCALE), *words, "--threads", "3"]


def test_members_vectors_zeros_and_overrides_reach_the_kernel(weft: Weft) -> None:
    result = weft(*scale(weft, *MEMBERS, *BUFFERS, "bias=0.5", "--print", "dst"))
    assert (result.stdout, result.stderr) == ("1.5 3.5 5.5\n", "")


def test_numbers_fill_a_whole_structure_in_order(weft: Weft) -> None:
    line = scale(weft, "params=2,0,0,-1,3", *BUFFERS, "--print", "dst", "--print", "params")
    assert weft(*line).stdout == "1.0 3.0 5.0\n2.0 0 0 -1 3\n"


def test_an_arrays_bytes_fill_a_uniform_and_members_are_set_over_them(weft: Weft) -> None:
    params = np.array([np.float32(2).view(np.int32), 0, 0, 0, 0, 0, -1, 3], np.int32)
    line = scale(weft, *weft.values(params=params), *BUFFERS, "--print", "dst")
    assert weft(*line).stdout == "1.0 3.0 5.0\n"
    assert weft(*line, "params.count=2").stdout == "1.0 3.0 0.0\n"


def test_an_array_goes_in_c_order_and_native_byte_order(weft: Weft) -> None:
    src = np.asfortranarray([[1, 2], [3, 4]], ">f4")
    line = scale(weft, *MEMBERS, *weft.values(src=src), "dst=f32[3]", "--print", "dst")
    assert weft(*line).stdout == "1.0 3.0 5.0\n"


def test_out_keeps_the_type_and_shape_of_each_value(weft: Weft) -> None:
    expected = {
        "dst": np.array([1, 3, 5], np.float32).view(np.uint8).reshape(3, 2, 2),
        "src": np.array([1, 2, 3], np.float32),
        "params.scale": np.float32(2),
        "params.shift": np.array([0, 0, -1], np.int32),
        "spare": np.zeros((2, 2), np.uint32),
    }
    outs = [f"--out={name}={name}.npy" for name in expected]
    result = weft(*scale(weft, *MEMBERS, "src=1,2,3", "dst=u8[3,2,2]", "spare=u32[2,2]", *outs))
    assert (result.stdout, result.stderr) == ("", "")
    for name, array in expected.items():
        assert_agrees(weft.load(f"{name}.npy"), array, ulps=0)


def test_a_written_input_changes_its_file_only_if_saved_over_it(weft: Weft) -> None:
    line = scale(weft, *MEMBERS, "src=1,2,3", *weft.values(dst=np.full(4, 9, np.float32)))
    weft(*line)
    assert weft.load("dst.npy").tolist() == [9, 9, 9, 9]
    weft(*line, "--out", "dst=dst.npy")
    assert weft.load("dst.npy").tolist() == [1, 3, 5, 9]


def test_print_leaves_nothing_out(weft: Weft) -> None:
    line = scale(weft, *MEMBERS, "src=1,2,3", "dst=f32[50,40]", "--print", "dst")
    assert weft(*line).stdout.split() == ["1.0", "3.0", "5.0"] + ["0.0"] * 1997


def test_elements_of_another_type_are_warned_of(weft: Weft) -> None:
    message = weft(*scale(weft, *MEMBERS, *weft.values(src=np.ones(3)), "dst=f32[3]")).stderr
    assert all(word in message for word in ["warning", "'src'", "f64", "f32"])


@pytest.mark.parametrize(
    ("options", "total"),
    [
        ("--entry one --groups 3", 24),
        ("--entry one --groups 2,3,4", 192),
        ("--entry one --threads 5,3", 32),
        ("--entry one --threads 0", 0),
        ("--entry ten --threads 5", 50),
    ],
)
def test_the_grid_and_the_entry_point(weft: Weft, options: str, total: int) -> None:
    line = ["run", weft.write("count.wgsl", COUNT), "total=100", "--print", "total"]
    assert weft(*line, *options.split()).stdout == f"{100 + total}\n"


def test_numbers_go_around_padding_in_storage(weft: Weft) -> None:
    source = """
    struct Path { length: u32, points: array<vec3f> }
    var<storage, read_write> path: Path;
    @compute @workgroup_size(1) fn main() {
      path.length = arrayLength(&path.points);
      path.points[1] += path.points[0];
    }"""
    line = ["run", weft.write("k.wgsl", source), "path.length=0", "path.points=1,2,3,4,5,6"]
    result = weft(*line, "--groups", "1", "--print", "path", "--print", "path.length")
    assert result.stdout == "2 1.0 2.0 3.0 5.0 7.0 9.0\n2\n"


@pytest.mark.parametrize(
    ("words", "causes"),
    [
        ([*MEMBERS, "dst=f32[3]"], ["src"]),
        ([*MEMBERS, *BUFFERS, "parms=1"], ["parms", "did you mean 'params'"]),
        ([*MEMBERS, *BUFFERS, "params.scal=1"], ["scal", "did you mean 'scale'"]),
        ([*MEMBERS[:2], *BUFFERS], ["params.count"]),
        ([*MEMBERS[:2], "params.count=-1", *BUFFERS], ["params.count", "-1", "u32"]),
        ([*MEMBERS[:2], "params.count=2.5", *BUFFERS], ["params.count", "2.5", "u32"]),
        ([*MEMBERS[1:], "params.scale=1e99", *BUFFERS], ["params.scale", "f32"]),
        ([*MEMBERS[:2], "params.count=1,2", *BUFFERS], ["params.count", "2"]),
        (["params=f32[2]", *BUFFERS], ["params", "32", "8"]),
        ([*MEMBERS, "src=u8[7]", "dst=f32[3]"], ["src", "7"]),
        ([*MEMBERS, *BUFFERS, "bias=1,2"], ["bias", "one number"]),
        ([*MEMBERS, *BUFFERS, "--entry", "other"], ["other"]),
        ([*MEMBERS, *BUFFERS, "--print", "result"], ["result"]),
        ([*MEMBERS, *BUFFERS, "--out", "result=new.npy"], ["result"]),
        ([*MEMBERS, *BUFFERS, "--out", "params=new.npy"], ["params", "each member"]),
        (["params=2,0,0,1,3", *BUFFERS, "--out", "params=new.npy"], ["params", "several types"]),
        ([*MEMBERS, *BUFFERS, "--out", "src=absent/new.npy"], ["absent/new.npy"]),
        ([*MEMBERS, *BUFFERS, "--out", "src=/dev/full"], ["/dev/full"]),
    ],
    ids=lambda words: " ".join(words[-2:]),
)
def test_a_fault_is_named_and_no_output_changes(
    weft: Weft, words: list[str], causes: list[str]
) -> None:
    line = scale(weft, "--out", f"dst={weft.write('old.npy', 'old')}", *words)
    before = weft.files()
    message = weft.refusal(*line)
    assert all(cause in message for cause in causes), message
    assert weft.files() == before


def test_a_failed_print_leaves_the_outputs_as_they_were(weft: Weft) -> None:
    line = scale(weft, *MEMBERS, *BUFFERS, "--print", "dst", "--out", "dst=old.npy")
    weft.write("old.npy", "old")
    with open("/dev/full", "w") as full:
        weft(*line, status=1, stdout=full)
    assert weft.files()["old.npy"] == b"old"


def test_the_checker_fails_a_stray_access_that_other_devices_drop(weft: Weft) -> None:
    line = scale(weft, *MEMBERS, "src=1,2,3", "dst=f32[2]", "--print", "dst") + ["--device"]
    message = weft.refusal(*line, "check")
    assert message.startswith("scale.wgsl:10:")
    assert "out of bounds" in message
    assert weft(*line, "cpu").stdout == "1.0 3.0\n"
