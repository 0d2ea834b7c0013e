"""A run that is killed, and a cache that is damaged."""

import shutil
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from conftest import PROGRAM, Weft


def test_a_kill_at_any_moment_leaves_whole_files_and_a_sound_cache(weft: Weft) -> None:
    cache = weft.folder / "cache"
    weft.environment |= {"WEFT_DEVICE": "cpu", "WEFT_CACHE_DIR": str(cache)}
    weft.environment.pop("WEFT_CACHE", None)
    a = np.arange(1 << 20, dtype=np.int32)
    words = ["eval", "a * 3 + max(a)", *weft.values(a=a), "-o", "out.npy"]
    start = time.monotonic()
    weft(*words)
    duration = time.monotonic() - start
    whole = (weft.folder / "out.npy").read_bytes()
    np.testing.assert_array_equal(weft.load("out.npy"), a * 3 + a.max())

    killed = 0
    for share in np.linspace(0, 1, 16):
        shutil.rmtree(cache, ignore_errors=True)
        weft.write("out.npy", "old")
        with subprocess.Popen([PROGRAM, *words], cwd=weft.folder, env=weft.environment) as process:
            time.sleep(share * duration)
            process.kill()
        killed += process.returncode != 0
        left = weft.files()
        del left["a.npy"]
        assert left.pop("out.npy") in (b"old", whole)
        # A finished file has a temporary name for an instant.
        assert all(contents == whole for contents in left.values())
        weft(*words)
        assert (weft.folder / "out.npy").read_bytes() == whole
    assert killed > 0


def test_a_cache_that_is_cut_short_or_shared_still_gives_results(
    weft: Weft, each_device: str
) -> None:
    cache = weft.folder / "cache"
    weft.environment["WEFT_CACHE_DIR"] = str(cache)
    weft.environment.pop("WEFT_CACHE", None)
    words = ["eval", "sum(arange(100) * 3)"]

    def run_four_at_once() -> None:
        with ThreadPoolExecutor(4) as pool:
            assert {run.stdout for run in pool.map(lambda _: weft(*words), range(4))} == {"14850\n"}

    run_four_at_once()
    entries = [path for path in cache.rglob("*") if path.is_file()]
    interprets = "interpreted" in weft(*words).stderr
    if not entries and (each_device == "check" or interprets):
        pytest.skip("an interpreter keeps no code")
    assert entries
    for path in entries:
        path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    assert ", 0 from the disk cache" in weft(*words, "--explain").stderr
    run_four_at_once()
    assert "kernels: 0 compiled" in weft(*words, "--explain").stderr
