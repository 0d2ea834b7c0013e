"""File names that look like code."""

import pytest
from conftest import Weft

KERNEL = """var<storage, read_write> x: array<u32>;
@compute @workgroup_size(1) fn main() { x[0] = 7; }
"""
HOSTILE_NAME = 'k"\n#error broke out\n*\\??= %s {} \udcff.wgsl'


@pytest.mark.parametrize("target", ["cuda", "hip", "opencl", "msl", "hlsl"])
def test_a_files_name_stays_text_in_generated_source(weft: Weft, target: str) -> None:
    def lines_of_code(name: str) -> list[bytes]:
        text = weft("compile", weft.write(name, KERNEL), "--to", target, text=False).stdout
        places = [line for line in text.splitlines() if line.startswith(b"#line")]
        assert all(line.count(b'"') in (0, 2) and b"\\" not in line for line in places)
        return [line for line in text.splitlines() if line not in places]

    assert lines_of_code(HOSTILE_NAME) == lines_of_code("plain.wgsl")


def test_a_files_name_does_not_change_what_runs(weft: Weft, each_device: str) -> None:
    name = weft.write(HOSTILE_NAME, KERNEL)
    weft("run", name, "x=u32[1]", "--groups", "1", "--out", "x=x.npy", text=False)
    assert weft.load("x.npy") == [7]
