"""WEFT_RANDOM_PROGRAMS asks for a longer search: a count, or FIRST:END for those seeds."""

import os

import numpy as np
import pytest
from conftest import open_or_skip
from random_programs import random_program

import weft

USUAL_COUNTS = {"check": 150, "cpu": 40, "cuda": 40, "vulkan": 15, "opencl": 3}


@pytest.mark.parametrize("kind", USUAL_COUNTS)
def test_random_programs_agree_with_numpy(kind):
    weft.set_default_device(open_or_skip(kind))
    asked = os.environ.get("WEFT_RANDOM_PROGRAMS") or str(USUAL_COUNTS[kind])
    faults = []
    for seed in range(*map(int, asked.split(":"))):
        program = random_program(seed)
        try:
            np.testing.assert_array_equal(program.run(weft), program.run(np), strict=True)
        except Exception as error:
            faults.append(f"seed {seed}:\n{program}\n{error!r}")
    assert not faults, f"{len(faults)} failed:\n\n" + "\n\n".join(faults[:5])
