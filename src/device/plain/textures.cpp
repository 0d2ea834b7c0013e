#include "device/plain/textures.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <span>
#include <utility>

#include "base/embedded.hpp"
#include "base/format.hpp"
#include "base/rounding.hpp"
#include "base/texel_format.hpp"
#include "compiler/textures/lower_textures.hpp"
#include "compiler/wgsl/front_end.hpp"
#include "device/plain/layout.hpp"

namespace weft::detail {

std::span<const EmbeddedFile> plain_kernels();

namespace {

using textures::SamplerWords;
using textures::ViewWords;

/// Kernels count texels and words in 31 bits.
constexpr std::uint64_t most_elements = (std::uint64_t{1} << 31) - 1;

/// The colour, depth or stencil of an image.
struct Aspect {
  TexelLayout layout;
  hal::Range memory;
};

/// The colour or depth, and after it any stencil.
std::vector<Aspect> aspects_of(const TextureOptions& options, std::uint64_t handle) {
  const TexelLayout first(options, false);
  std::vector<Aspect> aspects = {{first, {handle, 0, first.bytes()}}};
  if (!info_of(options.format).stencil) return aspects;
  const TexelLayout stencil(options, true);
  aspects.push_back({stencil, {handle, round_up(first.bytes(), 256), stencil.bytes()}});
  return aspects;
}

struct PlainImage final : hal::Image {
  PlainImage(const TextureOptions& options, std::uint64_t handle)
      : format(options.format), aspects(aspects_of(options, handle)) {}

  Format format;
  std::vector<Aspect> aspects;
};

struct PlainView final : hal::View {
  PlainView(const Aspect& aspect, const hal::ViewRange& range)
      : memory(aspect.memory), words(aspect.layout.words(range)) {}

  hal::Range memory;
  ViewWords words;
};

struct PlainSampler final : hal::Sampler {
  explicit PlainSampler(const SamplerWords& encoded) : words(encoded) {}

  SamplerWords words;
};

const std::vector<Aspect>& aspects_of(const hal::Image& image) {
  return static_cast<const PlainImage&>(image).aspects;
}

template <class Words>
hal::Argument value_of(const Words& words) {
  return {.buffer = {.size = sizeof words}, .value = reinterpret_cast<const std::byte*>(&words)};
}

/// The rows of a box in some memory.
struct Rows {
  /// One aspect of a box of an image.
  Rows(const hal::Box& box, std::size_t which) {
    const auto& [layout, memory] = aspects_of(*box.image)[which];
    const std::uint64_t texel = layout.texel_bytes();
    row_step = layout.size(box.level)[0] * texel;
    plane_step = layout.plane_texels(box.level) * texel;
    const auto [x, y, z] = box.origin;
    first = {
        memory.handle,
        memory.offset + (layout.first_texel(box.level) + x) * texel + y * row_step + z * plane_step,
        box.size[0] * texel};
  }
  /// The same texels in a buffer, with no gaps.
  Rows(const hal::Box& box, const hal::Range& buffer)
      : row_step(buffer.size / box.size[2] / box.size[1]),
        plane_step(buffer.size / box.size[2]),
        first{buffer.handle, buffer.offset, row_step} {}

  hal::Range run(std::uint32_t row, std::uint32_t plane, std::uint64_t bytes) const {
    return {first.handle, first.offset + row * row_step + plane * plane_step, bytes};
  }

  std::uint64_t row_step;
  std::uint64_t plane_step;
  hal::Range first;
};

class PlainTextures final : public hal::Textures {
 public:
  explicit PlainTextures(hal::Device& driver) : driver_(driver) {}

  hal::TextureLimits limits() const override { return {}; }

  FormatSupport support(Format format) const override {
    const FormatInfo& info = info_of(format);
    return {.sampled = true,
            .filtered = info.scalar == DType::f32,
            .storage = !info.depth && !info.srgb};
  }

  std::uint64_t bytes_for(const TextureOptions& options) const override {
    std::uint64_t end = 0;
    for (const auto& [layout, memory] : aspects_of(options, 0)) {
      const std::uint64_t most = most_elements * std::min(layout.texel_bytes(), 4U);
      if (memory.size > most) {
        fail(ErrorCode::limit_exceeded, "texture: it takes {} bytes, and the limit for {} is {}",
             memory.size, name_of(options.format), most);
      }
      end = memory.offset + memory.size;
    }
    return end;
  }

  std::unique_ptr<hal::Image> image(const TextureOptions& options,
                                    const hal::Range& memory) override {
    return std::make_unique<PlainImage>(options, memory.handle);
  }

  std::unique_ptr<hal::View> view(const hal::Image& image, const hal::ViewRange& range) override {
    return std::make_unique<PlainView>(aspects_of(image)[range.stencil ? 1 : 0], range);
  }

  std::unique_ptr<hal::Sampler> sampler(const SamplerOptions& options) override {
    return std::make_unique<PlainSampler>(textures::sampler_words(options));
  }

  void reset(const hal::Image& image, bool zeroed) override {
    if (!zeroed) return;
    for (const Aspect& aspect : aspects_of(image)) driver_.queue().fill(aspect.memory, {});
  }

  void copy(const hal::Box& destination, const hal::Range& source) override {
    copy_rows({destination, destination.stencil}, {destination, source}, destination.size);
  }

  void copy(const hal::Range& destination, const hal::Box& source) override {
    copy_rows({source, destination}, {source, source.stencil}, source.size);
  }

  void copy(const hal::Box& destination, const hal::Box& source) override {
    for (std::size_t which = 0; which < aspects_of(*source.image).size(); ++which) {
      copy_rows({destination, which}, {source, which}, source.size);
    }
  }

  void make_mips(const hal::Image& image, const hal::ViewRange& range) override {
    const auto& plain = static_cast<const PlainImage&>(image);
    const bool is_volume = range.dimension == TextureDimension::d3;
    const hal::Program& program = halving(plain.format, is_volume);
    const PlainSampler linear(textures::sampler_words({}));
    hal::ViewRange level = range;
    level.levels = 1;
    while (level.level + 1 < range.level + range.levels) {
      if (level.level > range.level && driver_.traits().needs_barriers) driver_.queue().barrier();
      const PlainView larger(plain.aspects[0], level);
      ++level.level;
      const PlainView smaller(plain.aspects[0], level);
      arguments_ = {{.view = &larger}, {.sampler = &linear}, {.view = &smaller}};
      expand_plain_textures(arguments_);
      const auto [width, height, depth] = smaller.words.size;
      driver_.queue().dispatch(
          {&program,
           {(width + 15) / 16, (height + 3) / 4, is_volume ? depth : range.layers},
           arguments_});
    }
  }

 private:
  /// Rows, and then planes, that have no gaps between them on either side go as one copy.
  void copy_rows(const Rows& to, const Rows& from, const std::array<std::uint32_t, 3>& size) {
    std::uint64_t bytes = from.first.size;
    std::uint32_t rows = size[1], planes = size[2];
    if (to.row_step == bytes && from.row_step == bytes) bytes *= std::exchange(rows, 1);
    if (rows == 1 && to.plane_step == bytes && from.plane_step == bytes) {
      bytes *= std::exchange(planes, 1);
    }
    for (std::uint32_t plane = 0; plane < planes; ++plane) {
      for (std::uint32_t row = 0; row < rows; ++row) {
        driver_.queue().copy(to.run(row, plane, bytes), from.run(row, plane, bytes));
      }
    }
  }

  const hal::Program& halving(Format format, bool is_volume) {
    std::unique_ptr<hal::Program>& program = halving_[{format, is_volume}];
    if (program != nullptr) return *program;
    const std::string text = formatted(
        "const is_srgb = {0};\nalias Layers = texture_storage_2d_array<{1}, write>;\n"
        "alias Volume = texture_storage_3d<{1}, write>;\n{2}",
        info_of(format).srgb, name_of(without_srgb(format)),
        embedded_text(plain_kernels(), "halve.wgsl"));
    std::unique_ptr<ir::Module> module =
        wgsl::translate({"halve.wgsl", text}, is_volume ? "halve_volume" : "halve_layers");
    passes::lower_textures(*module);
    program = driver_.compile(std::move(module), {.variant = {.aliased = true}}).program;
    return *program;
  }

  hal::Device& driver_;
  std::map<std::pair<Format, bool>, std::unique_ptr<hal::Program>> halving_;
  std::vector<hal::Argument> arguments_;
};

}  // namespace

std::shared_ptr<hal::Textures> make_plain_textures(hal::Device& driver) {
  return std::make_shared<PlainTextures>(driver);
}

void expand_plain_textures(std::vector<hal::Argument>& arguments) {
  for (std::size_t index = 0, count = arguments.size(); index < count; ++index) {
    if (const auto* view = static_cast<const PlainView*>(arguments[index].view)) {
      arguments[index] = {
          .buffer = view->memory, .runtime_sized = true, .length = view->memory.size / 4};
      arguments.push_back(value_of(view->words));
    } else if (const auto* sampler = static_cast<const PlainSampler*>(arguments[index].sampler)) {
      arguments[index] = value_of(sampler->words);
    }
  }
}

std::uint64_t plain_texture_room(const Reflection& kernel, std::uint64_t room) {
  const auto count = [&](BindingKind kind) -> std::uint64_t {
    return std::ranges::count(kernel.bindings, kind, &BindingInfo::kind);
  };
  const std::uint64_t views = count(BindingKind::texture), samplers = count(BindingKind::sampler);
  constexpr std::uint64_t slot = 16;
  const std::uint64_t bytes = views * (sizeof(ViewWords) + slot) + samplers * sizeof(SamplerWords);
  // These values cannot go in buffers, as others do when they are too many or too large.
  const bool fits = kernel.bindings.size() + views <= hal::Variant::mask_bits &&
                    bytes + slot * (kernel.bindings.size() + 2) <= room;
  if (bytes == 0 || fits) return bytes;
  fail(
      ErrorCode::limit_exceeded,
      "kernel '{}' has {} variables, {} of them textures, which exceeds the limit on its arguments",
      kernel.entry, kernel.bindings.size(), views);
}

}  // namespace weft::detail
