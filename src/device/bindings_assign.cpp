#include <algorithm>
#include <cstring>

#include "base/format.hpp"
#include "base/rounding.hpp"
#include "base/suggest.hpp"
#include "device/access.hpp"
#include "device/bindings.hpp"
#include "device/host_layout.hpp"
#include "device/image.hpp"
#include "device/names.hpp"
#include "device/values.hpp"

// Matches named arguments with the variables of a kernel or a pipeline, and refuses those that do
// not fit.

namespace weft::detail {
namespace {

/// Whether `name` is `whole` or one of its members.
bool is_within(std::string_view name, std::string_view whole) {
  return name.starts_with(whole) && (name.size() == whole.size() || name[whole.size()] == '.');
}

template <class Named>
std::string names_of(const std::vector<Named>& items) {
  std::string names;
  for (const Named& item : items) names += (names.empty() ? "" : ", ") + item.name;
  return names.empty() ? "none" : names;
}

/// `names_of`, and then the one that `name` may have been meant to be.
template <class Named>
std::string choices_for(std::string_view name, const std::vector<Named>& items) {
  std::vector<std::string_view> known;
  known.reserve(items.size());
  for (const Named& item : items) known.push_back(item.name);
  return names_of(items) + did_you_mean(name.substr(0, name.find('.')), known);
}

/// The first member of the structure called `path` that no argument sets; empty if there is none.
std::string first_unset(const Layout& layout, const std::string& path, Arguments arguments) {
  bool partly = false;
  for (const Argument& argument : arguments) {
    if (Bindings::name_of(argument) == path) return {};
    partly |= is_within(Bindings::name_of(argument), path);
  }
  if (!partly) return path;
  for (const Layout& member : layout.parts) {
    std::string unset = first_unset(member, path + "." + member.name, arguments);
    if (!unset.empty()) return unset;
  }
  return {};
}

/// The members of a type that are not themselves structures.
std::size_t leaf_members(const Layout& layout) {
  if (layout.kind != Layout::Kind::structure) return 1;
  std::size_t count = 0;
  for (const Layout& member : layout.parts) count += leaf_members(member);
  return count;
}

}  // namespace

void Bindings::refuse(std::string_view name, std::string_view reason) const {
  fail(ErrorCode::invalid_argument, "{} '{}', argument '{}': {}", signature_.noun,
       signature_.declared->entry, name, reason);
}

void Bindings::refuse_unknown(std::string_view name) const {
  refuse(name, formatted("the {} has no such variable; it takes {}", signature_.noun,
                         choices_for(name, signature_.declared->bindings)));
}

void Bindings::refuse_elsewhere(std::size_t index, const DeviceState& device,
                                std::string_view what) const {
  refuse(parameter(index).name, formatted("{} is on {}, and the {} on {}", what, device.info.id,
                                          signature_.noun, signature_.device->info.id));
}

std::size_t Bindings::find(std::string_view name) const {
  std::size_t index = 0;
  while (index < slots_.size() && !is_within(name, parameter(index).name)) ++index;
  return index;
}

bool Bindings::ignores(const Argument& argument) const {
  const std::string name = resolve_alias(*signature_.declared, argument.name_);
  return std::ranges::count(signature_.declared->unused, variable_of(name)) > 0;
}

void Bindings::assign_named(Arguments arguments, bool lenient) {
  std::size_t next = 0;
  for (std::size_t position = 0; position < arguments.size(); ++position) {
    const Argument& argument = arguments[position];
    const std::string_view name = argument.name_;
    // Arguments usually come in the order of the variables.
    const bool in_order = next < slots_.size() && parameter(next).name == name;
    const std::size_t index = in_order ? next : find(name);
    if (index == slots_.size()) {
      if (!lenient && !ignores(argument)) refuse_unknown(name);
      continue;
    }
    next = index + 1;
    slots_[index].changed = true;
    if (argument.kind_ == Argument::Kind::buffers) {
      refuse(name, "it is not a table, so it cannot take a list of buffers");
    }
    if (slots_[index].given != Slot::Given::no) {
      for (const Argument& earlier : arguments.first(position)) {
        if (is_within(name, earlier.name_) || is_within(earlier.name_, name)) {
          refuse(name, "it is given twice");
        }
      }
    }
    if (name.size() == parameter(index).name.size()) {
      assign_whole(index, argument);
    } else {
      assign_member(index, argument);
    }
  }

  has_bindables_ = false;
  for (std::size_t index = 0; index < slots_.size(); ++index) {
    Slot& slot = slots_[index];
    if (slot.given == Slot::Given::all_members) require_members(index, arguments, slot.members);
    slot.given = Slot::Given::no;
    has_bindables_ |= slot.bindable != nullptr;
  }
}

void Bindings::require_all() const {
  for (std::size_t index = 0; index < slots_.size(); ++index) {
    if (!slots_[index].is_empty()) continue;
    refuse(parameter(index).name,
           formatted("it is missing; its type is {}", parameter(index).info->layout.type));
  }
}

void Bindings::assign_whole(std::size_t index, const Argument& argument) {
  const Parameter& parameter = this->parameter(index);
  Slot& slot = slots_[index];
  slot.clear();
  slot.given = Slot::Given::whole;
  const BindingKind kind = parameter.info->kind;
  if (kind == BindingKind::texture || kind == BindingKind::sampler ||
      argument.kind_ >= Argument::Kind::texture) {
    return assign_handle(index, argument);
  }
  if (argument.kind_ == Argument::Kind::bindable) {
    slot.bindable = static_cast<const Bindable*>(argument.data_);
    return;
  }
  const bool is_buffer = argument.kind_ == Argument::Kind::buffer;
  auto& known_type = is_buffer ? parameter.element_type : parameter.value_type;
  if (argument.type_ != nullptr && argument.type_ != known_type.load(std::memory_order_relaxed)) {
    const std::string why =
        (is_buffer ? element_mismatch : value_mismatch)(*argument.type_, parameter.info->layout);
    if (!why.empty()) refuse(argument.name_, why);
    known_type.store(argument.type_, std::memory_order_relaxed);
  }
  if (!is_buffer) return assign_value(index, parameter.info->layout, 0, argument);
  slot.slice = Access::slice(*static_cast<const RawBuffer*>(argument.data_));
  require_fit(index, slot.slice);
}

void Bindings::assign_handle(std::size_t index, const Argument& argument) {
  const BindingInfo& variable = *parameter(index).info;
  const bool is_texture = variable.kind == BindingKind::texture;
  const bool takes_sampler = variable.kind == BindingKind::sampler || variable.with_sampler;
  if (is_texture != (argument.kind_ == Argument::Kind::texture) ||
      takes_sampler != (argument.sampler_ != nullptr)) {
    refuse(argument.name_, formatted("its type is {}, which takes {}", variable.layout.type,
                                     variable.with_sampler ? "a texture and then a sampler"
                                     : is_texture          ? "a texture alone"
                                     : takes_sampler       ? "a sampler"
                                                           : "no texture or sampler"));
  }
  Slot& slot = slots_[index];
  if (is_texture) {
    slot.view = Access::state(*static_cast<const Texture*>(argument.data_)).get();
    if (slot.view == nullptr) refuse(argument.name_, "the handle refers to no texture");
    const Image& image = slot.view->image;
    if (&image.device() != signature_.device)
      refuse_elsewhere(index, image.device(), image.description());
    if (const std::string why = texture_mismatch(*slot.view, variable); !why.empty()) {
      refuse(argument.name_, why);
    }
    slot.slice = image.memory();
  }
  if (!takes_sampler) return;
  slot.sampler = Access::state(*argument.sampler_).get();
  if (slot.sampler == nullptr) refuse(argument.name_, "the handle refers to no sampler");
  if (&slot.sampler->device != signature_.device)
    refuse_elsewhere(index, slot.sampler->device, "the sampler");
  const bool is_known = !signature_.is_foreign || variable.with_sampler;
  if (is_known && variable.compares != slot.sampler->options.compare.has_value()) {
    refuse(argument.name_, formatted("its type is {}, and the sampler has {} `compare`",
                                     variable.layout.type, variable.compares ? "no" : "a"));
  }
}

void Bindings::assign_member(std::size_t index, const Argument& argument) {
  const Layout* layout = &parameter(index).info->layout;
  std::uint64_t offset = 0;
  for (std::string_view rest = argument.name_.substr(parameter(index).name.size());
       !rest.empty();) {
    rest.remove_prefix(1);
    if (layout->kind != Layout::Kind::structure) {
      refuse(argument.name_, formatted("{} is not a structure", layout->type));
    }
    const auto member =
        std::find_if(layout->parts.begin(), layout->parts.end(),
                     [&](const Layout& part) { return is_within(rest, part.name); });
    if (member == layout->parts.end()) {
      refuse(argument.name_, formatted("{} has no such member; it has {}", layout->type,
                                       choices_for(rest, layout->parts)));
    }
    rest.remove_prefix(member->name.size());
    offset += member->offset;
    layout = &*member;
  }
  if (argument.kind_ == Argument::Kind::buffer || argument.kind_ == Argument::Kind::bindable ||
      argument.kind_ >= Argument::Kind::texture) {
    refuse(argument.name_, "a member takes a value; a buffer can only be the whole variable");
  }
  if (argument.type_ != nullptr) {
    Layout alone = *layout;
    alone.offset = 0;
    const std::string why = value_mismatch(*argument.type_, alone);
    if (!why.empty()) refuse(argument.name_, why);
  }
  Slot& slot = slots_[index];
  if (slot.given == Slot::Given::no) {
    slot.given = slot.has_value ? Slot::Given::some_members : Slot::Given::all_members;
    slot.members = 0;
  }
  slot.members += leaf_members(*layout);
  assign_value(index, *layout, offset, argument);
}

void Bindings::require_members(std::size_t index, Arguments arguments, std::size_t given) const {
  const BindingInfo& binding = *parameter(index).info;
  if (given == leaf_members(binding.layout)) return;
  refuse(first_unset(binding.layout, binding.name, arguments),
         formatted("it is missing; each member of {} needs a value", binding.layout.type));
}

/// The bytes that a value for `layout` takes, which depend on it if there is a runtime-sized array.
std::uint64_t Bindings::value_size(const Layout& layout, const Argument& argument) const {
  const Layout* array = runtime_array_of(layout);
  const std::uint64_t header = array == nullptr   ? layout.size
                               : array == &layout ? 0
                                                  : array->offset;
  const bool is_bytes = argument.kind_ == Argument::Kind::bytes;
  const std::uint64_t given = argument.kind_ == Argument::Kind::number ? 1 : argument.count_;
  const std::uint64_t fixed = is_bytes ? header : scalar_count(layout);
  const std::string_view unit = is_bytes ? "bytes" : "numbers";
  if (array == nullptr) {
    if (given == fixed) return header;
    refuse(argument.name_, formatted("{} takes {} {}, not {}", layout.type, fixed, unit, given));
  }
  const std::uint64_t each = is_bytes ? array->stride : scalar_count(array->parts[0]);
  if (given < fixed || (given - fixed) % each != 0) {
    refuse(argument.name_, formatted("{} takes {} {} and {} for each element, not {}", layout.type,
                                     fixed, unit, each, given));
  }
  return header + (given - fixed) / each * array->stride;
}

void Bindings::assign_value(std::size_t index, const Layout& layout, std::uint64_t offset,
                            const Argument& argument) {
  const Parameter& parameter = this->parameter(index);
  if (parameter.info->writes) {
    refuse(argument.name_,
           formatted("the {} writes it, so it needs a buffer and not a value", signature_.noun));
  }
  Slot& slot = slots_[index];
  const std::uint64_t size = value_size(layout, argument);
  const std::uint64_t earlier = slot.has_value ? slot.value_size : parameter.fixed_bytes;
  if (!slot.has_value) slot.value.clear();
  slot.clear();
  slot.has_value = true;
  slot.value_size = runtime_array_of(layout) != nullptr ? offset + size : earlier;
  slot.value.resize(round_up(slot.value_size, 16));
  std::byte* bytes = slot.value.data() + offset;
  if (argument.kind_ == Argument::Kind::bytes) {
    if (size > 0) std::memcpy(bytes, argument.data_, size);
    return;
  }
  std::span<const Number> numbers(&argument.number_, 1);
  if (argument.kind_ == Argument::Kind::numbers) {
    numbers = {static_cast<const Number*>(argument.data_), argument.count_};
  }
  if (const Layout* unfit = store_numbers(numbers, layout, bytes)) {
    refuse(argument.name_,
           formatted("{} does not fit {}", text_of(numbers[0]), weft::name_of(unfit->scalar)));
  }
}

void Bindings::require_fit(std::size_t index, const Slice& slice) const {
  const Parameter& parameter = this->parameter(index);
  const BindingInfo& binding = *parameter.info;
  const Block* block = slice.block;
  if (block == nullptr) refuse(parameter.name, "the handle refers to no buffer");
  if (!parameter.takes_buffer) refuse(parameter.name, "it takes a value, and not a buffer");
  if (&block->device != signature_.device)
    refuse_elsewhere(index, block->device, block->description());
  if (slice.size < parameter.fixed_bytes) {
    refuse(parameter.name,
           formatted("{} is too small: it has {} bytes, and {} needs {}", block->description(),
                     slice.size, binding.layout.type, parameter.fixed_bytes));
  }
  if (parameter.stride != 0 &&
      parameter.fixed_bytes + parameter.length(slice.size) * parameter.stride != slice.size) {
    refuse(parameter.name,
           formatted("{} has {} bytes, which is not a whole number of elements for {}, at {} each",
                     block->description(), slice.size, binding.layout.type, parameter.stride));
  }
  if ((slice.offset & (binding.alignment - 1)) != 0 && slice.size > 0) {
    refuse(parameter.name, formatted("the slice starts at byte {}, and must be aligned to {}",
                                     slice.offset, binding.alignment));
  }
}

}  // namespace weft::detail
