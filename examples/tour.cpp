// An array expression, and then a kernel on the same memory.
//
// Usage: tour [A.npy B.npy], with two f32 arrays of one shape.

#include <cstdio>
#include <weft/weft.hpp>

namespace {

void tour(const weft::Array& a, const weft::Array& b) {
  // Arrays have NumPy's names and rules. This line makes one pass over memory, on the best device.
  const float distance = weft::sum((a - b) * (a - b)).item<float>();
  std::printf("squared distance: %g\n", distance);

  // Kernels are WGSL, and their variables are bound by name.
  const weft::Device device = weft::default_device();
  const weft::Kernel damp = device.kernel(R"(
    var<storage, read_write> signal: array<f32>;
    var<uniform> rate: f32;

    @compute @workgroup_size(256)
    fn main(@builtin(global_invocation_id) id: vec3u) {
      if id.x < arrayLength(&signal) { signal[id.x] *= exp(-rate * f32(id.x)); }
    })");
  std::printf("energy before damping: %g\n", weft::sum(a * a).item<float>());
  damp.run({.threads = a.size()}, {{"signal", a}, {"rate", 0.01f}});
  std::printf("energy after damping: %g\n", weft::sum(a * a).item<float>());
  std::printf("device: %s\n", device.info().id.c_str());
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 1 && argc != 3) {
    std::fputs("Usage: tour [A.npy B.npy]\n", stderr);
    return 2;
  }
  try {
    if (argc == 3) {
      tour(weft::load(argv[1]), weft::load(argv[2]));
    } else {
      const weft::Array time = weft::arange(4096, weft::DType::f32) / 20;
      tour(weft::sin(time), weft::cos(time));
    }
  } catch (const weft::Error& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
  return 0;
}
