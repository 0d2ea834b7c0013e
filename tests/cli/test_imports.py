"""Kernels in several files, and their type and constant parameters."""

import numpy as np
import pytest
from conftest import Weft


def kernel(head: str, value: str = "0") -> str:
    """A kernel that stores `value`, on the third line after `head`, in the i32 `dst`."""
    return (
        f"{head}\nvar<storage, read_write> dst: i32;\n"
        f"@compute @workgroup_size(1) fn main() {{\ndst = {value};\n}}\n"
    )


def write_all(weft: Weft, files: dict[str, str]) -> None:
    for name, text in files.items():
        (weft.folder / name).parent.mkdir(parents=True, exist_ok=True)
        weft.write(name, text)


def result_of(weft: Weft, *words: str) -> int:
    return int(
        weft("run", "src/main.wesl", "dst=0", *words, "--groups", "1", "--print", "dst").stdout
    )


LIBRARY = {
    "src/package.wesl": "const top = 1;",
    "src/common.wgsl": "const one = 1; const shared_name = 10; fn f() -> i32 { return 2; }",
    "src/other.wesl": "const shared_name = 20; struct S { a: i32 } fn f() -> i32 { return 3; }",
    "src/other.wgsl": "this file is hidden by other.wesl",
    "src/deep/er/leaf.wesl": "import super::super::super::other::f;\n"
    "fn g() -> i32 { return 10 * f(); }",
    "src/ping.wesl": "import package::pong::b; const a = 4; const c = b + 1;",
    "src/pong.wesl": "import super::ping::a; const b = a + 1;",
    "src/back.wesl": "fn read() -> i32 { return package::main::own; }",
    "src/noise/package.wesl": "const seed = 7;",
    "src/noise/perlin.wesl": "fn at() -> i32 { return package::seed + super::seed; }",
    "src/state.wesl": "var<private> count: i32; var<uniform> step: i32; override gain = 1;\n"
    "fn bump() -> i32 { count += step * gain; return count; }",
    "src/windows.wesl": "\ufeffconst a = 1;\r\nconst b = 8;\r\n",
    "src/entry.wesl": "const a = 9; @compute @workgroup_size(1) fn test() {}",
}


@pytest.mark.parametrize(
    ("head", "value", "expected"),
    [
        ("import package::common::f;", "f()", 2),
        ("import super::common::{f as g, one};", "g() + one", 3),
        ("import package::{common::f, other::{f as g}, top,};", "10 * f() + g() + top", 24),
        ("import package::other;", "other::f() + other::S(4).a", 7),
        ("import package::deep;", "deep::er::leaf::g()", 30),
        ("", "array<package::other::S, package::top>(super::other::S(5))[0].a", 5),
        ("import package::common::*; import package::other::*;", "one + S(1).a", 2),
        ("import package::common::*; import package::other::shared_name;", "shared_name", 20),
        ("import package::common::*; const one = 5;", "one", 5),
        ("import package::ping::c;", "c", 6),
        ("import package::back::read; const own = 11;", "read()", 11),
        ("import noise::perlin;", "perlin::at() + noise::seed", 21),
        ("import package::windows::b; enable f16;", "b", 8),
        ("import package::entry::a;", "a", 9),
        (
            "struct S { b: f32 } fn f() -> i32 { return i32(S(4).b); }",
            "f() + package::other::f()",
            7,
        ),
    ],
)
def test_a_path_reaches_its_declaration(weft: Weft, head: str, value: str, expected: int) -> None:
    write_all(weft, {**LIBRARY, "src/main.wesl": kernel(head, value)})
    assert result_of(weft) == expected


def test_a_module_has_one_copy_of_its_variables_and_the_host_names_them(weft: Weft) -> None:
    source = kernel("import package::state::bump;", "bump() + super::state::bump()")
    write_all(weft, {**LIBRARY, "src/main.wesl": source})
    assert result_of(weft, "step=2", "gain=10") == 20 + 40


def test_a_changed_module_changes_the_kernel(weft: Weft) -> None:
    for value in (1, 2):
        files = {"src/main.wesl": kernel("", "package::a::n"), "src/a.wesl": f"const n = {value};"}
        write_all(weft, files)
        assert result_of(weft) == value


@pytest.mark.parametrize(
    ("head", "value", "place", "message"),
    [
        ("import package::comon::f;", "0", "1:24", "there is no src/comon.wesl or src/comon.wgsl"),
        ("import package::common::onne;", "0", "1:25", "has no 'onne'; did you mean 'one'?"),
        ("import common::f;", "0", "1:16", "did you mean 'package::common'?"),
        ("import package::none::*;", "0", "1:23", "cannot find the module 'package::none'"),
        ("import super::super::x;", "0", "1:15", "'super' leaves the package"),
        ("import package::super::x;", "0", "1:17", "'super' can only start a path"),
        ("import package::common::f::x;", "0", "1:28", "'f' is not a module"),
        ("import package::{common::f, other::f};", "0", "1:36", "'f' is already imported"),
        ("import package::common::f; fn f() {}", "0", "1:25", "imported, and also declared"),
        ("import package::common::{};", "0", "1:26", "expected a name"),
        ("const a = 1; import package::top;", "0", "1:14", "must come before all declarations"),
        ("", "package::common", "4:16", "'common' is a module, not an item"),
        (
            "import package::common::f;",
            "one",
            "4:7",
            "line 1 of src/common.wgsl, but is not imported",
        ),
        (
            "import package::{common::*, other::*};",
            "f()",
            "4:7",
            "src/common.wgsl and src/other.wesl",
        ),
        ("import package::" + "a::" * 70 + "b;", "0", "1:206", "limit on parts of a module's path"),
        ("import " + "{" * 999, "0", "1:264", "limit on expression nesting"),
    ],
)
def test_a_bad_import_is_located(
    weft: Weft, head: str, value: str, place: str, message: str
) -> None:
    write_all(weft, {**LIBRARY, "src/main.wesl": kernel(head, value)})
    said = weft.refusal("check", "src/main.wesl")
    assert said.startswith(f"src/main.wesl:{place}: error: ")
    assert message in said


@pytest.mark.parametrize(
    ("module", "message"),
    [
        ("\nconst n = 1 # 2;", "unexpected character '#'"),
        ("\nconst n = ;", "expected an expression"),
        ("\nconst n: i32 = 1.5;", "i32"),
        ("const n = 1;\nconst_assert n == 2;", "const_assert is false"),
        ("\nconst n = package::main::own;", "depends on itself"),
        ("const n = 1;\nvar<uniform> dst: i32;", "the one on line 2 of main.wgsl"),
        ("const n = 1;\nfn f() { dst = 1; }", "is not imported here"),
    ],
)
def test_a_fault_in_a_module_shows_that_file(weft: Weft, module: str, message: str) -> None:
    write_all(weft, {"main.wgsl": kernel("const own = package::a::n;"), "a.wgsl": module})
    first, line, _ = weft.refusal("check", "main.wgsl").splitlines()
    assert first.startswith("a.wgsl:2:")
    assert message in first
    assert line == module.splitlines()[1]


def test_messages_that_span_files_name_both(weft: Weft) -> None:
    entry = "\n@compute @workgroup_size(2) fn main(@builtin(local_invocation_index) i: u32) {\n"
    files = {
        "a.wgsl": "var<workgroup> x: u32;\nfn sync() { workgroupBarrier(); }\nfn put() { x = 1; }",
        "race.wgsl": "import package::a;" + entry + "if i == 0 { a::put(); } else { a::x = 2; }}",
        "sync.wgsl": "import package::a;" + entry + "if i == 0 { a::sync(); }}",
    }
    write_all(weft, files)
    assert "(line 2 of a.wgsl, reached through 'sync')" in weft.refusal("check", "sync.wgsl")
    race = weft.refusal("run", "race.wgsl", "--groups", "1", "--device", "check")
    assert race.startswith("race.wgsl:3:")
    assert "\na.wgsl:3:12: note: 'x' is written" in race


def test_exported_code_names_each_file_and_replaces_none(weft: Weft) -> None:
    write_all(weft, {**LIBRARY, "src/main.wesl": kernel("", "package::other::f()")})
    code = weft("compile", "src/main.wesl", "--to", "cuda").stdout
    assert '#line 1 "src/other.wesl"' in code
    assert '#line 3 "src/main.wesl"' in code
    words = ("compile", "src/main.wesl", "--to", "cuda", "-o", "src/other.wesl")
    assert "would replace" in weft.refusal(*words, status=2)


GENERIC = """
override alias T = f32;
override const N = 2;
override const bias: T = 300;
const_assert N <= 8;
var<storage> src: array<T>;
var<storage, read_write> dst: array<T>;
@compute @workgroup_size(1) fn main(@builtin(workgroup_id) id: vec3u) {
  let run: array<T, N> = loadRun<N>(&src, id.x);
  dst[id.x] = bias;
  for (var i = 0; i < N; i++) { dst[id.x] += run[i]; }
}
"""


@pytest.mark.parametrize(
    ("name", "dtype", "n"), [("f16", "f2", 4), ("u8", "u1", 8), ("i64", "i8", 1)]
)
def test_parameters_choose_types_and_sizes(weft: Weft, name: str, dtype: str, n: int) -> None:
    src = np.arange(16, dtype=dtype)
    values = weft.values(src=src, dst=np.zeros(16 // n, dtype), T=name, N=n, bias=3)
    weft(
        "run",
        weft.write("k.wgsl", GENERIC),
        *values,
        "--groups",
        str(16 // n),
        "--out",
        "dst=d.npy",
    )
    np.testing.assert_array_equal(weft.load("d.npy"), src.reshape(-1, n).sum(axis=1) + 3)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["T=f33"], "k.wgsl:2:16: error: unknown type 'f33'"),
        (
            ["T=vec2<"],
            "k.wgsl:2:16: error: 'T' is given 'vec2<', which is not how a type is written",
        ),
        (["T=f32;fn f(){}"], "not how a type is written"),
        (["T=3"], "the override 'T' takes a type"),
        (["N=f32"], "the override 'N' takes one number"),
        (["N=2.5"], "k.wgsl:3:16: error: the override 'N'"),
        (["N=16"], "k.wgsl:5:1: error: this const_assert is false"),
        (["T=u8"], "k.wgsl:4:26: error:"),
        (["T=u8", "bias=256"], "the override 'bias' is u8, and the value 256 does not fit"),
        (["T=vec2f", "bias=1"], "an override must be a scalar"),
    ],
)
def test_a_bad_parameter_is_refused(weft: Weft, words: list[str], message: str) -> None:
    assert message in weft.refusal("compile", weft.write("k.wgsl", GENERIC), *words, "--to", "ir")
