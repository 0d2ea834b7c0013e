#include "cli/variables.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "array/graph/types.hpp"
#include "array/printing.hpp"
#include "base/format.hpp"
#include "base/suggest.hpp"
#include "cli/console.hpp"
#include "cli/outputs.hpp"
#include "device/host_layout.hpp"
#include "device/names.hpp"
#include "weft/ops.hpp"

namespace weft::cli {
namespace {

std::string variable_of(const std::string& name) { return name.substr(0, name.find('.')); }

/// Fails unless `name`, or each of its members, is among `assignments`.
void require_complete(const std::string& name, const Layout& layout,
                      const std::vector<Assignment>& assignments) {
  if (std::ranges::count(assignments, name, &Assignment::name) > 0) return;
  const auto is_member = [&](const Assignment& other) {
    return other.name.starts_with(name + ".");
  };
  if (std::ranges::none_of(assignments, is_member)) {
    fail(ErrorCode::invalid_argument, "'{}' ({}) has no value; add {}=VALUE", name, layout.type,
         name);
  }
  for (const Layout& member : layout.parts) {
    require_complete(name + "." + member.name, member, assignments);
  }
}

/// Bytes are never converted. Raw bytes, structures and packed integers are meant that way, but
/// NumPy's default f64 or i64 in an `array<f32>` is a slip.
void warn_of_type(const std::string& name, const Layout& layout, DType given) {
  const Layout* element = &layout;
  if (detail::is_opaque(layout)) return;
  while (element->kind == Layout::Kind::array) element = element->parts.data();
  const DType declared = element->scalar;
  if (element->kind != Layout::Kind::scalar || given == declared || given == DType::u8) return;
  if (!arrays::is_real(declared) && size_of(given) <= size_of(declared)) return;
  tell(formatted("weft: warning: '{}' is {}, but its value holds {}; the bytes are not converted",
                 name, layout.type, name_of(given)));
}

[[noreturn]] void fail_unknown(const Reflection& reflection, std::span<const std::string> overrides,
                               const std::string& name) {
  std::vector<std::string_view> names(reflection.unused.begin(), reflection.unused.end());
  names.insert(names.end(), overrides.begin(), overrides.end());
  for (const BindingInfo& binding : reflection.bindings) names.emplace_back(binding.name);
  fail(ErrorCode::invalid_argument, "the kernel has no variable or override '{}'{}", name,
       did_you_mean(name, names));
}

void require_no_textures(const Reflection& kernel) {
  for (const BindingInfo& binding : kernel.bindings) {
    if (binding.kind != BindingKind::texture && binding.kind != BindingKind::sampler) continue;
    fail(ErrorCode::unsupported, "'{}' uses '{}', a {}, which only a program can give it",
         kernel.entry, binding.name, binding.kind == BindingKind::texture ? "texture" : "sampler");
  }
}

/// `declared`, with each table as the buffers that `assignments` give it, and one at least.
Reflection with_given_tables(Reflection declared, const std::vector<Assignment>& assignments) {
  for (BindingInfo& binding : declared.bindings) {
    if (!binding.array_count) continue;
    std::set<std::uint32_t> given;
    for (const Assignment& assignment : assignments) {
      const auto element = detail::table_element(assignment.name);
      if (element && element->table == binding.name) given.insert(element->index);
      if (variable_of(assignment.name) != binding.name) continue;
      fail(ErrorCode::invalid_argument,
           "'{0}' is a table; give its buffers as {0}[0]=VALUE and so on", binding.name);
    }
    std::uint32_t count = 0;
    while (given.contains(count)) ++count;
    if (count == 0 || count != given.size()) {
      require_complete(formatted("{}[{}]", binding.name, count), binding.layout, {});
    }
    binding.array_count = count;
  }
  return detail::flatten_tables(std::move(declared));
}

}  // namespace

KernelVariables::KernelVariables(Kernel kernel, const std::vector<Assignment>& assignments,
                                 std::span<const std::string> overrides)
    : kernel_(std::move(kernel)) {
  require_no_textures(kernel_.reflection());
  const Reflection reflection = with_given_tables(kernel_.reflection(), assignments);
  std::map<std::string, std::vector<Assignment>> by_variable;
  for (const Assignment& assignment : assignments) {
    const std::string name = variable_of(assignment.name);
    if (std::ranges::count(assignments, assignment.name, &Assignment::name) > 1) {
      fail(ErrorCode::invalid_argument, "'{}' is given a value under two names", assignment.name);
    }
    if (std::ranges::count(reflection.bindings, name, &BindingInfo::name) > 0) {
      by_variable[name].push_back(assignment);
    } else if (std::ranges::count(reflection.unused, name.substr(0, name.find('['))) > 0) {
      placements_[assignment.name].unused = asarray(operand_of(assignment));
    } else {
      fail_unknown(reflection, overrides, name);
    }
  }
  for (const BindingInfo& binding : reflection.bindings) bind(binding, by_variable[binding.name]);
}

void KernelVariables::bind(const BindingInfo& binding, std::vector<Assignment> assignments) {
  Variable& variable = variables_[binding.name];
  const bool in_buffer = binding.kind == BindingKind::storage;
  if (in_buffer && assignments.size() == 1 && assignments[0].name == binding.name &&
      !std::holds_alternative<NumbersValue>(assignments[0].value)) {
    const Array value = operand_of(assignments[0]).array();
    warn_of_type(binding.name, binding.layout, value.dtype());
    // A new buffer is already zeros, with no kernel to compile.
    variable.buffer =
        std::holds_alternative<ZerosValue>(assignments[0].value)
            ? kernel_.device().allocate(value.size_bytes(), {.label = binding.name})
            : (value.contiguous() ? value : copy(value)).pin(kernel_.device()).buffer();
    placements_[binding.name] = {value.dtype(), value.shape(), 0, value.size_bytes()};
    return;
  }

  // A structure sorts before its members, which are then written over it.
  std::ranges::sort(assignments, {}, &Assignment::name);
  for (const Assignment& assignment : assignments) {
    place(assignment, part_named(binding.layout, assignment.name), variable.bytes);
  }
  require_complete(binding.name, binding.layout, assignments);
  variable.bytes.resize(std::max<std::uint64_t>(variable.bytes.size(), binding.layout.size));
  if (in_buffer) variable.buffer = kernel_.device().upload(variable.bytes, {.label = binding.name});
}

void KernelVariables::place(const Assignment& assignment, Part part,
                            std::vector<std::byte>& bytes) {
  Placement& placement = placements_[assignment.name];
  if (const auto* given = std::get_if<NumbersValue>(&assignment.value)) {
    placement.slots = store_numbers(assignment.name, part, given->numbers, bytes);
    placement.dtype = placement.slots[0].dtype;
    placement.offset = part.offset;
    if (given->is_vector) placement.shape = {std::ssize(given->numbers)};
    return;
  }
  const Array value = operand_of(assignment).array();
  const Layout& layout = *part.layout;
  const std::uint64_t size = value.size_bytes();
  if (is_runtime_sized(layout) ? size < layout.size : size != layout.size) {
    fail(ErrorCode::invalid_argument, "'{}' is {}, which takes {} bytes, but its value has {}",
         assignment.name, layout.type, layout.size, size);
  }
  warn_of_type(assignment.name, layout, value.dtype());
  bytes.resize(std::max<std::uint64_t>(bytes.size(), part.offset + size));
  value.read_bytes(std::span(bytes).subspan(part.offset, size));
  placement = {value.dtype(), value.shape(), part.offset, size};
}

std::vector<Argument> KernelVariables::arguments() const {
  std::vector<Argument> list;
  for (const auto& [name, variable] : variables_) {
    if (variable.buffer) {
      list.emplace_back(name, variable.buffer);
    } else {
      list.emplace_back(name, std::span<const std::byte>(variable.bytes));
    }
  }
  return list;
}

void KernelVariables::require_given(const std::string& name) const {
  if (!given_parts(name).empty()) return;
  std::vector<std::string_view> names;
  names.reserve(placements_.size());
  for (const auto& [given, placement] : placements_) names.emplace_back(given);
  fail(ErrorCode::invalid_argument, "'{}' is not a variable that was given a value{}", name,
       did_you_mean(name, names));
}

void KernelVariables::require_uniform_type(const std::string& name) const {
  require_given(name);
  const auto placement = placements_.find(name);
  if (placement == placements_.end()) {
    fail(ErrorCode::invalid_argument,
         "cannot save '{}', which was given member by member; save each member", name);
  }
  const std::vector<Slot>& slots = placement->second.slots;
  if (std::ranges::count(slots, placement->second.dtype, &Slot::dtype) != std::ssize(slots)) {
    fail(ErrorCode::invalid_argument, "cannot save '{}', whose scalars are of several types", name);
  }
}

std::vector<std::byte> KernelVariables::current_bytes(const std::string& name) const {
  const Variable& variable = variables_.at(variable_of(name));
  return variable.buffer ? Buffer<std::byte>(variable.buffer).read() : variable.bytes;
}

Array KernelVariables::array(const std::string& name) const {
  const Placement& placement = placements_.at(name);
  if (placement.unused.valid()) return placement.unused;
  if (const RawBuffer& buffer = variables_.at(variable_of(name)).buffer;
      buffer && buffer.size_bytes() == placement.size) {
    return {buffer, placement.dtype, placement.shape};
  }
  const std::vector<std::byte> whole = current_bytes(name);
  std::vector<std::byte> bytes;
  const auto append = [&](std::uint64_t offset, std::uint64_t size) {
    bytes.insert(bytes.end(), whole.data() + offset, whole.data() + offset + size);
  };
  append(placement.offset, placement.size);
  for (const Slot& slot : placement.slots) append(slot.offset, size_of(slot.dtype));
  return {std::span<const std::byte>(bytes), placement.dtype, placement.shape};
}

void KernelVariables::print_values(const std::string& name) const {
  std::string_view separator;
  const auto show = [&](DType dtype, const std::byte* at) {
    print(std::exchange(separator, " "));
    print(arrays::scalar_text(dtype, at));
  };
  for (const std::string& part : given_parts(name)) {
    if (const std::vector<Slot>& slots = placements_.at(part).slots; !slots.empty()) {
      const std::vector<std::byte> whole = current_bytes(part);
      for (const Slot& slot : slots) show(slot.dtype, whole.data() + slot.offset);
      continue;
    }
    const Array values = array(part);
    const DType dtype = values.dtype();
    values.read_chunks([&](std::span<const std::byte> chunk) {
      for (std::size_t at = 0; at < chunk.size(); at += size_of(dtype)) show(dtype, &chunk[at]);
    });
  }
  print("\n");
}

std::vector<std::string> KernelVariables::given_parts(const std::string& name) const {
  if (placements_.contains(name)) return {name};
  std::vector<std::string> parts;
  for (const auto& [given, placement] : placements_) {
    if (given.starts_with(name + ".")) parts.push_back(given);
  }
  std::ranges::stable_sort(parts, {},
                           [&](const std::string& part) { return placements_.at(part).offset; });
  return parts;
}

}  // namespace weft::cli
