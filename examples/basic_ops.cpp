// The everyday operations on arrays, each with its result.

#include <complex>
#include <cstdio>
#include <weft/weft.hpp>

namespace {

using weft::Array;
using weft::Slice;

void show(const char* label, const Array& array) {
  std::printf("%s:", label);
  for (const double value : array.to_vector<double>()) std::printf(" %.4g", value);
  std::printf("\n");
}

void basic_ops() {
  const Array a = weft::reshape(weft::arange(6, weft::DType::f32), {2, 3});
  show("a", a);
  show("broadcast", a * Array({1.0F, 10.0F, 100.0F}) + 1);
  show("column sums", weft::sum(a, {.axis = 0}));
  show("variance", weft::var(a));
  show("softmax of rows", weft::softmax(a, 1));
  show("argmax of sin", weft::argmax(weft::sin(a)));

  // A slice is a view, so assigning to it writes to the array.
  const Array b = weft::copy(a);
  b[{Slice{}, 1}] = -1;
  show("assigned", b);
  show("joined", weft::concatenate({a[0], b[1]}));

  // Indices and masks are arrays too.
  show("columns 2 and 0", weft::take(a, Array({2, 0}), {.axis = 1}));
  show("positive", weft::take_at(b, {b > 0}));
  show("scatter-add", weft::scatter_add(weft::zeros({3}), Array({2, 0, 2}), a[1]));
  show("sorted", weft::sort(weft::reshape(b, {-1})));

  show("magnitudes", weft::abs(a[1] + std::complex(0.0, 4.0)));

  // These counts are the same on every device.
  const Array noise = weft::Random(42).normal({10'000});
  show("histogram", weft::histogram(noise, {.bins = 6, .range = {{-3, 3}}}).counts);

  // The subtraction, your own function and the sum are one kernel.
  const weft::ElementwiseFunction huber(R"(
    fn huber(x: f32) -> f32 {
      return select(abs(x) - 0.5, 0.5 * x * x, abs(x) < 1);
    })");
  show("loss", weft::sum(huber(a - b)));
}

}  // namespace

int main() {
  try {
    basic_ops();
  } catch (const weft::Error& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
  return 0;
}
