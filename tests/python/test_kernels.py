import pickle
import threading

import numpy as np
import pytest
from conftest import SCALE, assert_same

import weft


def test_a_kernel_writes_wefts_array_in_place(device):
    x = weft.arange(100, dtype=weft.float32)
    before = x + 0
    weft.Kernel(SCALE)(x.size, x=x, gain=2)
    assert_same(x, 2 * np.asarray(before))
    assert x.device == device


@pytest.mark.parametrize("step", [1, 2, -1])
def test_a_kernel_writes_numpys_array_in_place(device, step):
    x, expected = np.arange(100, dtype=np.float32), np.arange(100, dtype=np.float32)
    weft.Kernel(SCALE).run_groups(2, x=x[::step], gain=np.float32(3))
    expected[::step] *= 3
    assert_same(x, expected)


def test_a_kernel_follows_its_arrays(device):
    x = weft.ones(4, dtype=weft.float32, device=device)
    weft.set_default_device("check")
    before = device.statistics()["dispatches"]
    weft.Kernel(SCALE)(4, x=x, gain=2)
    assert device.statistics()["dispatches"] > before
    assert x.tolist() == [2] * 4


def test_arguments_are_structures_vectors_and_overrides(device):
    kernel = weft.Kernel(
        """
        struct Line { slope: f32, through: vec2f }
        override lift: f32 = 0;
        var<uniform> line: Line;
        var<storage, read> x: array<f32>;
        var<storage, read_write> y: array<f32>;
        @compute @workgroup_size(2, 3) fn main(@builtin(global_invocation_id) id: vec3u) {
          let i = 2 * id.y + id.x;
          y[i] = line.slope * (x[i] - line.through.x) + line.through.y + lift;
        }""",
        overrides={"lift": 100},
    )
    assert (kernel.workgroup_size, kernel.variables["x"]) == ((2, 3, 1), "array<f32>")
    x, y = np.arange(6, dtype=np.float32), weft.zeros(6, dtype=weft.float32)
    x.flags.writeable = False
    pickle.loads(pickle.dumps(kernel))(
        (2, 3), x=x, y=y, line={"slope": 2, "through": (np.float32(1), 5)}
    )
    assert_same(y, 2 * (x - 1) + 105)


def test_an_element_wise_function_broadcasts_and_pickles(device):
    blend = weft.ElementwiseFunction("fn blend(a: f32, b: f32) -> f32 { return 10 * a + b; }")
    a = weft.asarray([1, 2], dtype=weft.float32)
    assert pickle.loads(pickle.dumps(blend))(a[:, None], a).tolist() == [[11, 12], [21, 22]]


def test_a_wrong_source_is_located():
    with pytest.raises(weft.CompileError, match=r"^mine\.wgsl:5:"):
        weft.Kernel(SCALE.replace("*= gain", "*= gian"), file="mine.wgsl")


@pytest.mark.parametrize(
    ("change", "error", "words"),
    [
        ({"gian": 1}, ValueError, "gian"),
        ({"x": np.ones(4)}, TypeError, "f64"),
        ({"x": np.broadcast_to(np.float32(1), 4)}, ValueError, "read-only"),
        ({"gain": "loud"}, TypeError, "gain"),
        ({"gain": 1j}, TypeError, "gain"),
    ],
)
def test_a_wrong_argument_is_named_and_nothing_runs(change, error, words):
    x = np.ones(4, np.float32)
    with pytest.raises(error, match=words):
        weft.Kernel(SCALE)(4, **{"x": x, "gain": 2, **change})
    assert x.tolist() == [1] * 4


@pytest.mark.parametrize("threads", [-1, (), (1, 1, 1, 1), 2.5])
def test_a_wrong_size_is_refused(threads):
    with pytest.raises((ValueError, TypeError)):
        weft.Kernel(SCALE)(threads, x=np.ones(4, np.float32), gain=2)


def test_variables_are_given_by_name():
    with pytest.raises(TypeError, match="by name"):
        weft.Kernel(SCALE)(4, np.ones(4, np.float32), 2)


def test_the_checker_raises_kernel_fault():
    careless = weft.Kernel(SCALE.replace("id.x <", "id.x <="), device="check")
    with pytest.raises(weft.KernelFault, match="out of bounds"):
        careless(4, x=np.ones(4, np.float32), gain=2)


def test_a_kernel_prints_to_pythons_output(capsys):
    weft.Kernel('@compute @workgroup_size(1) fn main() { print("seen {}", 42); }')(1)
    weft.default_device().wait()
    assert "seen 42" in capsys.readouterr().out


def test_python_runs_while_weft_waits():
    # The kernel ends early only if this thread answers it, which needs the GIL.
    handshake = weft.Kernel("""
        var<storage, read_write> flags: array<atomic<u32>>;
        @compute @workgroup_size(1) fn main() {
          atomicStore(&flags[0], 1);
          for (var i = 0u; i < 4000000000u && atomicLoad(&flags[1]) == 0; i++) {}
          atomicStore(&flags[2], atomicLoad(&flags[1]));
        }""")
    flags = np.zeros(3, np.uint32)
    caller = threading.Thread(target=lambda: handshake(1, flags=flags))
    caller.start()
    while caller.is_alive() and flags[0] == 0:
        caller.join(0.001)
    flags[1] = 1
    caller.join()
    assert flags[2] == 1
