#include "graphics/pipeline/vertex_input.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "base/format.hpp"
#include "base/suggest.hpp"
#include "compiler/untyped.hpp"
#include "graphics/pipeline/stages.hpp"

namespace weft::detail {
namespace {

struct TypeInfo {
  std::string_view name;
  DType stored;
  DType read;  ///< f32 stands for f16 too.
};

/// One for each `VertexType` after `automatic`.
constexpr auto types = std::to_array<TypeInfo>({
    {"f32", DType::f32, DType::f32},
    {"f16", DType::f16, DType::f32},
    {"u32", DType::u32, DType::u32},
    {"i32", DType::i32, DType::i32},
    {"u16", DType::u16, DType::u32},
    {"i16", DType::i16, DType::i32},
    {"u8", DType::u8, DType::u32},
    {"i8", DType::i8, DType::i32},
    {"unorm16", DType::u16, DType::f32},
    {"snorm16", DType::i16, DType::f32},
    {"unorm8", DType::u8, DType::f32},
    {"snorm8", DType::i8, DType::f32},
});

const TypeInfo& info_of(VertexType type) { return types[static_cast<std::size_t>(type) - 1]; }

/// No device has a longer element, and sums of these cannot overflow.
constexpr std::uint32_t most_bytes = 1 << 20;

class Matcher {
 public:
  explicit Matcher(Reflection& pipeline) : pipeline_(pipeline) {}

  bool is_matched(const StageVariable& input) const { return matched_.contains(&input); }

  /// Fills in the defaults, and drops the attributes that the stage does not have.
  VertexStream match(VertexBuffer& buffer) {
    buffer_ = buffer.name;
    if (buffer.attributes.empty()) buffer.attributes.push_back({buffer.name});
    VertexStream stream{.per_instance = buffer.per_instance};
    std::uint32_t next = 0, end = 0;
    for (VertexAttribute& attribute : std::exchange(buffer.attributes, {})) {
      const bool is_read = match(attribute);
      const std::uint32_t size = size_of(info_of(attribute.type).stored);
      const std::uint32_t offset = attribute.offset.value_or(next);
      require_multiple(formatted("the offset of '{}'", attribute.name), offset, size);
      attribute.offset = offset;
      next = offset + size * attribute.components;
      end = std::max(end, next);
      if (!is_read) continue;
      stream.extent = std::max(stream.extent, next);
      buffer.attributes.push_back(std::move(attribute));
    }
    buffer.stride = stream.stride = buffer.stride.value_or(end);
    if (stream.stride != 0 && stream.stride < end) {
      refuse(formatted("its stride is {}, and its attributes take {} bytes", stream.stride, end));
    }
    return stream;
  }

  /// The argument for a buffer that has been matched.
  BindingInfo binding_of(const VertexBuffer& buffer) const {
    if (buffer.name.empty() || buffer.name.find_first_of(".[") != std::string::npos) {
      refuse("it needs a name, with no '.' or '['");
    }
    if (std::ranges::count(pipeline_.bindings, buffer.name, &BindingInfo::name) > 0) {
      refuse("another argument has that name; give the buffer its own in `vertex_buffers`");
    }
    BindingInfo binding{.name = buffer.name, .layout = untyped_layout(0), .reads = true};
    const DType scalar = info_of(buffer.attributes[0].type).stored;
    bool is_plain = true;
    for (const VertexAttribute& attribute : buffer.attributes) {
      const DType stored = info_of(attribute.type).stored;
      binding.alignment = std::max<std::uint64_t>(binding.alignment, size_of(stored));
      // Normalised components are often packed in wider integers.
      is_plain &= stored == scalar && attribute.type < VertexType::unorm16;
    }
    require_multiple("its stride", *buffer.stride, binding.alignment);
    if (!is_plain) return binding;
    const std::string name(name_of(scalar));
    binding.layout.type = formatted("array<{}>", name);
    binding.layout.align = binding.layout.stride = size_of(scalar);
    binding.layout.parts[0] = {
        .type = name, .size = size_of(scalar), .align = size_of(scalar), .scalar = scalar};
    return binding;
  }

 private:
  [[noreturn]] void refuse(std::string_view reason,
                           ErrorCode code = ErrorCode::invalid_argument) const {
    fail(code, "pipeline '{}', vertex buffer '{}': {}", pipeline_.entry, buffer_, reason);
  }

  void require_multiple(std::string_view what, std::uint32_t bytes, std::uint64_t size) const {
    if (bytes > most_bytes) {
      refuse(formatted("{} is {}, more than any device allows", what, bytes),
             ErrorCode::limit_exceeded);
    }
    if (bytes % size == 0) return;
    refuse(formatted("{} is {}, and must be a multiple of {}", what, bytes, size));
  }

  /// Whether the stage reads `attribute`.
  bool match(VertexAttribute& attribute) {
    if (static_cast<std::size_t>(attribute.type) > types.size() || attribute.components > 4) {
      refuse(formatted("'{}' needs a VertexType, and at most 4 components", attribute.name));
    }
    std::vector<std::string_view> names;
    for (const StageVariable& input : pipeline_.inputs) {
      if (!input.location) continue;
      if (input.name == attribute.name || std::to_string(*input.location) == attribute.name) {
        adopt(input, attribute);
        return true;
      }
      names.push_back(input.name);
    }
    if (attribute.type != VertexType::automatic && attribute.components != 0) return false;
    refuse(formatted("the vertex stage has no input '{}'{}", attribute.name,
                     did_you_mean(attribute.name, names)));
  }

  void adopt(const StageVariable& input, VertexAttribute& attribute) {
    if (!matched_.insert(&input).second) refuse(formatted("'{}' is given twice", input.name));
    const TypeInfo* own =
        std::ranges::find(types.data(), &types[4], input.scalar, &TypeInfo::stored);
    if (own == &types[4] || input.components == 0) {
      refuse(formatted("'{}' must be a scalar or a vector of f32, f16, u32 or i32", input.name),
             ErrorCode::unsupported);
    }
    attribute.name = input.name;
    if (attribute.components == 0) attribute.components = input.components;
    if (attribute.type == VertexType::automatic) {
      attribute.type = static_cast<VertexType>(own - types.data() + 1);
    }
    if (info_of(attribute.type).read == own->read) return;
    refuse(
        formatted("{} cannot be read as {}", info_of(attribute.type).name, description_of(input)));
  }

  Reflection& pipeline_;
  std::string buffer_;
  std::set<const StageVariable*> matched_;
};

}  // namespace

std::vector<VertexStream> add_vertex_input(std::vector<VertexBuffer>& buffers,
                                           Reflection& pipeline) {
  Matcher matcher(pipeline);
  std::vector<VertexStream> streams;
  const auto add = [&](VertexBuffer buffer) {
    const VertexStream stream = matcher.match(buffer);
    if (buffer.attributes.empty()) return pipeline.unused.push_back(buffer.name);
    pipeline.bindings.push_back(matcher.binding_of(buffer));
    std::erase(pipeline.unused, buffer.name);
    std::erase_if(pipeline.aliases, [&](const Alias& alias) { return alias.name == buffer.name; });
    streams.push_back(stream);
    buffers.push_back(std::move(buffer));
  };
  for (VertexBuffer& buffer : std::exchange(buffers, {})) add(std::move(buffer));
  for (const StageVariable& input : pipeline.inputs) {
    if (input.location && !matcher.is_matched(input)) add({input.name});
  }
  return streams;
}

}  // namespace weft::detail
