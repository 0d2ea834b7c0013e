// Shaders that are compiled with the program. CMakeLists.txt hands shaders/ to weft_add_shaders, so
// an error in one fails the build, and the structures below cannot differ from the shaders' own.

#include <cstddef>
#include <iostream>
#include <vector>
#include <weft/weft.hpp>

#include "gravity.wgsl.hpp"
#include "highest.zsl.hpp"

int main() try {
  using shaders::gravity_wgsl::Particle;
  using shaders::gravity_wgsl::Step;
  using shaders::highest_zsl::Column;

  const weft::Device device = weft::default_device();
  const weft::Kernel advance = device.kernel(shaders::gravity_wgsl::shader);
  const weft::Kernel highest = device.kernel(shaders::highest_zsl::shader);

  constexpr unsigned count = 1000;
  std::vector<Particle> thrown(count);
  for (unsigned i = 0; i < count; ++i) {
    thrown[i] = {.mass = 2, .velocity = {1, 0.01F * static_cast<float>(i), 0}};
  }
  const weft::Buffer<Particle> particles = device.upload(thrown);
  for (int frame = 0; frame < 100; ++frame) {
    advance.run({.threads = count}, {{"particles", particles},
                                     {"step", Step{.seconds = 0.01F, .force = {0, -19.6F, 0}}}});
  }

  const Column heights{.first = offsetof(Particle, position) / sizeof(float) + 1,
                       .stride = sizeof(Particle) / sizeof(float),
                       .count = count};
  const weft::Buffer<float> top = device.buffer<float>(1);
  highest.run({.groups = 1},
              {{"column", heights}, {"src", weft::Buffer<float>(particles)}, {"dst", top}});
  std::cout << "After one second on " << device.info().id << ", the highest particle is at "
            << top.read()[0] << " m.\n";
} catch (const weft::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
