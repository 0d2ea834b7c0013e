"""The spellings, statuses and streams that scripts depend on."""

import json
import os
import re
import subprocess

import numpy as np
import pytest
from conftest import DEVICE, PROGRAM, ROOT, Weft

COMMANDS = ["devices", "eval", "run", "check", "compile", "disasm", "conform", "bench"]
BACKENDS = ["cuda", "hip", "metal", "d3d12", "vulkan", "opencl", "cpu", "check"]
KERNEL = """
var<storage, read_write> data: array<u32>;
override step = 1u;
@compute @workgroup_size(1) fn first() { data[0] += step; }
@compute @workgroup_size(1) fn second() { data[0] *= step; }
"""
BROKEN = "fn f() {\n  let x = missing;\n}\n"


def test_version_is_three_numbers(weft: Weft) -> None:
    assert re.fullmatch(r"weft \d+\.\d+\.\d+\n", weft("--version").stdout)


def test_help_lists_every_command_and_each_has_its_own(weft: Weft) -> None:
    general = weft("--help").stdout
    for command in COMMANDS:
        assert re.search(rf"^ +{command} ", general, re.MULTILINE)
        assert f"weft {command} [OPTIONS]" in weft(command, "--help").stdout


def test_devices_accounts_for_every_back_end(weft: Weft) -> None:
    listed = json.loads(weft("devices", "--json").stdout)
    text = weft("devices").stdout
    for device in listed:
        assert re.fullmatch(rf"{device['backend']}:\d+", device["id"])
        assert device["memory_bytes"] > 0
        assert re.search(rf"^{device['id']} +{re.escape(device['name'])}", text, re.MULTILINE)
    present = {device["backend"] for device in listed}
    assert {"cpu", "check"} <= present
    for backend in set(BACKENDS) - present:
        assert re.search(rf"^{backend} +none: \S", text, re.MULTILINE)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("", "Usage"),
        ("evaluate 1", "evaluate"),
        ("devices --yaml", "--yaml"),
        ("eval", "EXPR"),
        ("eval 1 --fast", "--fast"),
        ("eval 1 -o", "--output"),
        ("eval a a", "NAME=VALUE"),
        ("eval a a=", "NAME=VALUE"),
        ("eval a a=1 a=2", "twice"),
        ("eval a a=1x", "a=1x"),
        ("eval a a=1,,2", "a=1,,2"),
        ("eval a a=99999999999999999999", "64 bits"),
        ("eval a a=f33[2]", "'f33' is not a type"),
        ("eval a a=f32[-2]", "shape"),
        ("eval a a=f32[22", "shape"),
        ("eval 1 --memory lots", "lots"),
        ("eval 1 --memory -1", "--memory"),
        ("run k.wgsl", "--threads"),
        ("run k.wgsl --threads 1 --groups 1", "--groups"),
        ("run k.wgsl --threads 1,2,3,4", "1,2,3,4"),
        ("run k.wgsl --threads -1", "--threads"),
        ("run k.wgsl --groups 1.5", "1.5"),
        ("run k.wgsl a=1 --groups 1 --out a", "NAME=OUT.npy"),
        ("run k.wgsl a=1 b=1 --groups 1 --out a=x.npy --out b=./x.npy", "twice"),
        ("check", "FILE"),
        ("compile k.wgsl", "--to"),
        ("compile k.wgsl --to cobol", "cobol"),
    ],
)
def test_a_faulty_command_line_is_status_2(weft: Weft, line: str, cause: str) -> None:
    assert cause in weft.refusal(*line.split(), status=2)


@pytest.mark.parametrize("device", ["cuda:99", "d3d12", "check:1", "abacus"])
def test_an_absent_device_is_status_3_and_is_not_replaced(weft: Weft, device: str) -> None:
    assert device.split(":")[0] in weft.refusal("eval", "1", "--device", device, status=3)
    weft.environment["WEFT_DEVICE"] = device
    assert device.split(":")[0] in weft.refusal("eval", "1", status=3)


def test_the_option_overrules_the_environment(weft: Weft) -> None:
    weft.environment["WEFT_DEVICE"] = "abacus"
    assert weft("eval", "1", "--device", "cpu").stdout == "1\n"


def test_auto_says_once_that_it_uses_the_cpu(weft: Weft) -> None:
    weft.environment["CUDA_VISIBLE_DEVICES"] = ""
    result = weft("eval", "sum(a + 1)", "a=i32[4]", "--device", "auto")
    assert result.stdout == "4\n"
    lines = [line for line in result.stderr.splitlines() if "interpreted" not in line]
    assert len(lines) == 1
    assert "CPU" in lines[0]


def test_explain_goes_to_standard_error_and_ends_with_the_peak(weft: Weft) -> None:
    values = weft.values(a=np.ones(50_000, np.float32), b=np.zeros(50_000, np.float32))
    result = weft("eval", "sum((a - b)**2)", *values, "--explain")
    assert result.stdout == "50000.0\n"
    assert DEVICE == "auto" or f"device: {DEVICE}" in result.stderr
    peak = re.search(r"\npeak device bytes: (\d+)\n$", result.stderr)
    assert peak
    assert 400_000 <= int(peak[1]) < 600_000, "two inputs, and no temporary of their size"


def test_memory_caps_the_device(weft: Weft) -> None:
    values = weft.values(a=np.ones(50_000, np.float32))
    assert weft("eval", "sum(a)", *values, "--memory", "1.5M").stdout == "50000.0\n"
    assert weft("eval", "sum(a)", *values, "--memory", "64KiB").stdout == "50000.0\n"
    assert "1024" in weft.refusal(
        "eval", "a + 1", "a=f32[9,9,9,9]", "-o", "b.npy", "--memory", "1K"
    )


@pytest.mark.parametrize("line", ["devices", "--version", "eval arange(5)"])
def test_a_full_standard_output_is_status_1(weft: Weft, line: str) -> None:
    with open("/dev/full", "w") as full:
        assert "standard output" in weft(*line.split(), status=1, stdout=full).stderr


def test_a_closed_pipe_is_status_1(weft: Weft) -> None:
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "w") as pipe:
        assert "standard output" in weft("devices", status=1, stdout=pipe).stderr


def test_check_is_silent_on_valid_files_in_any_encoding(weft: Weft) -> None:
    windows = weft.write("windows.wgsl", "\ufeff" + KERNEL.replace("\n", "\r\n"))
    result = weft("check", weft.write("plain.wgsl", KERNEL), windows)
    assert (result.stdout, result.stderr) == ("", "")


def test_check_reports_every_faulty_file(weft: Weft) -> None:
    files = [weft.write("bad.wgsl", BROKEN), "absent.wgsl", weft.write("good.wgsl", KERNEL)]
    message = weft.refusal("check", *files)
    assert message.startswith("bad.wgsl:2:11: ")
    assert "\n  let x = missing;\n          ^\n" in message
    assert "absent.wgsl" in message
    assert "good.wgsl" not in message


def test_compile_prints_or_saves_one_entry_point(weft: Weft) -> None:
    line = ["compile", weft.write("k.wgsl", KERNEL), "step=12345", "--entry", "second", "--to"]
    code = weft(*line, "cuda").stdout
    assert "__global__" in code
    assert "12345" in code
    assert weft(*line, "cuda", "-o", "k.cu").stdout == ""
    assert weft.files()["k.cu"].decode() == code
    assert "second" in weft(*line, "ir").stdout


def test_compile_does_not_replace_its_source(weft: Weft) -> None:
    line = ["compile", weft.write("k.wgsl", KERNEL), "--entry", "first", "--to", "cuda"]
    assert "k.wgsl" in weft.refusal(*line, "-o", "./k.wgsl", status=2)
    assert weft.files() == {"k.wgsl": KERNEL.encode()}


@pytest.mark.parametrize("line", ["compile k.wgsl --to cuda", "run k.wgsl data=1 --groups 1"])
def test_a_misspelled_override_gets_a_suggestion(weft: Weft, line: str) -> None:
    weft.write("k.wgsl", KERNEL)
    assert "did you mean 'step'?" in weft.refusal(*line.split(), "stpe=2", "--entry", "first")


def test_a_failed_compile_leaves_its_output_as_it_was(weft: Weft) -> None:
    for name, text in {"bad.wgsl": BROKEN, "k.wgsl": KERNEL, "k.cu": "old"}.items():
        weft.write(name, text)
    before = weft.files()
    to_file = ["--to", "cuda", "-o", "k.cu"]
    assert weft.refusal("compile", "bad.wgsl", *to_file).startswith("bad.wgsl:2:11: ")
    assert "first" in weft.refusal("compile", "k.wgsl", *to_file)
    assert "stop" in weft.refusal("compile", "k.wgsl", "stop=1", "--entry", "first", *to_file)
    assert weft.files() == before


@pytest.mark.parametrize("target", ["cuda", "hip", "opencl", "msl", "hlsl"])
def test_every_text_target_keeps_the_users_names(weft: Weft, target: str) -> None:
    source = "var<storage, read_write> tally: array<u32>;\n"
    source += "@compute @workgroup_size(1) fn bump() { tally[0] += 1; }"
    text = weft("compile", weft.write("k.wgsl", source), "--to", target).stdout
    assert "tally" in text
    assert "bump" in text


def run_beside(weft: Weft, *command: object) -> str:
    environment = {**weft.environment, "WEFT_PROGRAM": str(PROGRAM)}
    words = [str(word) for word in command]
    return subprocess.check_output(words, cwd=weft.folder, env=environment, text=True)


def test_the_demo_reduces_the_noise(weft: Weft) -> None:
    output = run_beside(weft, ROOT / "examples" / "demo")
    before, after = map(float, re.findall(r"^\d\.\d+$", output, re.MULTILINE))
    assert before == pytest.approx(0.3, abs=0.01)
    assert after < before / 3


def test_the_tour_agrees_with_numpy_and_leaves_its_input_alone(weft: Weft) -> None:
    a, b = np.random.default_rng(1).random((2, 1000), np.float32)
    weft.values(a=a, b=b)
    printed = re.findall(
        r": ([\d.]+)$", weft.example("tour", "a.npy", "b.npy").stdout, re.MULTILINE
    )
    damped = a * np.exp(-0.01 * np.arange(a.size))
    expected = [np.sum((a - b) ** 2), np.sum(a**2), np.sum(damped**2)]
    np.testing.assert_allclose([float(number) for number in printed], expected, rtol=1e-5)
    np.testing.assert_array_equal(weft.load("a.npy"), a)
