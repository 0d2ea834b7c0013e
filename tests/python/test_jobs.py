import signal

import numpy as np
import pytest
from conftest import assert_same

import weft

AFFINE = weft.Kernel("""
var<storage, read> input: array<i32>;
var<storage, read_write> output: array<i32>;
var<uniform> gain: i32;
var<uniform> first: i32;
@compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {
  if id.x < arrayLength(&input) { output[id.x] = gain * input[id.x] + first + i32(id.x); }
}""")
ITEMS = np.arange(1000, dtype=np.int32)
TRIPLED = (3 * ITEMS).tolist()


class Triple(weft.Job):
    def __len__(self):
        return len(ITEMS)

    def item_bytes(self, index):
        return 4, 4

    def encode(self, span):
        items, output = ITEMS[span.start : span.stop], weft.Output(len(span), weft.int32)
        return weft.Batch(AFFINE, len(span), input=items, output=output, gain=2, first=span.start)

    def decode(self, span, outputs):
        return outputs["output"].tolist()


@pytest.fixture
def executor(device):
    return weft.Executor(devices=[device], max_batch_items=64, min_batch_bytes=0)


def test_a_map_runs_in_batches(executor, device):
    report = executor.map(AFFINE, ITEMS[::-1], values={"gain": 2}, first="first")
    assert_same(report.outputs, 2 * ITEMS[::-1] + ITEMS)
    assert report.items == sum(each.items for each in report.devices) == 1000
    assert sum(each.batches for each in report.devices) >= 16


def test_a_map_writes_in_place(executor):
    items = ITEMS.copy()
    assert (
        executor.map(AFFINE, items, out=items, values={"gain": 2}, first="first").outputs is items
    )
    assert items.tolist() == TRIPLED


def test_a_job_gives_its_outputs_in_order(executor):
    progress, streamed = [], []
    report = executor.execute(Triple(), on_progress=lambda *counts: progress.append(counts))
    assert (report.outputs, progress[-1]) == (TRIPLED, (1000, 1000))
    report = executor.execute(Triple(), sink=lambda span, outputs: streamed.extend(outputs))
    assert (report.outputs, streamed) == ([], TRIPLED)


def test_a_batch_that_fails_falls_back_to_python():
    class Broken(Triple):
        def encode(self, span):
            raise KeyError("no kernel today")

        def cpu_fallback(self, span):
            return [3 * index for index in span]

    assert weft.Executor(max_batch_items=300).execute(Broken()).outputs == TRIPLED


@pytest.mark.parametrize("method", ["item_bytes", "encode", "decode", "cpu_fallback"])
def test_a_jobs_own_exception_comes_back(method):
    def fail(*arguments):
        raise KeyError("mine")

    with pytest.raises(KeyError, match="mine"):
        weft.Executor().execute(type("Broken", (Triple,), {method: fail})())


@pytest.fixture
def ctrl_c():
    # A shell starts its background jobs with the signal ignored.
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, inherited)


@pytest.mark.usefixtures("ctrl_c")
def test_ctrl_c_ends_a_job():
    seen = []

    def interrupt(span, outputs):
        seen.append(span)
        signal.raise_signal(signal.SIGINT)

    with pytest.raises(KeyboardInterrupt):
        weft.Executor(max_batch_items=10).execute(Triple(), sink=interrupt)
    assert len(seen) == 1


def test_misuse_is_named():
    with pytest.raises(ValueError, match="memory_fill_ratio"):
        weft.Executor(memory_fill_ratio=7)
    with pytest.raises(ValueError, match="empty"):
        weft.Executor(devices=[])
    with pytest.raises(TypeError, match="'out'"):
        weft.Executor(devices="cpu").map(AFFINE, ITEMS, out=weft.asarray(ITEMS))
    with pytest.raises(TypeError, match="weft.Job"):
        weft.Executor().execute([1])
    with pytest.raises(ValueError, match="999"):
        weft.Executor().map(AFFINE, ITEMS, out=ITEMS[1:].copy())
    with pytest.raises(ValueError, match="outputs"):
        weft.Executor().execute(type("Short", (Triple,), {"decode": lambda *_: []})())
