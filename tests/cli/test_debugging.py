"""`print` and `assert` on any device, and the checker's reports."""

import random
from dataclasses import dataclass

import pytest
from conftest import Weft

DEVICES = ["check", "cpu", "vulkan", "cuda"]


def kernel(weft: Weft, body: str, size: str = "4", declarations: str = "") -> str:
    """A file whose `body` starts on line 2, and sees `me`, `id`, and `dst`, an array of u32."""
    return weft.write(
        "k.wgsl",
        f"enable f16; @compute @workgroup_size({size}) fn main(@builtin(local_invocation_index) "
        f"me: u32, @builtin(global_invocation_id) id: vec3u) {{\n{body}\n}}\n"
        f"var<storage, read_write> dst: array<u32>;\n{declarations}\n",
    )


def run_words(file: str, device: str, groups: str = "1") -> list[str]:
    return ["run", file, "dst=u32[16]", "--groups", groups, "--device", device]


@pytest.fixture(params=DEVICES)
def device(request: pytest.FixtureRequest, weft: Weft) -> str:
    weft.require(request.param)
    return str(request.param)


def test_print_shows_every_kind_of_value(weft: Weft, device: str) -> None:
    body = r"""
      let one = dst[0] + 1;
      let x = f32(one);
      print(one == 1, -i8(one), u8(200 * one), -i16(one), -i32(one), 0 - one);
      print(-i64(one) << 40, 0 - u64(one), 5000000000);
      print(f16(x) * 0.1, bf16(x) * 0.1, x * 0.1, f64(x) * 0.1, bitcast<f32>(0xff800000 * one));
      print("{} {} {}", vec2(one, 2), mat2x2f(x, 2, 3, 4), Pair(array(one, 2), false));
      print("{:x} {:x} {:x} {:x}", 255 * one, -i8(one), x, f16(x));
      print("{{é}}\t\"\\");"""
    file = kernel(weft, body, "1", "struct Pair { a: array<u32, 2>, b: bool }")
    assert weft(*run_words(file, device)).stdout.splitlines() == [
        "true -1 200 -1 -1 4294967295",
        f"{-(2**40)} {2**64 - 1} 5000000000",
        "0.1 0.1 0.1 0.1 -inf",
        "(1, 2) [(1, 2), (3, 4)] {a: [1, 2], b: false}",
        "ff ff 3f800000 3c00",
        '{é}\t"\\',
    ]


def test_lines_come_by_workgroup_then_invocation_then_time(weft: Weft, device: str) -> None:
    body = "for (var k = 0u; k < me % 3; k++) { say(id, k); }"
    file = kernel(weft, body, "40", "fn say(id: vec3u, k: u32) { print(id.y, id.x, k); }")
    assert weft(*run_words(file, device, "3,2"), "--print", "dst").stdout.splitlines() == [
        *(f"{y} {x} {k}" for y in range(2) for x in range(120) for k in range(x % 40 % 3)),
        " ".join("0" * 16),
    ]


def test_a_flood_of_lines_is_cut_short_and_said_to_be(weft: Weft, device: str) -> None:
    file = kernel(weft, "print(id.x, vec4(7, 7, 7, 7));", "256")
    *lines, last = weft(*run_words(file, device, "420")).stdout.splitlines()
    assert len(set(lines)) == len(lines) == 2**20 // 10
    assert all(line.endswith(" (7, 7, 7, 7)") for line in lines)
    assert "printed more than the limit of 4194304 bytes" in last


def test_a_failed_assertion_names_line_values_and_invocation(weft: Weft, device: str) -> None:
    line = 'assert(dst[i] + p.cap != limit, "row {} is full", id.y);'
    body = f"let i = id.x + 4 * id.y; dst[i] = i; let limit = 14 + id.z;\n{line}"
    file = kernel(weft, body, "2, 2", "struct P { cap: u32 } var<uniform> p: P;")
    words = run_words(file, device, "2,2")
    assert "assertion" not in weft(*words, "p=15").stderr  # This also fills the disk cache.
    said = weft.refusal(*words, "p=5", "--out", "dst=out.npy").splitlines()
    # Without LLVM, the CPU first says that it interprets.
    assert [text for text in said if "are interpreted" not in text] == [
        "k.wgsl:3:1: error: assertion failed: row 2 is full, with dst[9] = 9, p.cap = 5, "
        "limit = 14, in invocation (1, 0, 0) of workgroup (0, 1, 0)",
        line,
        "^",
    ]
    assert "out.npy" not in weft.files()


@pytest.mark.parametrize(
    ("condition", "shown"),
    [
        ("me < 4 && dst[me] != 2", "me = 2, dst[2] = 2"),
        ("me != 2 && dst[me] < 9", "me = 2"),
        ("me < 2 || dst[me] == 3", "me = 2, dst[2] = 2"),
        ("me < 4 && dst[me] < 9 && (me != 2 || dst[me] == 0) && me < 9", "me = 2, dst[2] = 2"),
        ("(me < 2 && dst[me] == 5) || dst[me] != 2", "me = 2, dst[2] = 2"),
        ("!(me == 2 && dst[me] == 2)", "me = 2"),
        ("true && (earlier || me != 2)", "earlier = false, me = 2"),
    ],
)
def test_both_sides_of_a_logical_operator_are_shown(weft: Weft, condition: str, shown: str) -> None:
    body = f'dst[me] = me; let earlier = me < 4 && dst[me] == 9;\nassert({condition}, "no");'
    said = weft.refusal(*run_words(kernel(weft, body), "check"))
    assert f"k.wgsl:3:1: error: assertion failed: no, with {shown}, in invocation (2, 0, 0)" in said


def test_lines_are_delivered_though_an_assertion_fails(weft: Weft, device: str) -> None:
    file = kernel(weft, "print(me); workgroupBarrier(); assert(me != 2); workgroupBarrier();")
    result = weft(*run_words(file, device), status=1)
    assert result.stdout == "0\n1\n2\n3\n"
    assert "with me = 2, in invocation (2, 0, 0)" in result.stderr


def test_the_checker_stops_at_an_assertion_and_keeps_what_came_before_a_fault(weft: Weft) -> None:
    file = kernel(weft, "assert(me < 3); loop { dst[99] = 1; if me == 9 { break; } }")
    assert "assertion failed" in weft.refusal(*run_words(file, "check"))
    result = weft(*run_words(kernel(weft, "print(me); dst[6 * me] = 1;"), "check"), status=1)
    assert result.stdout == "0\n1\n2\n3\n"
    assert "index 18 is out of bounds for length 16 in 'dst', in invocation (3," in result.stderr


@pytest.mark.parametrize("target", ["cuda", "spirv"])
def test_exported_code_has_no_messages_but_keeps_their_effects(weft: Weft, target: str) -> None:
    def exported(body: str) -> bytes:
        file = kernel(weft, body, declarations="fn f() -> bool { dst[0] = 1; return true; }")
        weft("compile", file, "--to", target, "-o", "out")
        return weft.files()["out"]

    assert exported('assert(f()); print("{}", me);') == exported("_ = f();")


@pytest.mark.parametrize(
    ("body", "column", "message"),
    [
        ('print("{} {}", me);', 7, "places for 2 values, but is given 1"),
        ('print("{0}", me);', 7, "a format has {} or {:x} for each value"),
        ('print("\\q");', 7, "only escapes"),
        ('print("open\\");', 7, "this string is not closed"),
        ('let s = "text";', 9, "a string can only be the format"),
        ('print("{}", "text");', 13, "a string can only be the format"),
        ("print(&dst);", 7, "a value to show"),
        ("print();", 1, "'print' must be written"),
        ("print(array<f32, 257>());", 7, "limit on scalars in one print or assert (256)"),
        ("assert(me);", 8, "an assertion"),
        ("let x = assert(true);", 9, "'assert' does not return a value"),
        ("asert(true);", 1, "did you mean 'assert'?"),
        ("_ = workgroupAdd(true);", 5, "'workgroupAdd' does not take (bool)"),
        ("_ = workgroupXor(1.5);", 5, "'workgroupXor' does not take"),
        ("workgroupAny(true);", 1, "must be used"),
        ("if me == 0 { _ = workgroupMax(me); }", 18, "needs uniform control flow"),
        (
            "if workgroupExclusiveAdd(1) == 0 { workgroupBarrier(); }",
            36,
            "of workgroupExclusiveAdd",
        ),
        ("_ = atomicLoad<release>(&flags[0]);", 16, "must be <relaxed> or <acquire>"),
        ("atomicStore<acquire>(&flags[0], 1);", 13, "must be <relaxed> or <release>"),
        ("atomicAdd<seq_cst>(&flags[0], 1);", 11, "or <acquire_release>"),
    ],
)
def test_a_misused_extension_is_located(weft: Weft, body: str, column: int, message: str) -> None:
    file = kernel(weft, body, declarations="var<workgroup> flags: array<atomic<u32>, 2>;")
    said = weft.refusal("check", file)
    assert said.startswith(f"k.wgsl:2:{column}: error: ")
    assert message in said


@dataclass
class Event:
    """One statement of a random kernel, as one invocation runs it."""

    line: int
    invocation: int
    kind: str
    place: int
    known: set[int]  # The earlier events that happen before it.


STATEMENTS = {
    "read": "_ = dst[{}] + 1;",
    "write": "dst[{}] = 1;",
    "acquire": "_ = atomicLoad<acquire>(&flags[{}]);",
    "release": "atomicStore<release>(&flags[{}], 1);",
    "both": "atomicAdd<acquire_release>(&flags[{}], 1);",
    "relaxed add": "atomicAdd(&flags[{}], 1);",
    "relaxed store": "atomicStore(&flags[{}], 1);",
    "barrier": "storageBarrier();",
}


def racing_lines(program: list[tuple[int, str, int]]) -> set[tuple[int, int]]:
    """The later and earlier line of each race in two workgroups of two, by sets of events."""
    events: list[Event] = []
    known: list[set[int]] = [set() for _ in range(4)]
    released: list[set[int]] = [set(), set()]
    for group in range(2):
        for line, (who, kind, place) in enumerate(program, start=2):
            if kind == "barrier":
                known[2 * group] = known[2 * group + 1] = known[2 * group] | known[2 * group + 1]
            elif who // 2 != group:
                continue
            elif kind in ("read", "write"):
                events.append(Event(line, who, kind, place, known[who]))
                known[who] = known[who] | {len(events) - 1}
            if kind in ("acquire", "both"):
                known[who] = known[who] | released[place]
            if kind in ("release", "relaxed store"):
                released[place] = set()
            if kind in ("release", "both"):
                released[place] = released[place] | known[who]
    return {
        (later.line, earlier.line)
        for i, later in enumerate(events)
        for k, earlier in enumerate(events[:i])
        if later.place == earlier.place
        and "write" in (later.kind, earlier.kind)
        and k not in later.known
    }


def random_program(generator: random.Random) -> list[tuple[int, str, int]]:
    """Turns that mostly acquire, access and release, so that about half of all are correct."""
    program = []
    for who in sorted((generator.randrange(4) for _ in range(4)), key=lambda who: who // 2):
        for kinds, weights in [
            (["acquire", "both", "barrier", "relaxed add"], [5, 5, 2, 1]),
            (["read", "write"], [1, 1]),
            (["release", "both", "barrier", "relaxed store"], [4, 8, 2, 1]),
        ]:
            program.append(
                (who, generator.choices(kinds, weights)[0], generator.randrange(12) // 11)
            )
    return program


def test_the_checker_reports_exactly_the_kernels_that_race(weft: Weft) -> None:
    generator = random.Random(1)
    racing = 0
    for _ in range(120):
        program = random_program(generator)
        body = "\n".join(
            STATEMENTS[kind]
            if kind == "barrier"
            else f"if id.x == {who} {{ {STATEMENTS[kind].format(place)} }}"
            for who, kind, place in program
        )
        file = kernel(weft, body, "2", "var<storage, read_write> flags: array<atomic<u32>>;")
        races = racing_lines(program)
        said = weft(*run_words(file, "check", "2"), "flags=u32[2]", status=int(bool(races))).stderr
        if races:
            racing += 1
            later, earlier = (int(line.split(":")[1]) for line in said.splitlines()[::3])
            assert "data race" in said
            assert (later, earlier) in races, body
    assert 30 < racing < 90
