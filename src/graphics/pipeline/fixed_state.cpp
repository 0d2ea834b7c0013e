#include "graphics/pipeline/fixed_state.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <string_view>

#include "base/format.hpp"
#include "base/texel_format.hpp"
#include "graphics/pipeline/stages.hpp"

namespace weft::detail {
namespace {

bool uses(const BlendTerms& terms, BlendFactor first, BlendFactor last) {
  return (terms.source >= first && terms.source <= last) ||
         (terms.target >= first && terms.target <= last);
}

bool is_valid(const BlendTerms& terms) {
  return std::max(terms.source, terms.target) <= BlendFactor::one_minus_source1_alpha &&
         terms.operation <= BlendOperation::max;
}

bool is_valid(const StencilFace& face) {
  return face.compare <= Compare::always &&
         std::max({face.pass, face.fail, face.depth_fail}) <= StencilOperation::decrement_wrap;
}

bool is_valid(const PipelineOptions& options) {
  return options.topology <= Topology::triangle_strip && options.cull <= Cull::back &&
         options.front <= Winding::clockwise && options.depth.compare <= Compare::always &&
         is_valid(options.stencil.front) && is_valid(*options.stencil.back) &&
         std::ranges::all_of(options.targets, [](const ColorState& target) {
           return is_valid(target.blend.color) && is_valid(target.blend.alpha);
         });
}

struct Checker {
  [[noreturn]] void refuse(std::string_view reason,
                           ErrorCode code = ErrorCode::invalid_argument) const {
    fail(code, "pipeline '{}': {}", pipeline.entry, reason);
  }

  const StageVariable* output_at(std::uint32_t location, std::uint32_t source = 0) const {
    const auto found = std::ranges::find_if(pipeline.outputs, [&](const StageVariable& output) {
      return output.location == location && output.blend_source.value_or(0) == source;
    });
    return found == pipeline.outputs.end() ? nullptr : &*found;
  }

  void require_drawable(Format format, bool blends) const {
    const FormatSupport support = textures.support(format);
    const auto lacks = [&](std::string_view how) {
      refuse(formatted("{} cannot draw to {}{}", device, name_of(format), how),
             ErrorCode::unsupported);
    };
    if (!support.target) lacks("");
    if (blends && !support.blended) lacks(" with blending");
    if (!std::has_single_bit(options.samples) || (support.sample_counts & options.samples) == 0) {
      lacks(formatted(" with {} samples", options.samples));
    }
  }

  void check_color(std::uint32_t location) const {
    using enum BlendFactor;
    const auto& [format, blend, write] = options.targets[location];
    const FormatInfo& info = info_of(format);
    if (format == Format::none || info.depth) {
      refuse(formatted("target {} needs a colour format", location));
    }
    require_drawable(format, blend != Blend());
    if ((uses(blend.color, source1, one_minus_source1_alpha) ||
         uses(blend.alpha, source1, one_minus_source1_alpha)) &&
        (options.targets.size() > 1 || output_at(0, 1) == nullptr)) {
      refuse("a blend with `source1` needs one target, and an output with @blend_src(1)");
    }
    const StageVariable* output = output_at(location);
    if (output == nullptr) {
      if (!write.r && !write.g && !write.b && !write.a) return;
      refuse(
          formatted("target {} is written, but the fragment stage has no output there", location));
    }
    if (output->components == 0) {
      refuse(formatted("the output '{}' must be a scalar or a vector", output->name),
             ErrorCode::unsupported);
    }
    if ((output->scalar == DType::f16 ? DType::f32 : output->scalar) != info.scalar ||
        output->components < info.channels) {
      refuse(formatted("target {} is {}, which takes {} of {}, but the output is {}", location,
                       info.name, info.channels, name_of(info.scalar), description_of(*output)));
    }
    const bool needs_alpha = uses(blend.color, source_alpha, one_minus_source_alpha) ||
                             uses(blend.color, source_alpha_saturated, source_alpha_saturated);
    if (needs_alpha && output->components < 4) {
      refuse(formatted("the blend needs an alpha, but the output is {}", description_of(*output)));
    }
  }

  void check_depth() const {
    const DepthState& depth = options.depth;
    const FormatInfo& info = info_of(depth.format);
    if (depth.format != Format::none) {
      if (!info.depth) refuse(formatted("{} is not a depth format", info.name));
      require_drawable(depth.format, false);
    } else if (std::ranges::count(pipeline.outputs, "frag_depth", &StageVariable::builtin) > 0) {
      refuse("the fragment stage gives a depth, but `depth` has no format");
    }
    if (!std::isfinite(depth.bias) || !std::isfinite(depth.slope_bias)) {
      refuse("the depth's biases must be finite");
    }
    if (!info.stencil &&
        (options.stencil.front != StencilFace() || *options.stencil.back != StencilFace())) {
      refuse("a stencil test needs a depth format with a stencil, such as depth24plus-stencil8");
    }
  }

  void check() const {
    if (!is_valid(options)) refuse("an option has a value that its enumeration lacks");
    const std::size_t count = options.targets.size();
    if (count == 0 && options.depth.format == Format::none) {
      refuse("it draws to nothing; give it `targets`, or a format for `depth`");
    }
    if (count > hal::most_color_targets) {
      refuse(formatted("it has {} targets, and the limit is {}", count, hal::most_color_targets),
             ErrorCode::limit_exceeded);
    }
    for (const StageVariable& output : pipeline.outputs) {
      if (!output.location || *output.location < count) continue;
      refuse(formatted("`targets` has none for the output {}", description_of(output)));
    }
    for (std::uint32_t location = 0; location < count; ++location) check_color(location);
    check_depth();
    const StageVariable* first = output_at(0);
    if (options.alpha_to_coverage && (options.samples == 1 || first == nullptr ||
                                      first->components < 4 || !is_float(first->scalar))) {
      refuse("`alpha_to_coverage` needs several samples, and an alpha at location 0");
    }
  }

  static bool is_float(DType type) { return type == DType::f32 || type == DType::f16; }

  const PipelineOptions& options;
  const Reflection& pipeline;
  const hal::Textures& textures;
  const std::string& device;
};

}  // namespace

void require_fixed_state(const PipelineOptions& options, const Reflection& pipeline,
                         const hal::Textures& textures, const std::string& device) {
  Checker{options, pipeline, textures, device}.check();
}

}  // namespace weft::detail
