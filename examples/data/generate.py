"""Write the demo's data, which is synthetic: two tones, with and without Gaussian noise."""

from pathlib import Path

import numpy as np

SAMPLES = 4096


def main() -> None:
    folder = Path(__file__).parent
    phase = np.linspace(0, 2 * np.pi, SAMPLES, endpoint=False)
    clean = np.sin(5 * phase) + 0.5 * np.sin(13 * phase)
    noisy = clean + np.random.default_rng(1).normal(0, 0.3, SAMPLES)
    np.save(folder / "clean.npy", clean.astype(np.float32))
    np.save(folder / "noisy.npy", noisy.astype(np.float32))


if __name__ == "__main__":
    main()
