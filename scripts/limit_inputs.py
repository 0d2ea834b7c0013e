"""Inputs for check_limits.py: some past each limit, and some that can be made at any size."""

import io
import struct
import zipfile
from collections.abc import Callable
from dataclasses import dataclass, field


@dataclass
class Input:
    words: list[str]
    files: dict[str, bytes] = field(default_factory=dict)


def numbered(piece: str, count: int) -> str:
    """Copies of `piece`, with each one's number for # and the next for $."""
    return "".join(piece.replace("#", str(n)).replace("$", str(n + 1)) for n in range(count))


def source(text: str, file: str = "k.wgsl") -> Input:
    return Input(["check", file], {file: text.encode()})


def kernel(body: str, declarations: str = "", target: str = "spirv") -> Input:
    text = f"""var<storage, read_write> a: array<u32>; {declarations}
        @compute @workgroup_size(64) fn main(@builtin(local_invocation_index) me: u32) {{
        {body} }}"""
    return Input(["compile", "k.wgsl", "--to", target, "-o", "out"], {"k.wgsl": text.encode()})


def zsl(body: str) -> Input:
    text = f"@workgroup_size(64) kernel k(a: device mut buffer<u32>, id: global_id) {{ {body} }}"
    return Input(["compile", "k.zsl", "--to", "spirv", "-o", "out"], {"k.zsl": text.encode()})


def imports(count: int) -> Input:
    given = source(numbered("import package::m#::c#;", count) + numbered("const d# = c#;", count))
    given.files |= {f"m{n}.wgsl": f"const c{n} = {n};".encode() for n in range(count)}
    return given


def npy(shape: str, data: bytes = b"", descr: str = "<f4") -> bytes:
    header = f"{{'descr': '{descr}', 'fortran_order': False, 'shape': {shape}, }}\n".encode()
    return b"\x93NUMPY\x02\x00" + struct.pack("<I", len(header)) + header + data


def npz(members: dict[str, bytes]) -> bytes:
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as writer:
        for name, contents in members.items():
            writer.writestr(f"{name}.npy", contents)
    return archive.getvalue()


def expression(text: str) -> Input:
    return Input(["eval", text, "a=a.npy"], {"a.npy": npy("(4,)", bytes(16))})


def array_file(name: str, contents: bytes) -> Input:
    return Input(["eval", "a.shape[0]", f"a={name}"], {name: contents})


def configuration(text: str) -> Input:
    return Input(["eval", "sum(arange(9))"], {"weft.config.json": text.encode()})


DEEP = 50_000

# Each has a word that the error must hold.
PAST_LIMITS: dict[str, tuple[Callable[[], Input], str]] = {
    "wgsl: source size": (lambda: source(" " * (2**24 + 1)), "source size"),
    "wgsl: tokens": (lambda: source(";" * (2**22 + 1)), "tokens"),
    "wgsl: expression nesting": (lambda: source("const a = " + "(" * DEEP), "expression nesting"),
    "wgsl: block nesting": (lambda: source("fn f() " + "{" * DEEP), "block nesting"),
    "wgsl: branch nesting": (
        lambda: kernel(("if me == 0 {} else " * 3 + "{") * 120 + "}" * 120),
        "branch nesting",
    ),
    "wgsl: type nesting": (
        lambda: source("alias A0 = i32;" + numbered("alias A$ = array<A#, 1>;", DEEP)),
        "type nesting",
    ),
    "wgsl: call depth": (
        lambda: source("fn f0() {}" + numbered("fn f$() { f#(); }", DEEP)),
        "call depth",
    ),
    "wgsl: entry points": (
        lambda: source(numbered("@compute @workgroup_size(1) fn f#() {}", DEEP)),
        "entry points",
    ),
    "wgsl: members": (lambda: source("struct S {" + numbered("m#: i32,", DEEP) + "}"), "members"),
    "wgsl: parameters": (lambda: source(f"fn f({numbered('p#: i32,', DEEP)}) {{}}"), "parameters"),
    "wgsl: variables passed by pointer": (
        lambda: source(
            numbered("var<private> g#: i32; fn f#() { take(&g#); }", 5000)
            + "fn take(p: ptr<private, i32>) {}"
        ),
        "passed by pointer",
    ),
    "wgsl: type size": (
        lambda: source("struct S0 { a: i32 }" + numbered("struct S$ { a: S#, b: S# }", 60)),
        "type size",
    ),
    "wgsl: scalars in a value": (
        lambda: source("const c0 = 1;" + numbered("const c$ = array(c#, c#);", 40)),
        "scalars in one value",
    ),
    "wgsl: scalars in all constants": (
        lambda: source(
            "alias A = array<i32, 500000>;" + numbered("const c# = array(A(), A());", 999)
        ),
        "scalars in all constants",
    ),
    "wgsl: scalars in a print": (
        lambda: kernel(f'print("{"{}" * 999}"{", me" * 999});', target="ir"),
        "limit",
    ),
    "wgsl: imported modules": (lambda: imports(1100), "limit"),
    "wgsl: parts of a path": (lambda: source("import package" + "::m" * DEEP + ";"), "limit"),
    "wgsl: binding array": (lambda: source("var a: binding_array<sampler, 2000000>;"), "binding"),
    "wgsl: views of buffers": (
        lambda: kernel(
            "_ = *bufferView<S19>(&bytes, 0);",
            "var<storage> bytes: buffer; struct S0 { a: i32 }"
            + numbered("struct S$ { a: S#, b: S# }", 19),
        ),
        "views of buffers",
    ),
    "wgsl: members of variables": (
        lambda: kernel(
            "_ = &s;",
            "var<storage> s: S30; struct S0 { a: i32 }"
            + numbered("struct S$ { a: S#, b: S# }", 30),
        ),
        "members",
    ),
    "wgsl: cases": (
        lambda: kernel("switch me { case " + numbered("#,", 16384) + "{} default {} }"),
        "cases",
    ),
    "wgsl: workgroup": (
        lambda: source("@compute @workgroup_size(65536, 65536) fn f() {}"),
        "invocations",
    ),
    "zsl: expression nesting": (lambda: zsl("let x = " + "(" * DEEP), "nesting"),
    "zsl: block nesting": (lambda: zsl("if true {" * DEEP), "nesting"),
    "spirv: size": (
        lambda: Input(["check", "k.spv"], {"k.spv": b"\x03\x02\x23\x07" + bytes(2**27)}),
        "limit",
    ),
    "expression: nesting": (lambda: expression("(" * DEEP + "a" + ")" * DEEP), "limit"),
    "expression: integers": (lambda: expression("9 ** 9 ** 9"), "limit"),
    "expression: axes": (lambda: expression("zeros((" + "1," * 999 + "))"), "limit"),
    "expression: elements": (lambda: expression("zeros((2**40, 2**40))"), "limit"),
    "expression: memory": (lambda: expression("cumsum(arange(2**36))"), "cannot allocate"),
    "npy: axes": (lambda: array_file("a.npy", npy("(" + "1," * DEEP + ")", bytes(4))), "a.npy"),
    "npy: shape": (lambda: array_file("a.npy", npy(f"({2**62}, {2**62})")), "a.npy"),
    "npy: missing data": (lambda: array_file("a.npy", npy(f"({2**40},)")), "a.npy"),
    "npz: missing data": (lambda: array_file("a.npz", npz({"a": npy(f"({2**40},)")})), "a.npz"),
    "configuration: nesting": (lambda: configuration('{"a":' * DEEP), "limit"),
}

STATEMENT = "var v# = a[#]; if v# > 7 { a[me] += v#; }\n"

# Each has the largest size at which it is tried.
GROWING: dict[str, tuple[Callable[[int], Input], int]] = {
    **{
        f"wgsl: statements, to {target}": (
            lambda n, target=target: kernel(numbered(STATEMENT, n), target=target),  # type: ignore[misc]
            10_000,
        )
        for target in ("spirv", "cuda", "opencl", "msl", "hlsl")
    },
    "wgsl: statements, past the caches": (lambda n: kernel(numbered(STATEMENT, n)), 100_000),
    "wgsl: one name in many blocks": (
        lambda n: kernel(numbered("{ var v = a[#]; a[me] += v; }", n), target="cuda"),
        20_000,
    ),
    "wgsl: a chain of operators": (
        lambda n: kernel("a[me] = " + numbered("me * # + ", n) + "1;"),
        50_000,
    ),
    "wgsl: a chain of else if": (
        lambda n: kernel(numbered("if me == # { a[0] = #; } else ", n) + "{}"),
        10_000,
    ),
    "wgsl: a chain of &&": (
        lambda n: kernel("a[0] = u32(" + numbered("a[#] > 0 && ", n) + "true);"),
        10_000,
    ),
    "wgsl: cases": (
        lambda n: kernel("switch me {" + numbered("case # { a[0] = #; }", n) + "default {} }"),
        16_000,
    ),
    "wgsl: loops": (
        lambda n: kernel(numbered("for (var i = 0u; i < me; i++) { a[i] += #; }", n)),
        10_000,
    ),
    "wgsl: barriers": (
        lambda n: kernel(numbered("if a[#] > 0 { a[me] = 1; } storageBarrier();", n)),
        10_000,
    ),
    "wgsl: functions": (
        lambda n: kernel(numbered("f#(me);", n), numbered("fn f#(i: u32) { a[i] += #; }", n)),
        20_000,
    ),
    "wgsl: private variables": (
        lambda n: kernel(numbered("a[me] += g#;", n), numbered("var<private> g# = #u;", n)),
        20_000,
    ),
    "wgsl: structures": (
        lambda n: kernel(numbered("a[me] += S#(me).m;", n), numbered("struct S# { m: u32 }", n)),
        20_000,
    ),
    "wgsl: constants": (
        lambda n: kernel("a[0] = c0;", numbered("const c# = c$;", n) + f"const c{n} = 1;"),
        100_000,
    ),
    "wgsl: overrides": (
        lambda n: kernel(numbered("a[me] += o#;", n), numbered("override o# = #u;", n)),
        20_000,
    ),
    "wgsl: a table": (
        lambda n: kernel("a[0] = t[me];", f"const t = array({numbered('#u,', n)});"),
        60_000,
    ),
    "wgsl: comments": (lambda n: source("/*" * n + "*/" * n), 2_000_000),
    "wgsl: imports": (imports, 1000),
    "zsl: statements": (lambda n: zsl(numbered("let v# = a[#]\na[id.x] = v# + 1\n", n)), 20_000),
    "expression: a chain": (lambda n: expression("a" + "+a" * n), 50_000),
    "expression: a list": (lambda n: expression("sum([" + "1," * n + "])"), 50_000),
    "expression: statements": (lambda n: expression("a[0]+=1;" * n + "a"), 10_000),
    "npz: members": (
        lambda n: array_file(
            "a.npz", npz({f"m{i}": b"" for i in range(n)} | {"a": npy("(1,)", bytes(4))})
        ),
        100_000,
    ),
}
