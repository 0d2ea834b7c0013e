// Nested loops with continue, break and return, which differ between invocations.
// groups: 1
// src: u32 1 6 7 27
// dst: u32 0 0 0 100  8 2 9 200  16 7 9 300  111 3 169 0
var<storage> src: array<u32>;
var<storage, read_write> dst: array<vec4u>;

fn collatz_steps(start: u32) -> u32 {
  var n = start;
  var steps = 0u;
  while n != 1u {
    steps++;
    if n % 2u == 0u {
      n /= 2u;
      continue;
    }
    n = 3u * n + 1u;
  }
  return steps;
}

fn least_factor(n: u32) -> u32 {
  for (var i = 2u; i <= n; i++) {
    for (var j = 1u; ; j++) {
      if i * j > n { break; }
      if i * j == n { return i; }
    }
  }
  return 0u;
}

fn sum_of_odd_below(n: u32) -> u32 {
  var sum = 0u;
  var i = 0u;
  loop {
    if i >= n { break; }
    let next = i + 1u;
    if i % 2u == 0u { continue; }
    sum += i;
    continuing { i = next; }
  }
  return sum;
}

@compute @workgroup_size(4)
fn main(@builtin(local_invocation_index) i: u32) {
  let n = src[i];
  dst[i] = vec4(collatz_steps(n), least_factor(n), sum_of_odd_below(n), 0u);
  if n == 1u {
    dst[i].w = 100u;
  } else if n == 6u {
    dst[i].w = 200u;
  } else if n > 7u {
    return;
  } else {
    dst[i].w = 300u;
  }
}
