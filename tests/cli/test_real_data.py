"""Expressions and kernels on the data that scikit-image and scikit-learn bundle.

The photographs are CC0 ("camera") and NASA's ("astronaut"). The digits are the UCI repository's
"Optical Recognition of Handwritten Digits". Those packages' documentation has the full credits.
"""

import numpy as np
import pytest
from conftest import Weft, assert_agrees

HISTOGRAM = """
var<storage> pixels: array<u32>;
var<storage, read_write> counts: array<atomic<u32>, 256>;
var<workgroup> partial: array<atomic<u32>, 256>;

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) bin: u32) {
  if id.x < arrayLength(&pixels) {
    for (var shift = 0u; shift < 32; shift += 8) {
      atomicAdd(&partial[(pixels[id.x] >> shift) & 255], 1u);
    }
  }
  workgroupBarrier();
  atomicAdd(&counts[bin], atomicLoad(&partial[bin]));
}
"""

NEAREST = """
override features: u32;
var<storage> samples: array<f32>;
var<storage> centres: array<f32>;
var<storage, read_write> labels: array<u32>;

@compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {
  if id.x >= arrayLength(&labels) { return; }
  var least = 3e38;
  for (var centre = 0u; centre < arrayLength(&centres) / features; centre++) {
    var total = 0.0;
    for (var i = 0u; i < features; i++) {
      let difference = samples[id.x * features + i] - centres[centre * features + i];
      total += difference * difference;
    }
    if total < least {
      least = total;
      labels[id.x] = centre;
    }
  }
}
"""


def photograph(name: str) -> np.ndarray:
    return getattr(pytest.importorskip("skimage.data"), name)()


@pytest.fixture(scope="module")
def digits() -> tuple[np.ndarray, np.ndarray]:
    samples, labels = pytest.importorskip("sklearn.datasets").load_digits(return_X_y=True)
    return samples.astype(np.float32), labels


@pytest.mark.parametrize(
    "expression",
    [
        "sum(rgb * [0.2125, 0.7154, 0.0721], axis=-1)",
        "mean(rgb, axis=(0, 1))",
        "where(rgb[..., 0] > rgb[..., 2], rgb[..., 1], 255 - rgb[::-1, :, 1]).T",
        "max(abs(int16(rgb[1:]) - rgb[:-1]), axis=0)",
    ],
)
def test_expressions_on_a_photograph(weft: Weft, expression: str) -> None:
    rgb = photograph("astronaut")
    assert_agrees(weft.evaluate(expression, rgb=rgb), eval(expression, {**vars(np), "rgb": rgb}))


def test_a_kernel_counts_a_photographs_grey_levels(weft: Weft) -> None:
    pixels = photograph("camera")
    values = weft.values(pixels=pixels, counts="u32[256]")
    line = ["run", weft.write("k.wgsl", HISTOGRAM), *values, "--threads", str(pixels.size // 4)]
    weft(*line, "--out", "counts=counts.npy")
    expected = np.bincount(pixels.ravel(), minlength=256).astype(np.uint32)
    assert_agrees(weft.load("counts.npy"), expected)


def test_logsumexp_of_digits_whose_exponentials_overflow(weft: Weft, digits: tuple) -> None:
    samples, _ = digits
    expected = np.logaddexp.reduce(samples.astype(float) * 10, axis=1).astype(np.float32)
    assert_agrees(weft.evaluate("logsumexp(x * 10, axis=1)", x=samples), expected)


def test_an_expression_and_a_kernel_classify_digits(weft: Weft, digits: tuple) -> None:
    samples, labels = digits
    member = "(y[:, None] == arange(10))[..., None]"
    means = f"sum(x[:, None] * {member}, axis=0) / f32(sum({member}, axis=0))"
    centres = weft.evaluate(means, x=samples, y=labels)
    assert_agrees(centres, [samples[labels == digit].mean(axis=0) for digit in range(10)])

    values = weft.values(samples=samples, centres=centres, labels="u32[1797]", features=64)
    weft("run", weft.write("k.wgsl", NEAREST), *values, "--threads=1797", "--out=labels=out.npy")
    nearest = ((samples[:, None].astype(float) - centres) ** 2).sum(axis=2).argmin(axis=1)
    assert_agrees(weft.load("out.npy"), nearest.astype(np.uint32))
    assert np.mean(nearest == labels) > 0.9
