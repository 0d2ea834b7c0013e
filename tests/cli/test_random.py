"""Random numbers, against Philox4x32-10 written in Python."""

import hashlib

import numpy as np
import pytest
from conftest import Weft, assert_agrees

SEED, DRAW, COUNT = 0x299F31D0A4093822, 0x0370734413198A2E, 3001
LOW = 2**32 - 1


def philox(position: int, draw: int, seed: int) -> tuple[int, int]:
    c = [position & LOW, position >> 32, draw & LOW, draw >> 32]
    key = [seed & LOW, seed >> 32]
    for _ in range(10):
        a, b = c[0] * 0xD2511F53, c[2] * 0xCD9E8D57
        c = [b >> 32 ^ c[1] ^ key[0], b & LOW, a >> 32 ^ c[3] ^ key[1], a & LOW]
        key = [(key[0] + 0x9E3779B9) & LOW, (key[1] + 0xBB67AE85) & LOW]
    return c[0] << 32 | c[1], c[2] << 32 | c[3]


BITS = [philox(position, DRAW, SEED) for position in range(COUNT)]
FIRST, SECOND = np.array(BITS, np.uint64).T


def draw(weft: Weft, call: str, dtype: str) -> np.ndarray:
    return weft.evaluate(f"{call}size={COUNT}, dtype={dtype}, seed={SEED}, draw={DRAW})")


def test_the_published_answers_of_philox(weft: Weft) -> None:
    assert philox(0, 0, 0) == (0x6627E8D5E169C58D, 0xBC57AC4C9B00DBD8)
    assert philox(0x85A308D3243F6A88, DRAW, SEED) == (0xD16CFE0994FDCCEB, 0x5001E42024126EA1)
    assert weft.evaluate("integers(2**32, seed=0)") == 0x6627E8D5


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64"])
def test_uniform_floats_are_the_leading_bits(weft: Weft, dtype: str) -> None:
    digits = np.finfo(dtype).nmant + 1
    expected = ((FIRST >> (64 - digits)) / 2**digits).astype(dtype)
    assert_agrees(draw(weft, "random(", dtype), expected, ulps=0)
    if dtype != "float16":
        assert_agrees(draw(weft, "uniform(-3, 0.5, ", dtype), expected * 3.5 - 3, ulps=0)


@pytest.mark.parametrize(
    ("low", "high", "dtype"), [(-128, 128, "int8"), (5, 12, "int64"), (1, 2**64 - 1, "uint64")]
)
def test_integers_scale_all_the_bits(weft: Weft, low: int, high: int, dtype: str) -> None:
    expected = [low + ((first << 64 | second) * (high - low) >> 128) for first, second in BITS]
    assert_agrees(draw(weft, f"integers({low}, {high}, ", dtype), np.array(expected, dtype))


@pytest.mark.parametrize(
    ("dtype", "tolerance", "digest"),
    [("float32", 2e-6, "d677d3f761649632"), ("float64", 1e-13, "91bbc2c5a884f46f")],
)
@pytest.mark.usefixtures("each_device")
def test_normal_floats_follow_box_and_muller_with_fixed_bits(
    weft: Weft, dtype: str, tolerance: float, digest: str
) -> None:
    size = np.sqrt(-2 * np.log(FIRST / 2**64)) * np.cos(SECOND / 2**64 * np.pi / 2)
    actual = draw(weft, "standard_normal(", dtype)
    np.testing.assert_allclose(actual, np.where(SECOND & 1, -size, size), rtol=0, atol=tolerance)
    # The same on every device and in every release.
    assert hashlib.sha256(actual.tobytes()).hexdigest()[:16] == digest
    assert_agrees(draw(weft, "normal(0.1, 3, ", dtype), actual * 3 + 0.1, ulps=0)


def test_a_part_is_drawn_without_the_whole(weft: Weft) -> None:
    actual = weft.evaluate(f"random((2**20, 2**20), seed={SEED})[-1, -2:]")
    expected = [(philox(2**40 - back, 0, SEED)[0] >> 11) / 2**53 for back in (2, 1)]
    assert_agrees(actual, expected, ulps=0)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("random(3)", "'seed' is missing"),
        ("random(3, seed=-1)", "-1"),
        ("random(3, int32, seed=1)", "i32"),
        ("integers(5, 5, seed=1)", "from 5 up to 5"),
        ("integers(257, dtype=uint8, seed=1)", "257"),
        ("uniform(0, inf, seed=1)", "inf"),
        ("normal(0, -2, seed=1)", "-2"),
    ],
)
def test_a_refusal_quotes_what_is_wrong(weft: Weft, text: str, cause: str) -> None:
    assert cause in weft.refusal("eval", text).splitlines()[0]
