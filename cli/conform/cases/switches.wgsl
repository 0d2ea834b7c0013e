// Switches nest, take several selectors, and have their default anywhere.
// groups: 1
// src: i32 -2147483648 -1 0 1 2 3 2147483647
// dst: i32 1 2 32 42 5 2 1
var<storage> src: array<i32>;
var<storage, read_write> dst: array<i32>;

fn classify(n: i32) -> i32 {
  var result = 0;
  switch n {
    case -2147483648, 2147483647: { return 1; }
    case 3, default: {}
    case 0, 1: {
      switch u32(n) - 1u {
        case 0xffffffffu: { result = 30; }
        default: {
          for (;;) { break; }
          result = 40;
          if n == 1 { break; }
          result = 50;
        }
      }
    }
    case 2: { result = 3; }
  }
  return result + 2;
}

@compute @workgroup_size(7)
fn main(@builtin(local_invocation_index) i: u32) {
  dst[i] = classify(src[i]);
}
