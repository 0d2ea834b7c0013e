// The first program of GPU computing, twice: as an array expression and as a kernel.
//
// Usage: vec_add [COUNT]

#include <charconv>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <exception>
#include <vector>
#include <weft/weft.hpp>

namespace {

bool add_vectors(std::size_t count) {
  std::vector<float> a(count), b(count), expected(count);
  for (std::size_t i = 0; i < count; ++i) {
    a[i] = static_cast<float>(i % 1000);
    b[i] = 0.5F * static_cast<float>(i % 77);
    expected[i] = a[i] + b[i];
  }

  const std::vector<float> by_arrays = (weft::Array(a) + weft::Array(b)).to_vector<float>();

  const weft::Device device = weft::default_device();
  const weft::Kernel add = device.kernel(R"(
    var<storage> a: array<f32>;
    var<storage> b: array<f32>;
    var<storage, read_write> total: array<f32>;

    @compute @workgroup_size(256)
    fn main(@builtin(global_invocation_id) id: vec3u) {
      if id.x < arrayLength(&total) { total[id.x] = a[id.x] + b[id.x]; }
    })");
  const weft::Buffer<float> total = device.buffer<float>(count);
  add.run({.threads = count}, {{"a", device.upload(a)}, {"b", device.upload(b)}, {"total", total}});
  const std::vector<float> by_kernel = total.read();

  std::printf("%zu elements on %s\n", count, device.info().id.c_str());
  std::printf("arrays: %s\n", by_arrays == expected ? "right" : "WRONG");
  std::printf("kernel: %s\n", by_kernel == expected ? "right" : "WRONG");
  return by_arrays == expected && by_kernel == expected;
}

}  // namespace

int main(int argc, char** argv) {
  std::uint32_t count = 1'000'000;
  if (argc > 1) {
    const char* const last = argv[1] + std::strlen(argv[1]);
    const auto [end, error] = std::from_chars(argv[1], last, count);
    if (argc > 2 || error != std::errc() || end != last) {
      std::fputs("Usage: vec_add [COUNT], with a count below 2^32\n", stderr);
      return 2;
    }
  }
  try {
    return add_vectors(count) ? 0 : 1;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
