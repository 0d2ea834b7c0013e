"""Element-wise functions, which broadcast and fuse."""

from . import _forms
from ._core import Array, call
from ._types import Operand

__all__ = [
    "add", "subtract", "multiply", "divide", "floor_divide", "remainder", "pow", "minimum",
    "maximum", "negative", "positive", "reciprocal", "abs", "sign", "square", "relu", "floor",
    "ceil", "round", "trunc", "sqrt", "rsqrt", "cbrt", "hypot", "exp", "exp2", "expm1", "log",
    "log2", "log10", "log1p", "logaddexp", "erf", "sin", "cos", "tan", "asin", "acos", "atan",
    "sinh", "cosh", "tanh", "asinh", "acosh", "atanh", "atan2", "make_complex", "real", "imag",
    "conj", "angle", "bitwise_and", "bitwise_or", "bitwise_xor", "bitwise_invert",
    "bitwise_left_shift", "bitwise_right_shift", "signbit", "copysign", "nextafter", "equal",
    "not_equal", "less", "less_equal", "greater", "greater_equal", "logical_and", "logical_or",
    "logical_xor", "logical_not", "isnan", "isinf", "isfinite", "clip", "where",
]  # fmt: skip

# Arithmetic. Integers wrap.
add = _forms.binary("add", "`x1 + x2`.")
subtract = _forms.binary("subtract", "`x1 - x2`.")
multiply = _forms.binary("multiply", "`x1 * x2`.")
divide = _forms.binary("divide", "`x1 / x2`, as a float.")
floor_divide = _forms.binary("floor_divide", "`x1 // x2`; an integer divided by 0 gives 0.")
remainder = _forms.binary("remainder", "`x1 % x2`, with the sign of `x2`.")
pow = _forms.binary("pow", "`x1 ** x2`.")
minimum = _forms.binary("minimum", "The lesser, or NaN if either is.")
maximum = _forms.binary("maximum", "The greater, or NaN if either is.")
negative = _forms.unary("negative", "`-x`.")
positive = _forms.unary("positive", "`+x`, which is a copy.")
reciprocal = _forms.unary("reciprocal", "`1 / x`, as a float.")
abs = _forms.unary("abs", "The magnitude.")
sign = _forms.unary("sign", "-1, 0 or 1; of a complex number, `x / abs(x)`.")
square = _forms.unary("square", "`x * x`.")
relu = _forms.unary("relu", "`maximum(x, 0)`.")
floor = _forms.unary("floor", "Round down.")
ceil = _forms.unary("ceil", "Round up.")
round = _forms.unary("round", "Round to the nearest integer, ties to even.")
trunc = _forms.unary("trunc", "Round toward zero.")

# Roots, exponentials and angles
sqrt = _forms.unary("sqrt", "The square root.")
rsqrt = _forms.unary("rsqrt", "`1 / sqrt(x)`.")
cbrt = _forms.unary("cbrt", "The cube root.")
hypot = _forms.binary("hypot", "`sqrt(x1**2 + x2**2)`, without overflow.")
exp = _forms.unary("exp", "`e ** x`.")
exp2 = _forms.unary("exp2", "`2 ** x`.")
expm1 = _forms.unary("expm1", "`exp(x) - 1`, accurate near 0.")
log = _forms.unary("log", "The natural logarithm.")
log2 = _forms.unary("log2", "The logarithm to base 2.")
log10 = _forms.unary("log10", "The logarithm to base 10.")
log1p = _forms.unary("log1p", "`log(1 + x)`, accurate near 0.")
logaddexp = _forms.binary("logaddexp", "`log(exp(x1) + exp(x2))`, without overflow.")
erf = _forms.unary("erf", "The error function.")
sin = _forms.unary("sin", "The sine.")
cos = _forms.unary("cos", "The cosine.")
tan = _forms.unary("tan", "The tangent.")
asin = _forms.unary("asin", "The inverse sine.")
acos = _forms.unary("acos", "The inverse cosine.")
atan = _forms.unary("atan", "The inverse tangent.")
sinh = _forms.unary("sinh", "The hyperbolic sine.")
cosh = _forms.unary("cosh", "The hyperbolic cosine.")
tanh = _forms.unary("tanh", "The hyperbolic tangent.")
asinh = _forms.unary("asinh", "The inverse hyperbolic sine.")
acosh = _forms.unary("acosh", "The inverse hyperbolic cosine.")
atanh = _forms.unary("atanh", "The inverse hyperbolic tangent.")
atan2 = _forms.binary("atan2", "The angle of the point (x2, x1).")

# Complex numbers
make_complex = _forms.binary("make_complex", "`x1 + x2 * 1j`.")
real = _forms.unary("real", "The real part, as a copy.")
imag = _forms.unary("imag", "The imaginary part, as a copy.")
conj = _forms.unary("conj", "The complex conjugate.")
angle = _forms.unary("angle", "The angle from the positive real axis.")

# Bits
bitwise_and = _forms.binary("bitwise_and", "`x1 & x2`.")
bitwise_or = _forms.binary("bitwise_or", "`x1 | x2`.")
bitwise_xor = _forms.binary("bitwise_xor", "`x1 ^ x2`.")
bitwise_invert = _forms.unary("bitwise_invert", "`~x`.")
bitwise_left_shift = _forms.binary("bitwise_left_shift", "`x1 << x2`.")
bitwise_right_shift = _forms.binary("bitwise_right_shift", "`x1 >> x2`.")
signbit = _forms.unary("signbit", "Whether the sign bit is set, as it is in -0.")
copysign = _forms.binary("copysign", "The magnitude of `x1` with the sign of `x2`.")
nextafter = _forms.binary("nextafter", "The neighbour of `x1` that lies toward `x2`.")

# Tests
equal = _forms.binary("equal", "`x1 == x2`.")
not_equal = _forms.binary("not_equal", "`x1 != x2`.")
less = _forms.binary("less", "`x1 < x2`.")
less_equal = _forms.binary("less_equal", "`x1 <= x2`.")
greater = _forms.binary("greater", "`x1 > x2`.")
greater_equal = _forms.binary("greater_equal", "`x1 >= x2`.")
logical_and = _forms.binary("logical_and", "Whether both are nonzero.")
logical_or = _forms.binary("logical_or", "Whether either is nonzero.")
logical_xor = _forms.binary("logical_xor", "Whether exactly one is nonzero.")
logical_not = _forms.unary("logical_not", "Whether `x` is zero.")
isnan = _forms.unary("isnan", "Whether `x` is NaN.")
isinf = _forms.unary("isinf", "Whether `x` is an infinity.")
isfinite = _forms.unary("isfinite", "Whether `x` is neither NaN nor an infinity.")


def clip(x: Operand, /, min: Operand | None = None, max: Operand | None = None) -> Array:
    """`x`, held between the bounds that are given."""
    return call("clip", x, min, max)


def where(condition: Operand, x1: Operand, x2: Operand, /) -> Array:
    """`x1` where `condition` is nonzero, and `x2` elsewhere."""
    return call("where", condition, x1, x2)
