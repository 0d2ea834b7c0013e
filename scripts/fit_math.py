"""Writes the constants and polynomials of the portable math library, for f32 and for f64.

Run it with no arguments; it needs mpmath. It replaces src/compiler/math/f32.wgsl and f64.wgsl.
"""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mpmath import mp

Number = Any  # mpmath has no type annotations.
Curve = Callable[[Number], Number]

mp.prec = 256
NODES = 96


@dataclass(frozen=True)
class Format:
    """A floating-point format, and the ranges that the library uses with it."""

    width: int
    precision: int
    exp_limit: int
    quadrant_bits: int
    erf_limit: int

    @property
    def exponent_bits(self) -> int:
        return self.width - self.precision

    def literal(self, value: Number) -> str:
        """`value` in decimal, with the digits that single out the nearest float."""
        nearest = float(rounded(value, self.precision))
        return f"{nearest:.8e}" if self.width == 32 else f"{nearest:.16e}"

    def pieces(self, value: Number, bits: int, count: int = 2) -> str:
        """A vector whose sum is `value`. All components but the last have only `bits` bits."""
        parts: list[Number] = []
        for _ in range(count - 1):
            parts.append(rounded(value - sum(parts), bits))
        texts = [self.literal(part) for part in [*parts, value - sum(parts)]]
        if count == 2:
            return f"Pair({', '.join(texts)})"
        return f"vec{count}<Real>(\n" + "".join(f"  {text},\n" for text in texts) + ")"


@dataclass(frozen=True)
class Series:
    """A curve to fit. `weight` turns an error in it into a relative error of the final result."""

    name: str
    meaning: str
    curve: Curve
    weight: Curve
    start: float
    end: float


def rounded(value: Number, bits: int) -> Number:
    with mp.workprec(bits):
        return +value


def fit(series: Series, tolerance: Number) -> list[Number]:
    """The shortest polynomial within `tolerance`, by weighted least squares at Chebyshev nodes."""
    middle, radius = (series.start + series.end) / 2, (series.end - series.start) / 2
    nodes = [middle + radius * mp.cospi(mp.mpf(2 * i + 1) / (2 * NODES)) for i in range(NODES)]
    points = [(x, series.curve(x), series.weight(x)) for x in nodes]
    moments = [sum(w * w * x**n for x, _, w in points) for n in range(NODES // 2)]
    targets = [sum(w * w * y * x**n for x, y, w in points) for n in range(NODES // 4)]
    for size in range(2, len(targets)):
        system = mp.matrix([moments[row : row + size] for row in range(size)])
        highest_first = list(mp.lu_solve(system, targets[:size]))[::-1]
        if all(abs(w * (mp.polyval(highest_first, x) - y)) < tolerance for x, y, w in points):
            return highest_first
    raise ValueError(f"no polynomial fits {series.name}")


def odd_series(name: str, function: Curve, end: float) -> Series:
    return Series(
        f"{name}_series",
        f"{name}(t) = t + t^3 * this(t^2), for |t| up to {end}",
        lambda x: (function(mp.sqrt(x)) / mp.sqrt(x) - 1) / x,
        lambda x: x * mp.sqrt(x) / function(mp.sqrt(x)),
        0,
        end * end,
    )


def all_series(form: Format) -> list[Series]:
    def log_ratio(x: Number) -> Number:
        return (2 * mp.atanh(mp.sqrt(x)) / mp.sqrt(x) - 2) / x

    return [
        Series(
            "exp_series",
            "exp(x) = 1 + x + x^2 * this(x), for |x| up to 0.35",
            lambda x: (mp.expm1(x) - x) / (x * x),
            lambda x: x * x / mp.expm1(x),
            -0.35,
            0.35,
        ),
        Series(
            "log_series",
            "2 atanh(t) = 2 t + t^3 * this(t^2), for |t| up to 0.172",
            log_ratio,
            lambda x: x / 2,
            0,
            0.172**2,
        ),
        Series(
            "long_log_series",
            "2 atanh(t) = 2 t + 2/3 t^3 + t^5 * this(t^2), with the extra bits that pow needs",
            lambda x: (log_ratio(x) - mp.mpf(2) / 3) / x,
            lambda x: x * x / 2 * form.exp_limit,
            0,
            0.172**2,
        ),
        odd_series("sin", mp.sin, 0.79),
        Series(
            "cos_series",
            "cos(t) = 1 + t^2 * this(t^2), for |t| up to 0.79",
            lambda x: (mp.cos(mp.sqrt(x)) - 1) / x,
            lambda x: x / mp.cos(mp.sqrt(x)),
            0,
            0.79**2,
        ),
        odd_series("tan", mp.tan, 0.79),
        odd_series("asin", mp.asin, 0.5),
        odd_series("atan", mp.atan, 1),
        odd_series("sinh", mp.sinh, 1),
        odd_series("tanh", mp.tanh, 0.75),
        Series(
            "erf_series",
            "erf(t) = t + t * this(t^2), for |t| up to 1",
            lambda x: mp.erf(mp.sqrt(x)) / mp.sqrt(x) - 1,
            lambda x: mp.sqrt(x) / mp.erf(mp.sqrt(x)),
            0,
            1,
        ),
        Series(
            "log_erfc_series",
            "erf(1 + x) = 1 - exp(this(x)), for 1 + x from 1 to erf_limit",
            lambda x: mp.log(mp.erfc(1 + x)),
            lambda x: mp.erfc(1 + x),
            0,
            form.erf_limit - 1,
        ),
    ]


def polynomial(form: Format, series: Series) -> str:
    first, *others = (form.literal(c) for c in fit(series, mp.ldexp(0.4, -form.precision)))
    steps = "".join(f"  y = fma(y, x, {coefficient});\n" for coefficient in others)
    return (
        f"// {series.meaning}.\nfn {series.name}(x: Real) -> Real {{\n"
        f"  var y: Real = {first};\n{steps}  return y;\n}}\n"
    )


def two_over_pi_cases(form: Format) -> str:
    count = (2 ** (form.exponent_bits - 1) - form.precision) // form.width + 5
    bits = (count - 1) * form.width
    with mp.workprec(bits + 64):
        digits = f"{int(mp.ldexp(2 / mp.pi, bits)):0{count * form.width // 4}x}"
    size, suffix = form.width // 4, "u" if form.width == 32 else "lu"
    words = [f"0x{digits[i : i + size]}{suffix}" for i in range(0, len(digits), size)]
    cases = ""
    for first in range(count - 3):
        label = f"case {first}" if first < count - 4 else "default"
        left, right = ", ".join(words[first : first + 2]), ", ".join(words[first + 2 : first + 4])
        opening = f"    {label}: {{ return vec4("
        gap = " " if form.width == 32 else "\n" + " " * len(opening)
        cases += f"{opening}{left},{gap}{right}); }}\n"
    return cases


def constants(form: Format) -> str:
    full, half = form.precision, form.precision // 2
    short = full - form.exponent_bits - 1
    return f"""// Written by scripts/fit_math.py: change that, not this.

alias Real = f{form.width};
alias Word = u{form.width};
const word_bits = {form.width}u;
const fraction_bits = {full - 1}u;
const bias = {2 ** (form.exponent_bits - 1) - 1}i;

// Below this, x^2 is lost when added to 1.
const negligible: Real = 0x1p-{half + 1};
// Up to this, exp(x) and exp(-x) are normal numbers with room to spare.
const exp_limit: Real = {form.exp_limit};
// From here on, erf(x) rounds to 1.
const erf_limit: Real = {form.erf_limit};

const half_pi = {form.pieces(mp.pi / 2, full)};
const two_thirds = {form.pieces(mp.mpf(2) / 3, full)};

// The product of the first part and any exponent is exact.
const ln_2 = {form.pieces(mp.log(2), short)};
const log10_2 = {form.pieces(mp.log10(2), short)};

// The product of the first part and any `upper_half` is exact.
const log2_e = {form.pieces(1 / mp.log(2), half)};
const log10_e = {form.pieces(1 / mp.log(10), half)};

// Up to `angle_limit`, the product of a count of quadrants and each piece but the last is exact.
const angle_limit: Real = {3 * 2 ** (form.quadrant_bits - 1)};
const half_pi_pieces = {form.pieces(mp.pi / 2, full - form.quadrant_bits, 4)};

// Four words of 2/pi, of which word 0 is the whole part. An array could cost every invocation a
// copy in its private memory, even one that never reads it.
fn two_over_pi_words(first: u32) -> vec4<Word> {{
  switch first {{
{two_over_pi_cases(form)}  }}
}}
"""


def main() -> None:
    folder = Path(__file__).resolve().parent.parent / "src" / "compiler" / "math"
    for form in (
        Format(width=32, precision=24, exp_limit=86, quadrant_bits=12, erf_limit=4),
        Format(width=64, precision=53, exp_limit=707, quadrant_bits=22, erf_limit=6),
    ):
        parts = [constants(form), *(polynomial(form, series) for series in all_series(form))]
        (folder / f"f{form.width}.wgsl").write_text("\n".join(parts), encoding="utf-8")


if __name__ == "__main__":
    main()
