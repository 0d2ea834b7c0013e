#include "device/host_layout.hpp"

#include <algorithm>
#include <span>

#include "base/format.hpp"
#include "device/signature.hpp"

namespace weft::detail {
namespace {

/// A C++ bool is a byte.
bool same_scalar(DType host, DType kernel) {
  return host == kernel || (host == DType::boolean && kernel == DType::u8);
}

/// Holds `layout`, which starts at `offset` and is called `path`, against the scalars of `host`.
std::string scalar_mismatch(const HostType& host, const Layout& layout, std::uint64_t offset,
                            const std::string& path) {
  std::string why;
  if (layout.kind == Layout::Kind::structure) {
    for (const Layout& member : layout.parts) {
      why = scalar_mismatch(host, member, offset + member.offset, path + "." + member.name);
      if (!why.empty()) break;
    }
  } else if (layout.kind == Layout::Kind::array) {
    for (std::uint64_t i = 0; why.empty() && (layout.count == 0 || i < layout.count); ++i) {
      const std::uint64_t start = offset + i * layout.stride;
      if (start >= host.size) break;
      why = scalar_mismatch(host, layout.parts[0], start, formatted("{}[{}]", path, i));
    }
  } else {
    const auto scalars = std::span(host.scalars).first(host.count);
    const auto found = std::find_if(scalars.begin(), scalars.end(), [&](const HostScalar& scalar) {
      return scalar.offset == offset;
    });
    if (found != scalars.end() && same_scalar(found->type, layout.scalar)) return {};
    why =
        formatted("{} is {} at byte {}, where the host's type has {}", path, name_of(layout.scalar),
                  offset, found == scalars.end() ? "no member" : name_of(found->type));
  }
  return why;
}

std::string layout_mismatch(const HostType& host, const Layout& layout) {
  return host.count == 0 || is_opaque(layout) ? "" : scalar_mismatch(host, layout, 0, layout.type);
}

/// A scalar of `layout` that is not of `type`, or null.
const Layout* other_scalar(const Layout& layout, DType type) {
  if (layout.kind == Layout::Kind::scalar) {
    return same_scalar(type, layout.scalar) ? nullptr : &layout;
  }
  for (const Layout& part : layout.parts) {
    if (const Layout* other = other_scalar(part, type)) return other;
  }
  return nullptr;
}

/// Whether `size` bytes are a variable with a runtime-sized array, and a whole number of elements.
bool fills_runtime_array(std::uint64_t size, const Layout& variable) {
  const Layout* array = runtime_array_of(variable);
  return array != nullptr && size >= array->offset && (size - array->offset) % array->stride == 0;
}

}  // namespace

void locate_scalars(HostType& type, std::size_t expected, const unsigned char* bytes) {
  if (type.count != expected) type.count = 0;
  std::size_t offset = 0;
  for (std::size_t index = 0; index < type.count; ++index) {
    HostScalar& scalar = type.scalars[index];
    const std::size_t size = size_of(scalar.type);
    const unsigned char* end = bytes + type.size;
    const unsigned char* found =
        std::search_n(bytes + offset, end, size, probe_byte(index, scalar.type));
    if (found == end) type.count = 0;  // A bit-field.
    scalar.offset = static_cast<std::uint32_t>(found - bytes);
    offset = scalar.offset + size;
  }
}

std::string value_mismatch(const HostType& host, const Layout& variable) {
  const Layout* array = runtime_array_of(variable);
  if (array != nullptr ? fills_runtime_array(host.size, variable) : host.size == variable.size) {
    return layout_mismatch(host, variable);
  }
  return formatted("the host's type has {} bytes, but {} has {}{}", host.size, variable.type,
                   array != nullptr ? array->offset : variable.size,
                   array != nullptr ? formatted(" and {} for each element", array->stride) : "");
}

std::string element_mismatch(const HostType& host, const Layout& variable) {
  if (is_opaque(variable)) return {};
  if (is_scalar(host)) {
    const Layout* other = other_scalar(variable, host.scalars[0].type);
    if (other == nullptr) return {};
    return formatted("the buffer's elements are {}, but {} holds {}", name_of(host.scalars[0].type),
                     variable.type, name_of(other->scalar));
  }
  // Goes inwards from the variable, through arrays and the structures that only wrap one.
  std::string why;
  const Layout* layout = &variable;
  std::uint64_t size = runtime_array_of(variable) != nullptr ? 0 : variable.size;
  while (size != host.size) {
    if (size != 0 && (why.empty() || size > host.size)) {
      why = formatted("the buffer's elements have {} bytes, but {} takes {}", host.size,
                      layout->type, size);
    }
    if (layout->kind == Layout::Kind::array) {
      size = layout->stride;
      layout = &layout->parts.front();
    } else if (layout->parts.size() == 1 || runtime_array_of(*layout) != nullptr) {
      layout = &layout->parts.back();
      size = 0;
    } else {
      const bool has_header = variable.parts.size() > 1 && fills_runtime_array(host.size, variable);
      if (has_header) return layout_mismatch(host, variable);
      return why;
    }
  }
  return layout_mismatch(host, *layout);
}

}  // namespace weft::detail
