#include "compiler/foreign/layouts.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "base/format.hpp"
#include "compiler/wgsl/limits.hpp"

namespace weft::foreign {
namespace {

constexpr wgsl::Limit layout_parts{"members in the types of all variables", 1 << 16};
constexpr std::uint64_t most_bytes = wgsl::limits::type_size.most;

void require_within(const Binary& binary, const wgsl::Limit& limit, std::uint64_t amount) {
  if (amount <= limit.most) return;
  fail(ErrorCode::limit_exceeded, "'{}': the limit on {} ({}) is exceeded", binary.file, limit.name,
       limit.most);
}

/// One more than `most_bytes` where it is too large.
std::uint64_t product(std::uint64_t a, std::uint64_t b) {
  return b != 0 && a > most_bytes / b ? most_bytes + 1 : a * b;
}

Layout scalar_layout(DType type) {
  return {.type = std::string(name_of(type)),
          .size = size_of(type),
          .align = size_of(type),
          .scalar = type};
}

bool is_open(const Layout& layout) {
  return layout.kind == Layout::Kind::array && layout.count == 0;
}

}  // namespace

DType scalar_of(const Binary& binary, const Instruction& type) {
  if (type.op == spv::OpTypeBool) return DType::boolean;
  if (type.op == spv::OpTypePointer) return DType::u64;
  if (type.op == spv::OpTypeInt || type.op == spv::OpTypeFloat) {
    const char kind = type.op == spv::OpTypeFloat ? 'f' : type.operands[1] != 0 ? 'i' : 'u';
    const std::string name = formatted("{}{}", kind, type.operands[0]);
    using enum DType;
    for (const DType known : {i8, u8, i16, u16, i32, u32, i64, u64, f16, f32, f64}) {
      if (name_of(known) == name) return known;
    }
  }
  binary.unsupported(formatted("the type %{} in a variable", type.result));
}

std::string plain_name(std::string name) {
  const auto is_special = [](unsigned char c) {
    return c <= ' ' ||
           std::string_view(".[]=").find(static_cast<char>(c)) != std::string_view::npos;
  };
  std::ranges::replace_if(name, is_special, '_');
  return name;
}

Layouts::Layouts(const Binary& binary) : binary_(binary) {
  for (const Instruction& type : binary.globals) {
    const Words& words = type.operands;
    std::uint64_t size = 0;
    if (type.op == spv::OpTypeInt || type.op == spv::OpTypeFloat) {
      size = words[0] / 8;
    } else if (type.op == spv::OpTypeBool) {
      size = 4;
    } else if (type.op == spv::OpTypeVector || type.op == spv::OpTypeMatrix) {
      size = product(least_size(words[0]), words[1]);
    } else if (type.op == spv::OpTypeArray && binary[words[1]].op == spv::OpConstant) {
      size = product(least_size(words[0]), binary.value_of(words[1]));
    } else if (type.op == spv::OpTypeStruct) {
      for (const Id member : words) size = std::min(size + least_size(member), most_bytes + 1);
    }
    if (size != 0) least_sizes_[type.result] = size;
  }
}

std::uint64_t Layouts::least_size(Id type) const {
  const auto found = least_sizes_.find(type);
  return found == least_sizes_.end() ? 0 : found->second;
}

Layout Layouts::of(const Instruction& type, Matrices matrices, std::uint32_t depth) {
  require_within(binary_, layout_parts, ++parts_);
  require_within(binary_, wgsl::limits::type_nesting, depth);
  if (type.op == spv::OpTypeStruct) return structure(type, depth);
  if (type.op == spv::OpTypeMatrix) return matrix(type, matrices);
  if (type.op == spv::OpTypeVector) {
    const Layout scalar = scalar_layout(scalar_of(binary_, binary_[type.operands[0]]));
    Layout vector = sequence(scalar, type.operands[1], scalar.size);
    vector.type = formatted("vec{}<{}>", vector.count, scalar.type);
    return vector;
  }
  if (type.op != spv::OpTypeArray && type.op != spv::OpTypeRuntimeArray) {
    return scalar_layout(scalar_of(binary_, type));
  }
  const std::uint64_t count = type.op == spv::OpTypeArray ? binary_.value_of(type.operands[1]) : 0;
  if (type.op == spv::OpTypeArray && count == 0) binary_.unsupported("arrays of no elements");
  return sequence(of(binary_[type.operands[0]], matrices, depth + 1), count,
                  binary_.decoration(type.result, spv::DecorationArrayStride).value_or(0));
}

Layout Layouts::sequence(Layout element, std::uint64_t count, std::uint64_t stride) const {
  if (stride < element.size || is_open(element)) {
    binary_.unsupported(formatted("arrays of {} with a stride of {}", element.type, stride));
  }
  require_within(binary_, wgsl::limits::type_size, product(count, stride));
  if (element.kind == Layout::Kind::structure) element.size = stride;
  Layout array{.kind = Layout::Kind::array,
               .type = count == 0 ? formatted("array<{}>", element.type)
                                  : formatted("array<{}, {}>", element.type, count),
               .size = count * stride,
               .align = element.align,
               .count = count,
               .stride = stride};
  array.parts.push_back(std::move(element));
  return array;
}

Layout Layouts::matrix(const Instruction& type, Matrices matrices) const {
  const Instruction& column = binary_[type.operands[0]];
  const Layout scalar = scalar_layout(scalar_of(binary_, binary_[column.operands.at(0)]));
  const std::uint32_t columns = type.operands[1], rows = column.operands.at(1);
  Layout line = sequence(scalar, matrices.by_rows ? columns : rows, scalar.size);
  line.type = formatted("vec{}<{}>", line.count, scalar.type);
  Layout result = sequence(line, matrices.by_rows ? rows : columns, matrices.stride);
  result.type =
      formatted("mat{}x{}<{}>{}", columns, rows, scalar.type, matrices.by_rows ? " by rows" : "");
  return result;
}

Layout Layouts::structure(const Instruction& type, std::uint32_t depth) {
  const Id id = type.result;
  if (type.operands.empty()) binary_.unsupported("structures of no members in a variable");
  Layout layout{.kind = Layout::Kind::structure, .type = plain_name(binary_.name_of(id))};
  if (layout.type.empty()) layout.type = formatted("Struct{}", id);
  std::set<std::string> names;
  for (std::uint32_t index = 0; index < type.operands.size(); ++index) {
    const Matrices matrices{binary_.decoration(id, spv::DecorationMatrixStride, index).value_or(0),
                            binary_.decoration(id, spv::DecorationRowMajor, index).has_value()};
    Layout member = of(binary_[type.operands[index]], matrices, depth + 1);
    member.offset = binary_.decoration(id, spv::DecorationOffset, index).value_or(0);
    member.name = plain_name(binary_.name_of(id, index));
    while (member.name.empty() || !names.insert(member.name).second) {
      member.name += formatted("member{}", index);
    }
    if (is_open(member) && (depth > 0 || index + 1 < type.operands.size())) {
      binary_.unsupported("runtime-sized arrays that do not end a block");
    }
    layout.align = std::max(layout.align, member.align);
    layout.parts.push_back(std::move(member));
  }
  std::ranges::stable_sort(layout.parts, {}, &Layout::offset);
  for (std::size_t index = 0; index < layout.parts.size(); ++index) {
    const Layout& member = layout.parts[index];
    if (index + 1 < layout.parts.size()) {
      const std::uint64_t room = layout.parts[index + 1].offset - member.offset;
      if (member.size > room || is_open(member)) binary_.unsupported("members that overlap");
    }
    layout.size = member.offset + member.size;
  }
  if (!is_open(layout.parts.back())) {
    layout.size = (layout.size + layout.align - 1) / layout.align * layout.align;
  }
  return layout;
}

}  // namespace weft::foreign
