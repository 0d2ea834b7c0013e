// Shaders that weft_add_shaders compiled.

#include <gmock/gmock.h>

#include <cmath>

#include "layout.wgsl.hpp"
#include "scale.comp.hpp"
#include "scale.zsl.hpp"
#include "support/devices.hpp"
#include "support/errors.hpp"
#include "support/scratch.hpp"

namespace weft::test {
namespace {

namespace layout = shaders::layout_wgsl;
namespace glsl = built::in::scale_comp;
namespace zsl = built::in::scale_zsl;
using testing::ElementsAre;

static_assert(offsetof(layout::Outer, corners) == 64 && offsetof(layout::Outer, last) == 128);
static_assert(sizeof(layout::Outer) == 160 && sizeof(layout::Results) == 16);
static_assert(offsetof(glsl::Terms, factor) == 16);

class BuiltShaders : public OnDevice {
 protected:
  bool has_form() const { return layout::shader.form(device.info().backend, "gather") != nullptr; }
  std::uint64_t precompiled() const { return device.statistics().kernels_precompiled; }

  ScratchVariable no_cache{"WEFT_CACHE", "off"};
};
INSTANTIATE_TEST_SUITE_P(On, BuiltShaders, every_device(), device_name);

TEST_P(BuiltShaders, ReadGeneratedStructuresFromTheDevicesOwnForm) {
  layout::Outer outer{.int_ = 3, .inner = {.float_ = 1, .direction = {7, 0, 0}}, .last = 4};
  outer.turn[2].value[1] = 5;
  outer.corners[1].value[2] = 6;
  const RawBuffer results = device.allocate(sizeof(layout::Results) + 16);
  const auto gather = [&](const KernelOptions& options) {
    device.kernel(layout::shader, options)
        .run({.groups = 1}, {{"outer", outer}, {"results", results}});
    return Buffer<float>(results).slice(4, 4).read();
  };
  const std::uint64_t before = precompiled();
  EXPECT_THAT(gather({.entry = "gather"}), ElementsAre(5, 6, 7, 101));
  EXPECT_EQ(Buffer<layout::Results>(results).read()[0].count, 7);
  EXPECT_THAT(gather({.entry = "gather", .overrides = {{"bias", 1}}}), ElementsAre(5, 6, 7, 2));
  EXPECT_EQ(precompiled() - before, has_form() ? 1 : 0);
}

TEST_P(BuiltShaders, KeepTheAccuracyOfTheSourceInEveryForm) {
  const std::uint64_t before = precompiled();
  for (const Shader::Prepared& form : layout::shader.prepared) {
    if (form.entry != "sine") continue;
    // Under a name of its own, so that the device does not find it in its cache.
    const Shader::File file{form.profile, layout::shader.files[0].text};
    Shader alone = layout::shader;
    alone.files = {&file, 1};
    alone.prepared = {&form, 1};
    const RawBuffer results = device.allocate(32);
    device.kernel(alone, {.entry = "sine"})
        .run({.groups = 1},
             {{"outer", layout::Outer{.inner = {.float_ = 1e10F}}}, {"results", results}});
    EXPECT_NEAR(Buffer<float>(results).read()[4], std::sin(1e10), 1e-6) << form.profile;
  }
  EXPECT_EQ(precompiled() > before, has_form());
  RecordProperty("forms", static_cast<int>(precompiled() - before));
}

TEST_P(BuiltShaders, RunFromTheSourceWhereTheyHaveNoFormOrAnotherBuildMadeIt) {
  Shader stale = zsl::shader;
  stale.compiler = "another";
  const auto x = device.upload(std::array{1.0F, 2.0F, 3.0F});
  const std::uint64_t before = precompiled();
  const Kernel scale = device.kernel(stale);
  scale.run({.threads = 3}, {{"terms", zsl::Terms{.n = 2, .factor = 3}}, {"x", x}});
  scale.run({.threads = 3}, {{"terms", device.upload(std::array{zsl::Terms{1, 2}})}, {"x", x}});
  EXPECT_THAT(x.read(), ElementsAre(6, 6, 3));
  EXPECT_EQ(precompiled(), before);
}

TEST_P(BuiltShaders, InGlslRunOnVulkanAndAreRefusedElsewhere) {
  if (device.info().backend != Backend::vulkan) {
    EXPECT_TRUE(fails(ErrorCode::unsupported, {"'scale.comp' is GLSL", "only on vulkan"},
                      [&] { device.kernel(glsl::shader); }));
    return;
  }
  const auto x = device.upload(std::array{1.0F, 2.0F, 3.0F});
  for (const KernelOptions& options : {KernelOptions{}, {.overrides = {{"bias", 0.5}}}}) {
    device.kernel(glsl::shader, options)
        .run({.threads = 3}, {{"terms", glsl::Terms{.n = 2, .factor = 2}}, {"x", x}});
  }
  EXPECT_THAT(x.read(), ElementsAre(4.5, 8.5, 3));
}

TEST(BuiltShader, HasAFormForEachChosenTargetAndEntryPoint) {
  EXPECT_EQ(layout::shader.form(Target::spirv, "corner")->words[0], 0x07230203);
  EXPECT_THAT(std::string(layout::shader.form(Backend::cuda, "sine")->text),
              testing::HasSubstr("__global__"));
  EXPECT_EQ(layout::shader.form(Target::cuda, "corner"), nullptr);
  EXPECT_EQ(layout::shader.form(Target::spirv), nullptr);
  EXPECT_EQ(zsl::shader.form(Backend::vulkan)->entry, "scale");
  EXPECT_EQ(zsl::shader.form(Backend::cuda), nullptr);
}

}  // namespace
}  // namespace weft::test
