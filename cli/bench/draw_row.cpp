#include "cli/bench/draw_row.hpp"

#include "base/format.hpp"
#include "bench/peers/relay.hpp"
#include "bench/peers/sprites.hpp"
#include "cli/bench/workload.hpp"
#include "weft/render_pass.hpp"

namespace weft::benchmark {
namespace {

Measurement draws(const Device& device, std::uint32_t count, bool alike) {
  const Pipeline pipeline = device.pipeline(embedded_text(kernel_files(), "sprite.wgsl"),
                                            {.targets = {{Format::rgba8unorm}},
                                             .topology = Topology::triangle_strip,
                                             .compile = {.file = "sprite.wgsl"}});
  const Texture target =
      device.texture({.width = sprite_target_side, .height = sprite_target_side});
  const std::vector<Sprite> sprites = make_sprites(count);
  const auto submit = [&] {
    RenderPass pass = begin_pass({target});
    pass.use(pipeline);
    for (std::uint32_t i = 0; i < count; ++i) {
      pass.draw({.vertices = 4, .first_vertex = alike ? 0 : i % 2 * 4}, {{"sprite", sprites[i]}});
    }
    pass.end();
    static_cast<void>(device.finished());
  };
  const double time = relay_milliseconds(submit, [&] { device.wait(); });
  if (const std::uint32_t wrong = wrong_sprite_texels(target.read<std::uint32_t>(), count)) {
    fail(ErrorCode::internal, "wrong result: {} texels differ", wrong);
  }
  return {time};
}

}  // namespace

Row draw_row(const Sizes& sizes, bool alike) {
  const auto count = static_cast<std::uint32_t>(5 * sizes.dispatches);
  return {.name = formatted("draw host time, {} x{}", alike ? "one mesh" : "two meshes", count),
          .work = formatted("draws:{}", count),
          .target = {.rivals = {"raw Vulkan"},
                     .speed = 1 / 1.3,
                     .second_rival = "wgpu-native",
                     .second_speed = 3},
          .measure = [=](Workload& workload) { return draws(workload.device, count, alike); }};
}

}  // namespace weft::benchmark
