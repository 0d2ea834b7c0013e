"""What the compiler refuses of subgroup matrices, workgroup matrices and asynchronous copies."""

import pytest
from conftest import Weft

HEAD = """enable f16;
enable subgroup_matrix;
alias Left = subgroup_matrix_left<f16, 16, 8>;
alias Right = subgroup_matrix_right<f16, 4, 16>;
alias Result = subgroup_matrix_result<f32, 4, 8>;
var<storage> halves: array<f16>;
var<storage, read_write> singles: array<f32>;
var<workgroup> tiles: array<f16, 8192>;
"""


def kernel(body: str, size: int = 128, head: str = HEAD) -> str:
    entry = f"@compute @workgroup_size({size}) fn main(@builtin(local_invocation_index) lane: u32)"
    return f"{head}{entry} {{ {body} }}"


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("var m: subgroup_matrix_left<bool, 8, 8>;", "needs a float type"),
        ("var m: subgroup_matrix_left<f32, 8, 0>;", "the rows must be from 1 to 256, not 0"),
        ("_ = subgroup_matrix_left(1.0);", "<T, columns, rows>"),
        ("let m = Left(); _ = m[0];", "subgroup_matrix_left<f16, 16, 8>"),
        ("_ = Left() + Left();", "subgroup_matrix_left<f16, 16, 8>"),
        ("_ = subgroupMatrixMultiply<Result>(Right(), Left());", "needs a subgroup_matrix_left"),
        (
            "_ = subgroupMatrixMultiply<subgroup_matrix_result<f32, 8, 4>>(Left(), Right());",
            "cannot give",
        ),
        ("_ = subgroupMatrixLoad<Left, rows>(&halves, 0, 16);", "row_major or col_major"),
        ("_ = subgroupMatrixLoad<Left, row_major>(&halves, 0, 8);", "at least 16"),
        ("_ = subgroupMatrixLoad<Left, row_major>(&tiles, 8100, 16);", "out of bounds"),
        ("_ = subgroupMatrixLoad<Result, row_major>(&halves, 0, 16);", "32 bits or more"),
        ("subgroupMatrixStore<row_major>(&halves, 0, Left(), 16);", "read_write"),
        ("subgroupMatrixStore<row_major>(&singles, lane, Result(), 4);", "a uniform argument"),
        ("if lane == 0 { _ = Left(1); }", "subgroup_matrix_uniformity"),
        ("_ = workgroupMatrixWait<0>(array<f32, 8>());", "32, 64, 96 or 128"),
        (
            "_ = workgroupMatrixMultiplyAccumulate<row_major, row_major>"
            "(&tiles, lane, 0, array<f32, 32>());",
            "a uniform argument",
        ),
        ("copyRunAsync<4>(&tiles, 0, &singles, 0);", "one scalar type"),
        ("copyRunAsync<3>(&tiles, 0, &halves, 0);", "a power of two"),
        ("@unroll if lane == 0 {}", "before a loop"),
    ],
)
def test_a_mistake_is_located_and_explained(weft: Weft, body: str, words: str) -> None:
    message = weft.refusal("check", weft.write("k.wgsl", kernel(body)))
    assert message.startswith("k.wgsl:9:")
    assert words in message


def test_a_matrix_needs_the_extension_and_a_function(weft: Weft) -> None:
    missing = kernel("", head=HEAD.replace("enable subgroup_matrix;", ""))
    assert "enable subgroup_matrix;" in weft.refusal("check", weft.write("k.wgsl", missing))
    private = kernel("") + "var<private> kept: array<Left, 2>;"
    assert "only a function" in weft.refusal("check", weft.write("k.wgsl", private))


def test_the_uniformity_rule_can_be_turned_off(weft: Weft) -> None:
    body = "@diagnostic(off, subgroup_matrix_uniformity) if lane < 32 { _ = Left(1); }"
    assert weft("check", weft.write("k.wgsl", kernel(body))).stderr == ""


@pytest.mark.parametrize(
    ("body", "size", "words"),
    [
        ("_ = Left(1);", 48, "a multiple of 32, not 48"),
        ("_ = {}(&tiles, 0, 0, array<f32, 32>());", 64, "a multiple of 128 invocations"),
        ("_ = {}(&tiles, 0, 0, array<f32, 96>());", 128, "does not fit in an array of 8192"),
    ],
)
def test_a_workgroup_must_suit_its_matrices(weft: Weft, body: str, size: int, words: str) -> None:
    text = kernel(body.format("workgroupMatrixMultiplyAccumulate<row_major, row_major>"), size)
    assert words in weft.refusal("compile", weft.write("k.wgsl", text), "--to", "cuda")


@pytest.mark.parametrize(("side", "on_units"), [(16, True), (8, False)])
def test_cuda_uses_tensor_cores_for_their_shape(weft: Weft, side: int, on_units: bool) -> None:
    left, right = (f"subgroup_matrix_{use}<f16, {side}, {side}>" for use in ("left", "right"))
    body = f"""let sum = subgroupMatrixMultiply<subgroup_matrix_result<f32, {side}, {side}>>(
                   subgroupMatrixLoad<{left}, row_major>(&halves, 0, 16), {right}(1));
               subgroupMatrixStore<row_major>(&singles, 0, sum, 16);"""
    text = weft("compile", weft.write("k.wgsl", kernel(body, 32)), "--to", "cuda").stdout
    assert ("units::accumulate(" in text) == on_units
