#include "cli/bench/draw_rows.hpp"

#include <algorithm>
#include <utility>

#include "base/format.hpp"
#include "bench/peers/relay.hpp"
#include "bench/peers/sprites.hpp"
#include "cli/bench/workload.hpp"
#include "weft/render_pass.hpp"

namespace weft::benchmark {
namespace {

Measurement draws(const Device& device, std::uint32_t count, std::uint32_t run) {
  const Pipeline pipeline = device.pipeline(embedded_text(kernel_files(), "sprite.wgsl"),
                                            {.targets = {{Format::rgba8unorm}},
                                             .topology = Topology::triangle_strip,
                                             .compile = {.file = "sprite.wgsl"}});
  const Texture target =
      device.texture({.width = sprite_target_side, .height = sprite_target_side});
  const std::vector<Sprite> sprites = make_sprites(count);
  const auto submit = [&] {
    RenderPass pass = begin_pass({target});
    for (std::uint32_t first = 0; first < count; first += run) {
      pass.use(pipeline);
      for (const Sprite& sprite : std::span(sprites).subspan(first, std::min(run, count - first))) {
        pass.draw({4}, {{"sprite", sprite}});
      }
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

std::vector<Row> draw_rows(const Sizes& sizes) {
  const auto count = static_cast<std::uint32_t>(5 * sizes.dispatches);
  const auto row = [&](std::string_view suffix, std::uint32_t run, Target target) {
    return Row{.name = formatted("draw host time x{}{}", count, suffix),
               .work = formatted("draws:{}", count),
               .target = std::move(target),
               .measure = [=](Workload& workload) { return draws(workload.device, count, run); }};
  };
  const Target target{
      .rivals = {"raw Vulkan"}, .speed = 1 / 1.3, .second_rival = "wgpu-native", .second_speed = 3};
  return {row("", count, target), row(", in runs of 250", 250, {})};
}

}  // namespace weft::benchmark
