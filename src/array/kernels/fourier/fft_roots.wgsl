// Complex numbers, and roots of unity of any order from a table of about twice its square root.
//
// From the prelude: Real and Index. From the kernel: params.root_bits.

alias Complex = vec2<Real>;

// With b = params.root_bits: the first 2^b powers of the root, less 1, then every 2^b-th power.
var<storage> roots: array<Complex>;

fn times(a: Complex, b: Complex) -> Complex {
  return Complex(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

fn times_i(a: Complex) -> Complex {
  return Complex(-a.y, a.x);
}

fn conjugate(a: Complex) -> Complex {
  return Complex(a.x, -a.y);
}

// Scales each part. Adding 0 keeps a factor of -1 from turning 0 into -0.
fn scaled(a: Complex, factors: Complex) -> Complex {
  return fma(a, factors, Complex());
}

// exp(-2 pi i power / order), for a power below the order. The product is only a small correction,
// so the result is as good as one from a full table.
fn root(power: Index) -> Complex {
  let fine = Index(1) << params.root_bits;
  let coarse = roots[fine + (power >> params.root_bits)];
  return coarse + times(coarse, roots[power & (fine - 1)]);
}

// A real sequence's spectrum at position `low` and at its mirror image in the first half, from the
// transform of its pairs at those two.
fn unfolded(at_low: Complex, at_high: Complex, low: Index) -> array<Complex, 2> {
  let a = 0.5 * at_low;
  let b = 0.5 * conjugate(at_high);
  let odd = times_i(times(root(low), a - b));
  return array(a + b - odd, conjugate(a + b + odd));
}
