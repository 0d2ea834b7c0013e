// Written by scripts/fit_math.py: change that, not this.

alias Real = f32;
alias Word = u32;
const word_bits = 32u;
const fraction_bits = 23u;
const bias = 127i;

// Below this, x^2 is lost when added to 1.
const negligible: Real = 0x1p-13;
// Up to this, exp(x) and exp(-x) are normal numbers with room to spare.
const exp_limit: Real = 86;
// From here on, erf(x) rounds to 1.
const erf_limit: Real = 4;

const half_pi = Pair(1.57079637e+00, -4.37113883e-08);
const two_thirds = Pair(6.66666687e-01, -1.98682155e-08);

// The product of the first part and any exponent is exact.
const ln_2 = Pair(6.93145752e-01, 1.42860677e-06);
const log10_2 = Pair(3.01025391e-01, 4.60503907e-06);

// The product of the first part and any `upper_half` is exact.
const log2_e = Pair(1.44287109e+00, -1.76052854e-04);
const log10_e = Pair(4.34326172e-01, -3.16899714e-05);

// Up to `angle_limit`, the product of a count of quadrants and each piece but the last is exact.
const angle_limit: Real = 6144;
const half_pi_pieces = vec4<Real>(
  1.57080078e+00,
  -4.45358455e-06,
  -8.70613803e-10,
  6.22337197e-14,
);

// Four words of 2/pi, of which word 0 is the whole part. An array could cost every invocation a
// copy in its private memory, even one that never reads it.
fn two_over_pi_words(first: u32) -> vec4<Word> {
  switch first {
    case 0: { return vec4(0x00000000u, 0xa2f9836eu, 0x4e441529u, 0xfc2757d1u); }
    case 1: { return vec4(0xa2f9836eu, 0x4e441529u, 0xfc2757d1u, 0xf534ddc0u); }
    case 2: { return vec4(0x4e441529u, 0xfc2757d1u, 0xf534ddc0u, 0xdb629599u); }
    case 3: { return vec4(0xfc2757d1u, 0xf534ddc0u, 0xdb629599u, 0x3c439041u); }
    default: { return vec4(0xf534ddc0u, 0xdb629599u, 0x3c439041u, 0xfe5163abu); }
  }
}

// exp(x) = 1 + x + x^2 * this(x), for |x| up to 0.35.
fn exp_series(x: Real) -> Real {
  var y: Real = 1.38575607e-03;
  y = fma(y, x, 8.36733542e-03);
  y = fma(y, x, 4.16676328e-02);
  y = fma(y, x, 1.66665375e-01);
  y = fma(y, x, 4.99999970e-01);
  return y;
}

// 2 atanh(t) = 2 t + t^3 * this(t^2), for |t| up to 0.172.
fn log_series(x: Real) -> Real {
  var y: Real = 2.98828214e-01;
  y = fma(y, x, 3.99771154e-01);
  y = fma(y, x, 6.66667819e-01);
  return y;
}

// 2 atanh(t) = 2 t + 2/3 t^3 + t^5 * this(t^2), with the extra bits that pow needs.
fn long_log_series(x: Real) -> Real {
  var y: Real = 2.34329045e-01;
  y = fma(y, x, 2.85464913e-01);
  y = fma(y, x, 4.00001585e-01);
  return y;
}

// sin(t) = t + t^3 * this(t^2), for |t| up to 0.79.
fn sin_series(x: Real) -> Real {
  var y: Real = -1.95100904e-04;
  y = fma(y, x, 8.33212025e-03);
  y = fma(y, x, -1.66666538e-01);
  return y;
}

// cos(t) = 1 + t^2 * this(t^2), for |t| up to 0.79.
fn cos_series(x: Real) -> Real {
  var y: Real = 2.43773193e-05;
  y = fma(y, x, -1.38866121e-03);
  y = fma(y, x, 4.16666195e-02);
  y = fma(y, x, -5.00000000e-01);
  return y;
}

// tan(t) = t + t^3 * this(t^2), for |t| up to 0.79.
fn tan_series(x: Real) -> Real {
  var y: Real = 9.47142020e-03;
  y = fma(y, x, 2.97975563e-03);
  y = fma(y, x, 2.45143287e-02);
  y = fma(y, x, 5.33884838e-02);
  y = fma(y, x, 1.33390695e-01);
  y = fma(y, x, 3.33331466e-01);
  return y;
}

// asin(t) = t + t^3 * this(t^2), for |t| up to 0.5.
fn asin_series(x: Real) -> Real {
  var y: Real = 4.20950390e-02;
  y = fma(y, x, 2.42205095e-02);
  y = fma(y, x, 4.54625003e-02);
  y = fma(y, x, 7.49535337e-02);
  y = fma(y, x, 1.66667521e-01);
  return y;
}

// atan(t) = t + t^3 * this(t^2), for |t| up to 1.
fn atan_series(x: Real) -> Real {
  var y: Real = 2.84232432e-03;
  y = fma(y, x, -1.60532705e-02);
  y = fma(y, x, 4.26987410e-02);
  y = fma(y, x, -7.50868320e-02);
  y = fma(y, x, 1.06455982e-01);
  y = fma(y, x, -1.42058969e-01);
  y = fma(y, x, 1.99931458e-01);
  y = fma(y, x, -3.33331257e-01);
  return y;
}

// sinh(t) = t + t^3 * this(t^2), for |t| up to 1.
fn sinh_series(x: Real) -> Real {
  var y: Real = 2.81712278e-06;
  y = fma(y, x, 1.98361246e-04);
  y = fma(y, x, 8.33335053e-03);
  y = fma(y, x, 1.66666672e-01);
  return y;
}

// tanh(t) = t + t^3 * this(t^2), for |t| up to 0.75.
fn tanh_series(x: Real) -> Real {
  var y: Real = 1.73029676e-03;
  y = fma(y, x, -7.64595857e-03);
  y = fma(y, x, 2.14448255e-02);
  y = fma(y, x, -5.38906120e-02);
  y = fma(y, x, 1.33326665e-01);
  y = fma(y, x, -3.33333135e-01);
  return y;
}

// erf(t) = t + t * this(t^2), for |t| up to 1.
fn erf_series(x: Real) -> Real {
  var y: Real = 7.84725926e-05;
  y = fma(y, x, -8.00818903e-04);
  y = fma(y, x, 5.18809911e-03);
  y = fma(y, x, -2.68536918e-02);
  y = fma(y, x, 1.12835824e-01);
  y = fma(y, x, -3.76126260e-01);
  y = fma(y, x, 1.28379166e-01);
  return y;
}

// erf(1 + x) = 1 - exp(this(x)), for 1 + x from 1 to erf_limit.
fn log_erfc_series(x: Real) -> Real {
  var y: Real = -1.15487631e-03;
  y = fma(y, x, 9.03638173e-03);
  y = fma(y, x, -4.10336480e-02);
  y = fma(y, x, -8.43224823e-01);
  y = fma(y, x, -2.63895869e+00);
  y = fma(y, x, -1.84960556e+00);
  return y;
}
