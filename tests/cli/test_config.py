"""The configuration file, and the variables that override it."""

import json
import shutil
import subprocess
from typing import Any

import numpy as np
import pytest
from conftest import PROGRAM, Weft

LIMIT = 48 << 10
A = np.ones((7, 61, 53), np.float32)


def peak(weft: Weft, *options: str) -> int:
    told = weft("eval", "sum(a)", *weft.values(a=A), "--device", "check", "--explain", *options)
    return int(told.stderr.split()[-1])


@pytest.mark.parametrize("name", ["weft.config.json", "cgpu.config.json"])
def test_the_file_in_a_parent_folder_sets_the_budget(weft: Weft, name: str) -> None:
    weft.write(name, '\ufeff{\r\n"vram_override": 80000,\r\n"memory_fill_ratio": 0.5}\r\n')
    weft.folder /= "below"
    weft.folder.mkdir()
    assert peak(weft) <= 40_000
    assert peak(weft, "--memory", "1M") >= A.nbytes


def test_the_file_beside_the_program_comes_last(weft: Weft) -> None:
    for name in ("bin", "work"):
        (weft.folder / name).mkdir()
    command = [shutil.copy(PROGRAM, weft.folder / "bin"), "eval", "1", "--device", "check"]
    weft.write("bin/weft.config.json", '{"bad": 1}')
    assert b"'bad'" in subprocess.run(command, cwd=weft.folder / "work", capture_output=True).stderr
    weft.write("cgpu.config.json", "{}")
    assert subprocess.run(command, cwd=weft.folder / "work").returncode == 0


@pytest.mark.parametrize("name", ["WEFT_GPU_AVAILABLE_BYTES", "REV_GPU_AVAILABLE_BYTES"])
def test_the_environment_overrides_the_probe(weft: Weft, name: str) -> None:
    weft.environment[name] = "50000"
    assert peak(weft) <= 45_000
    weft.environment[name] = "lots"
    assert name in weft.refusal("eval", "1")


def test_the_command_obeys_the_other_keys(weft: Weft) -> None:
    def told(**keys: Any) -> str:
        weft.write("weft.config.json", json.dumps(keys))
        return weft("eval", "sum(a)", *weft.values(a=A), "--explain", "--device", "auto").stderr

    on_best = told(execution_mode="prefer_gpu")
    assert "device: cpu:0" in told(execution_mode="prefer_cpu")
    assert "0 from the disk cache" in told(execution_mode="prefer_cpu", shader_cache=False)
    weft.write("weft.config.json", '{"execution_mode": "gpu_only"}')
    weft("eval", "1", "--device", "cpu")
    if "device: cpu:0" in on_best:
        assert "gpu_only" in weft.refusal("eval", "1", "--device", "auto", status=3)
    weft.write("weft.config.json", '{"telemetry_sink": "log", "max_batch_bytes": 4096}')
    log = weft("eval", "sum(a)", "a=a.npy", "--memory", str(LIMIT)).stderr
    assert int(log.split("job 'array': ")[1].split()[0]) >= A.nbytes / 4096


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('{"memory_fill_ration": 0.5}', ["'memory_fill_ration'", "did you mean", "cpu_threads"]),
        ('{"memory_fill_ratio": 90}', ["'memory_fill_ratio' is 90", "at most 1"]),
        ('{"execution_mode": "gpu"}', ["'execution_mode'", '"prefer_gpu"']),
        ('{"vram_override": -1}', ["'vram_override'", "whole number"]),
        ('{"max_batch_bytes": "1M"}', ["'max_batch_bytes'", "whole number"]),
        ('{"cpu_threads": 4294967297}', ["'cpu_threads'", "1024"]),
        ('{"shader_cache": "true"}', ["'shader_cache'", "true or false"]),
        ('{"telemetry_sink": null}', ["'telemetry_sink'", '"log"']),
        ('{"cpu_threads": 1, "cpu_threads": 2}', ["'cpu_threads'", "twice"]),
        ('{"cpu_threads": 1,\n}', ["line 2"]),
        ("[]", ["object"]),
        ("[" * 100_000, ["limit"]),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_file_is_named_with_its_key(weft: Weft, text: str, words: list[str]) -> None:
    weft.write("weft.config.json", text)
    message = weft.refusal("eval", "1")
    assert all(word in message for word in ["weft.config.json", *words]), message
