// Written by scripts/fit_math.py: change that, not this.

alias Real = f64;
alias Word = u64;
const word_bits = 64u;
const fraction_bits = 52u;
const bias = 1023i;

// Below this, x^2 is lost when added to 1.
const negligible: Real = 0x1p-27;
// Up to this, exp(x) and exp(-x) are normal numbers with room to spare.
const exp_limit: Real = 707;
// From here on, erf(x) rounds to 1.
const erf_limit: Real = 6;

const half_pi = Pair(1.5707963267948966e+00, 6.1232339957367660e-17);
const two_thirds = Pair(6.6666666666666663e-01, 3.7007434154171883e-17);

// The product of the first part and any exponent is exact.
const ln_2 = Pair(6.9314718056011770e-01, -1.7239444525614835e-13);
const log10_2 = Pair(3.0102999566406652e-01, -8.5323443170571066e-14);

// The product of the first part and any `upper_half` is exact.
const log2_e = Pair(1.4426950514316559e+00, -1.0542692476429138e-08);
const log10_e = Pair(4.3429448455572128e-01, -2.6524694553078553e-09);

// Up to `angle_limit`, the product of a count of quadrants and each piece but the last is exact.
const angle_limit: Real = 6291456;
const half_pi_pieces = vec4<Real>(
  1.5707963267341256e+00,
  6.0771005090144714e-11,
  -2.5082788063426444e-20,
  8.4784276603688996e-32,
);

// Four words of 2/pi, of which word 0 is the whole part. An array could cost every invocation a
// copy in its private memory, even one that never reads it.
fn two_over_pi_words(first: u32) -> vec4<Word> {
  switch first {
    case 0: { return vec4(0x0000000000000000lu, 0xa2f9836e4e441529lu,
                          0xfc2757d1f534ddc0lu, 0xdb6295993c439041lu); }
    case 1: { return vec4(0xa2f9836e4e441529lu, 0xfc2757d1f534ddc0lu,
                          0xdb6295993c439041lu, 0xfe5163abdebbc561lu); }
    case 2: { return vec4(0xfc2757d1f534ddc0lu, 0xdb6295993c439041lu,
                          0xfe5163abdebbc561lu, 0xb7246e3a424dd2e0lu); }
    case 3: { return vec4(0xdb6295993c439041lu, 0xfe5163abdebbc561lu,
                          0xb7246e3a424dd2e0lu, 0x06492eea09d1921clu); }
    case 4: { return vec4(0xfe5163abdebbc561lu, 0xb7246e3a424dd2e0lu,
                          0x06492eea09d1921clu, 0xfe1deb1cb129a73elu); }
    case 5: { return vec4(0xb7246e3a424dd2e0lu, 0x06492eea09d1921clu,
                          0xfe1deb1cb129a73elu, 0xe88235f52ebb4484lu); }
    case 6: { return vec4(0x06492eea09d1921clu, 0xfe1deb1cb129a73elu,
                          0xe88235f52ebb4484lu, 0xe99c7026b45f7e41lu); }
    case 7: { return vec4(0xfe1deb1cb129a73elu, 0xe88235f52ebb4484lu,
                          0xe99c7026b45f7e41lu, 0x3991d639835339f4lu); }
    case 8: { return vec4(0xe88235f52ebb4484lu, 0xe99c7026b45f7e41lu,
                          0x3991d639835339f4lu, 0x9c845f8bbdf9283blu); }
    case 9: { return vec4(0xe99c7026b45f7e41lu, 0x3991d639835339f4lu,
                          0x9c845f8bbdf9283blu, 0x1ff897ffde05980flu); }
    case 10: { return vec4(0x3991d639835339f4lu, 0x9c845f8bbdf9283blu,
                           0x1ff897ffde05980flu, 0xef2f118b5a0a6d1flu); }
    case 11: { return vec4(0x9c845f8bbdf9283blu, 0x1ff897ffde05980flu,
                           0xef2f118b5a0a6d1flu, 0x6d367ecf27cb09b7lu); }
    case 12: { return vec4(0x1ff897ffde05980flu, 0xef2f118b5a0a6d1flu,
                           0x6d367ecf27cb09b7lu, 0x4f463f669e5fea2dlu); }
    case 13: { return vec4(0xef2f118b5a0a6d1flu, 0x6d367ecf27cb09b7lu,
                           0x4f463f669e5fea2dlu, 0x7527bac7ebe5f17blu); }
    case 14: { return vec4(0x6d367ecf27cb09b7lu, 0x4f463f669e5fea2dlu,
                           0x7527bac7ebe5f17blu, 0x3d0739f78a5292ealu); }
    case 15: { return vec4(0x4f463f669e5fea2dlu, 0x7527bac7ebe5f17blu,
                           0x3d0739f78a5292ealu, 0x6bfb5fb11f8d5d08lu); }
    default: { return vec4(0x7527bac7ebe5f17blu, 0x3d0739f78a5292ealu,
                           0x6bfb5fb11f8d5d08lu, 0x56033046fc7b6bablu); }
  }
}

// exp(x) = 1 + x + x^2 * this(x), for |x| up to 0.35.
fn exp_series(x: Real) -> Real {
  var y: Real = 2.5057720644873951e-08;
  y = fma(y, x, 2.7627617145900812e-07);
  y = fma(y, x, 2.7557398102454218e-06);
  y = fma(y, x, 2.4801501327698662e-05);
  y = fma(y, x, 1.9841269726877464e-04);
  y = fma(y, x, 1.3888888934854020e-03);
  y = fma(y, x, 8.3333333333867020e-03);
  y = fma(y, x, 4.1666666666566460e-02);
  y = fma(y, x, 1.6666666666666594e-01);
  y = fma(y, x, 5.0000000000000067e-01);
  return y;
}

// 2 atanh(t) = 2 t + t^3 * this(t^2), for |t| up to 0.172.
fn log_series(x: Real) -> Real {
  var y: Real = 1.4805209867733105e-01;
  y = fma(y, x, 1.5313150562921185e-01);
  y = fma(y, x, 1.8183598588609479e-01);
  y = fma(y, x, 2.2222197928578485e-01);
  y = fma(y, x, 2.8571428748581129e-01);
  y = fma(y, x, 3.9999999999386721e-01);
  y = fma(y, x, 6.6666666666667385e-01);
  return y;
}

// 2 atanh(t) = 2 t + 2/3 t^3 + t^5 * this(t^2), with the extra bits that pow needs.
fn long_log_series(x: Real) -> Real {
  var y: Real = 1.3208341223258030e-01;
  y = fma(y, x, 1.3255504221730649e-01);
  y = fma(y, x, 1.5386814873218824e-01);
  y = fma(y, x, 1.8181783083657688e-01);
  y = fma(y, x, 2.2222222535152825e-01);
  y = fma(y, x, 2.8571428570009560e-01);
  y = fma(y, x, 4.0000000000002461e-01);
  return y;
}

// sin(t) = t + t^3 * this(t^2), for |t| up to 0.79.
fn sin_series(x: Real) -> Real {
  var y: Real = 1.5894028295193813e-10;
  y = fma(y, x, -2.5050709893586345e-08);
  y = fma(y, x, 2.7557313379217444e-06);
  y = fma(y, x, -1.9841269828885024e-04);
  y = fma(y, x, 8.3333333333212162e-03);
  y = fma(y, x, -1.6666666666666627e-01);
  return y;
}

// cos(t) = 1 + t^2 * this(t^2), for |t| up to 0.79.
fn cos_series(x: Real) -> Real {
  var y: Real = -1.1351723023933630e-11;
  y = fma(y, x, 2.0875550229550410e-09);
  y = fma(y, x, -2.7557312861900913e-07);
  y = fma(y, x, 2.4801587283086801e-05);
  y = fma(y, x, -1.3888888888859978e-03);
  y = fma(y, x, 4.1666666666666449e-02);
  y = fma(y, x, -5.0000000000000000e-01);
  return y;
}

// tan(t) = t + t^3 * this(t^2), for |t| up to 0.79.
fn tan_series(x: Real) -> Real {
  var y: Real = 2.1334355764655124e-05;
  y = fma(y, x, -4.6826963124908733e-05);
  y = fma(y, x, 9.3048878140185738e-05);
  y = fma(y, x, -3.0281125396303662e-05);
  y = fma(y, x, 1.3927583102897270e-04);
  y = fma(y, x, 2.2105063631033500e-04);
  y = fma(y, x, 5.9551377410249921e-04);
  y = fma(y, x, 1.4546515701896942e-03);
  y = fma(y, x, 3.5923065596522139e-03);
  y = fma(y, x, 8.8632172265706438e-03);
  y = fma(y, x, 2.1869489747041584e-02);
  y = fma(y, x, 5.3968253920849342e-02);
  y = fma(y, x, 1.3333333333427097e-01);
  y = fma(y, x, 3.3333333333332682e-01);
  return y;
}

// asin(t) = t + t^3 * this(t^2), for |t| up to 0.5.
fn asin_series(x: Real) -> Real {
  var y: Real = 3.1811006625659138e-02;
  y = fma(y, x, -1.6074692852579425e-02);
  y = fma(y, x, 1.9431898594213064e-02);
  y = fma(y, x, 6.5635123843367079e-03);
  y = fma(y, x, 1.2160942461764780e-02);
  y = fma(y, x, 1.3886497554714806e-02);
  y = fma(y, x, 1.7359577557206164e-02);
  y = fma(y, x, 2.2371766360186462e-02);
  y = fma(y, x, 3.0381958801604388e-02);
  y = fma(y, x, 4.4642856835940770e-02);
  y = fma(y, x, 7.5000000003289893e-02);
  y = fma(y, x, 1.6666666666665433e-01);
  return y;
}

// atan(t) = t + t^3 * this(t^2), for |t| up to 1.
fn atan_series(x: Real) -> Real {
  var y: Real = -1.9680129489257683e-05;
  y = fma(y, x, 2.1751064751632688e-04);
  y = fma(y, x, -1.1398803733362660e-03);
  y = fma(y, x, 3.7911301231974182e-03);
  y = fma(y, x, -9.0658891800185579e-03);
  y = fma(y, x, 1.6821015277806606e-02);
  y = fma(y, x, -2.5671612405249390e-02);
  y = fma(y, x, 3.3951112437665576e-02);
  y = fma(y, x, -4.0858983962508338e-02);
  y = fma(y, x, 4.6709532645055681e-02);
  y = fma(y, x, -5.2382115270600493e-02);
  y = fma(y, x, 5.8770433877338407e-02);
  y = fma(y, x, -6.6658092786899187e-02);
  y = fma(y, x, 7.6922057480189474e-02);
  y = fma(y, x, -9.0909005277880858e-02);
  y = fma(y, x, 1.1111110632591885e-01);
  y = fma(y, x, -1.4285714269511987e-01);
  y = fma(y, x, 1.9999999999717802e-01);
  y = fma(y, x, -3.3333333333331583e-01);
  return y;
}

// sinh(t) = t + t^3 * this(t^2), for |t| up to 1.
fn sinh_series(x: Real) -> Real {
  var y: Real = 7.7588982938128928e-13;
  y = fma(y, x, 1.6057254348838379e-10);
  y = fma(y, x, 2.5052123214449457e-08);
  y = fma(y, x, 2.7557319156514420e-06);
  y = fma(y, x, 1.9841269841433946e-04);
  y = fma(y, x, 8.3333333333331441e-03);
  y = fma(y, x, 1.6666666666666669e-01);
  return y;
}

// tanh(t) = t + t^3 * this(t^2), for |t| up to 0.75.
fn tanh_series(x: Real) -> Real {
  var y: Real = 4.0596731895258308e-06;
  y = fma(y, x, -2.4832335662769093e-05);
  y = fma(y, x, 8.5175584204667047e-05);
  y = fma(y, x, -2.3260506335880907e-04);
  y = fma(y, x, 5.8750809281715548e-04);
  y = fma(y, x, -1.4551561031301977e-03);
  y = fma(y, x, 3.5920020277155919e-03);
  y = fma(y, x, -8.8632197948207356e-03);
  y = fma(y, x, 2.1869487277252044e-02);
  y = fma(y, x, -5.3968253908888639e-02);
  y = fma(y, x, 1.3333333333192041e-01);
  y = fma(y, x, -3.3333333333332149e-01);
  return y;
}

// erf(t) = t + t * this(t^2), for |t| up to 1.
fn erf_series(x: Real) -> Real {
  var y: Real = -7.7768291373628103e-10;
  y = fma(y, x, 1.3709519207384055e-08);
  y = fma(y, x, -1.6205964194101388e-07);
  y = fma(y, x, 1.6447084274239356e-06);
  y = fma(y, x, -1.4924708324571507e-05);
  y = fma(y, x, 1.2055293361789941e-04);
  y = fma(y, x, -8.5483259218328844e-04);
  y = fma(y, x, 5.2239776059559767e-03);
  y = fma(y, x, -2.6866170643090832e-02);
  y = fma(y, x, 1.1283791670944050e-01);
  y = fma(y, x, -3.7612638903183515e-01);
  y = fma(y, x, 1.2837916709551256e-01);
  return y;
}

// erf(1 + x) = 1 - exp(this(x)), for 1 + x from 1 to erf_limit.
fn log_erfc_series(x: Real) -> Real {
  var y: Real = 1.6896359034429279e-11;
  y = fma(y, x, -3.5266305440011131e-10);
  y = fma(y, x, 3.1117952514987918e-09);
  y = fma(y, x, -1.3387189060560062e-08);
  y = fma(y, x, 6.3335876128197584e-09);
  y = fma(y, x, 3.0077806962287601e-07);
  y = fma(y, x, -2.2618741717055576e-06);
  y = fma(y, x, 9.8001413011906351e-06);
  y = fma(y, x, -2.7291927307357773e-05);
  y = fma(y, x, 2.6344569140522587e-05);
  y = fma(y, x, 2.3729884094834199e-04);
  y = fma(y, x, -1.9778968635633092e-03);
  y = fma(y, x, 1.0033824487107112e-02);
  y = fma(y, x, -4.1561097960080687e-02);
  y = fma(y, x, -8.4310725636253769e-01);
  y = fma(y, x, -2.6389675142347180e+00);
  y = fma(y, x, -1.8496055099332485e+00);
  return y;
}
