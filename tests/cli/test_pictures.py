"""PNG files in and out, held against Pillow."""

import struct
import zlib

import numpy as np
import pytest

Image = pytest.importorskip("PIL.Image")
RANDOM = np.random.default_rng(1)


@pytest.mark.parametrize(
    ("shape", "dtype"),
    [((5, 7), "u1"), ((5, 7), "u2"), ((5, 7, 2), "u1"), ((5, 7, 3), "u1"), ((5, 7, 4), "u1")],
)
def test_samples_pass_unchanged_both_ways(weft, shape, dtype):
    samples = RANDOM.integers(0, np.iinfo(dtype).max, shape, dtype, endpoint=True)
    Image.fromarray(samples).save(weft.folder / "1[a].png")
    read = weft.evaluate("a", a="1[a].png")
    assert read.dtype == samples.dtype
    np.testing.assert_array_equal(read, samples)
    weft("eval", "a[::-1]", "a=1[a].png", "-oout.png")
    np.testing.assert_array_equal(Image.open(weft.folder / "out.png"), samples[::-1])


@pytest.mark.parametrize(("mode", "expanded"), [("P", "RGB"), ("1", "L")])
def test_palettes_and_single_bits_are_expanded(weft, mode, expanded):
    picture = Image.fromarray(RANDOM.integers(0, 256, (6, 9, 3), "u1")).convert(mode)
    picture.save(weft.folder / "a.png")
    np.testing.assert_array_equal(weft.evaluate("a", a="a.png"), picture.convert(expanded))


@pytest.mark.parametrize(
    ("values", "levels", "note"),
    [
        ([False, True], [0, 255], ""),
        ([0, 1], [0, 1], ""),
        ([0.2, 1.0, np.nan, np.inf, -np.inf], [51, 255, 0, 255, 0], ""),
        ([0.4, 100.6], [0, 101], ""),
        ([-1.0, 0, 4], [0, 51, 255], "-1 as black and 4 as white"),
        ([-1e308, 1e308], [0, 255], "as white"),
        ([300, 300], [255, 255], "0 as black and 300 as white"),
    ],
)
def test_other_types_become_levels(weft, values, levels, note):
    result = weft("eval", "a", *weft.values(a=np.array([values])), "-o", "out.png")
    assert np.array(Image.open(weft.folder / "out.png")).tolist() == [levels]
    assert note in result.stderr and bool(note) == bool(result.stderr)


def test_a_kernel_reads_and_writes_a_picture(weft):
    Image.fromarray(np.full((2, 2, 4), 10, "u1")).save(weft.folder / "a.png")
    kernel = weft.write(
        "k.wgsl",
        "var<storage, read_write> a: array<u32>;"
        "@compute @workgroup_size(1) fn main() { a[1] = ~a[1]; }",
    )
    weft("run", kernel, "a=a.png", "--threads", "1", "--out", "a=b.png")
    assert np.array(Image.open(weft.folder / "b.png"))[..., 0].tolist() == [[10, 245], [10, 10]]


@pytest.mark.parametrize("value", ["f32[4]", "f32[2,2,5]", "f32[0,3]", "c64[2,2]"])
def test_what_is_no_picture_is_refused_and_nothing_is_lost(weft, value):
    weft.write("out.png", "old")
    assert "cannot save 'out.png'" in weft.refusal("eval", "a", f"a={value}", "-o", "out.png")
    assert weft.files() == {"out.png": b"old"}


@pytest.mark.parametrize("name", ["out.jpg", "out.TIFF"])
def test_the_name_of_another_format_is_refused(weft, name):
    assert "only as .png" in weft.refusal("eval", "a", "a=u8[2,2]", "-o", name)
    assert weft.files() == {}


def test_a_damaged_file_is_refused_by_name(weft):
    Image.fromarray(RANDOM.integers(0, 256, (20, 20), "u1")).save(weft.folder / "a.png")
    whole = weft.files()["a.png"]
    header = b"IHDR" + struct.pack(">II", 1 << 30, 1 << 30) + whole[24:29]
    huge = whole[:12] + header + struct.pack(">I", zlib.crc32(header)) + whole[33:]
    flipped = whole[:100] + bytes([whole[100] ^ 1]) + whole[101:]
    for contents, cause in [(whole[:-20], "cut short"), (huge, "too short"), (flipped, "IDAT")]:
        message = weft.refusal("eval", "a", f"a={weft.write('a.png', contents)}")
        assert "'a.png'" in message and cause in message
