"""Help, suggestions and colour."""

import os
import pty
import re
import subprocess

import pytest
from conftest import PROGRAM

KERNEL = "var<uniform> rate: f32; @compute @workgroup_size(1) fn damp() { _ = rate; }"


def test_every_command_has_help_with_an_example(weft):
    listing = weft("--help").stdout.split("Subcommands:")[1].split("\n\n")[0]
    commands = re.findall(r"^  (\w+)", listing, re.MULTILINE)
    assert len(commands) >= 9
    for command in commands:
        assert f"\n  weft {command}" in weft(command, "--help").stdout.split("Example")[1]
    assert weft("help", "eval").stdout == weft("eval", "--help").stdout


@pytest.mark.parametrize(
    ("line", "status", "meant"),
    [
        ("evl a", 2, "eval"),
        ("--verison", 2, "--version"),
        ("eval 1 --explian", 2, "--explain"),
        ("eval 1 --devcie=cpu", 2, "--device"),
        ("run k.wgsl --thread 1", 2, "--threads"),
        ("compile k.wgsl --to sprv", 2, "spirv"),
        ("eval 1 --device vulcan:0", 3, "vulkan"),
        ("eval cumsun(1)", 1, "cumsum"),
        ("eval imgae image=1", 1, "image"),
        ("eval sum(1,axsi=0)", 1, "axis"),
        ("eval a a=f23[1]", 2, "f32"),
        ("run k.wgsl rat=1 --threads 1", 1, "rate"),
        ("run k.wgsl rate=1 --threads 1 --entry dmap", 1, "damp"),
    ],
)
def test_a_misspelt_name_gets_a_suggestion(weft, line, status, meant):
    weft.write("k.wgsl", KERNEL)
    assert f"did you mean '{meant}'?" in weft.refusal(*line.split(), status=status)


def on_terminal(**variables):
    ours, theirs = pty.openpty()
    environment = {**os.environ, "TERM": "xterm", "NO_COLOR": "", **variables}
    subprocess.run([PROGRAM, "eval", "1 +"], stderr=theirs, env=environment, check=False)
    text = os.read(ours, 4096).decode().replace("\r", "")
    os.close(ours)
    os.close(theirs)
    return text


def test_colour_is_for_terminals_only(weft):
    plain = weft.refusal("eval", "1 +")
    assert "\x1b" not in plain
    assert "\x1b[31merror:" in on_terminal()
    assert re.sub(r"\x1b\[\d+m", "", on_terminal()) == plain
    assert on_terminal(NO_COLOR="1") == on_terminal(TERM="dumb") == plain
