#include <algorithm>
#include <cstring>

#include "base/format.hpp"
#include "device/access.hpp"
#include "device/host_layout.hpp"
#include "device/names.hpp"
#include "device/same_name.hpp"
#include "device/values.hpp"
#include "graphics/pass/pass_state.hpp"

// Takes the arguments of a pipeline, checks them against the rest of the pass, and holds them.

namespace weft::detail {

PassState::Attempt::Attempt(PassState& pass, std::string_view operation)
    : pass_(pass), mark_(pass.resources_.mark()), written_(pass.written_.size()) {
  pass.device_.queue.require_usable();
  if (pass.pipeline_ == nullptr) {
    fail(ErrorCode::invalid_argument, "{}: the pass has no pipeline; call `use` first", operation);
  }
  pass.operation_ = operation;
  pass.is_flushed_ = false;
  pass.repeat_ = {};
  pass.given_.clear();
}

PassState::Attempt::~Attempt() {
  if (is_kept_) return;
  for (std::size_t number = 0; number < pass_.given_.size(); ++number) {
    Slot& slot = pass_.slots_[pass_.given_[number]];
    std::swap(slot, pass_.saved_[number]);
    slot.changed = true;
    pass_.saved_[number].clear();
  }
  pass_.written_.resize(written_);
  pass_.resources_.rewind(mark_);
}

void PassState::use(const Pipeline& pipeline, Arguments arguments) {
  // If this fails, later draws must not fall to the pipeline before.
  pipeline_ = nullptr;
  is_flushed_ = false;
  PipelineState& state = state_of(pipeline, "use");
  if (&state.device() != &device_) {
    fail(ErrorCode::invalid_argument, "use: pipeline '{}' is on {}, and the pass on {}",
         state.reflection().entry, state.device().info.id, device_.info.id);
  }
  targets_.require_match(state.options(), state.reflection().entry);
  resources_.hold(state);
  start(state.signature());
  guesses_ = {};
  pipeline_ = &state;
  try {
    Attempt attempt(*this, "use");
    assign(arguments);
    attempt.keep();
  } catch (...) {
    pipeline_ = nullptr;
    throw;
  }
}

const Place* PassState::find_place(std::size_t position, std::string_view name) {
  const Place*& guess = guesses_[position % guesses_.size()];
  if (guess == nullptr || !same_name(guess->name, name)) guess = pipeline_->place_of(name);
  return guess;
}

void PassState::assign(Arguments arguments) {
  if (arguments.empty()) return;
  renamed_.clear();
  places_.clear();
  for (std::size_t position = 0; position < arguments.size(); ++position) {
    const Argument& argument = arguments[position];
    const Place* place = find_place(position, argument.name_);
    if (place == nullptr) {
      assign_unknown(argument);
    } else if (place->layout != nullptr) {
      save(place->index);
      rename(argument, *place);
    }
  }
  assign_named(renamed_, false);
  for (std::size_t number = 0; number < renamed_.size(); ++number) {
    const Argument& argument = renamed_[number];
    if (argument.kind_ != Argument::Kind::bytes || argument.type_ == nullptr) continue;
    places_[number]->value_type.store(argument.type_, std::memory_order_relaxed);
  }
  bind();
  upload_values();
  for (const std::size_t index : given_) adopt(index);
}

/// Refuses `argument`, unless it is for a part of a variable that is not used.
void PassState::assign_unknown(const Argument& argument) {
  const Place* variable = pipeline_->place_of(variable_of(argument.name_));
  if (variable != nullptr && variable->layout == nullptr) return;
  const std::string name = resolve_alias(pipeline_->reflection(), argument.name_);
  Argument renamed = argument;
  renamed.name_ = name;
  if (const std::size_t index = find(name); index < slots_.size()) save(index);
  assign_named(std::span<const Argument>(&renamed, 1), false);
}

void PassState::rename(const Argument& argument, const Place& place) {
  Argument& renamed = renamed_.emplace_back(argument);
  places_.push_back(&place);
  renamed.name_ = place.target;
  const HostType* type = argument.type_;
  if (type == nullptr) return;
  if (argument.kind_ == Argument::Kind::bytes &&
      type == place.value_type.load(std::memory_order_relaxed)) {
    renamed.type_ = nullptr;
  }
  if (place.index < pipeline_->variables() || is_scalar(*type)) return;
  // A vertex may have members that no attribute reads, so only its size tells.
  renamed.type_ = nullptr;
  const std::uint32_t stride = pipeline_->streams()[place.index - pipeline_->variables()].stride;
  if (argument.kind_ != Argument::Kind::buffer || stride % type->size == 0) return;
  refuse(place.name, formatted("the buffer's elements have {} bytes, but the stride is {}",
                               type->size, stride));
}

void PassState::save(std::size_t index) {
  if (std::ranges::count(given_, index) > 0) return;
  if (saved_.size() == given_.size()) saved_.emplace_back(&memory);
  saved_[given_.size()] = slots_[index];
  given_.push_back(index);
}

/// Has the pass hold what a slot was given, which is then plain memory whatever it came from.
void PassState::adopt(std::size_t index) {
  Slot& slot = slots_[index];
  if (slot.sampler != nullptr) resources_.hold(*slot.sampler);
  if (slot.slice.block == nullptr) return;
  require_live(index);
  const bool writes = parameter(index).info->writes;
  // A copy would be stored back over what other draws of the pass write.
  if (slot.bindable != nullptr && writes && bind(index)) {
    refuse(parameter(index).name,
           "a pass writes an array where it lies, so it must be contiguous and aligned");
  }
  note({slot.slice, slot.view, writes ? Role::written : Role::read}, parameter(index).name);
  if (slot.bindable != nullptr && writes) {
    const auto [block, offset, size] = slot.slice;
    written_.push_back({slot.bindable->retain(), parameter(index).info,
                        Access::buffer(block->shared_from_this(), offset, size)});
  }
  slot.bindable = nullptr;
  slot.owner = nullptr;
}

void PassState::note(const Touch& touch, std::string_view name) {
  const Touch* rival = resources_.add(touch);
  if (rival == nullptr) return;
  const bool writes = touch.role == Role::written;
  if (rival->role == Role::target) {
    refuse(name, formatted("{} is a target of this pass, and cannot be {} while it is drawn to",
                           touch.description(), writes ? "stored to" : "sampled"));
  }
  refuse(name,
         formatted("{} is {} here, and {} elsewhere in the same pass; use two passes",
                   touch.description(), writes ? "written" : "read", writes ? "read" : "written"));
}

/// Gives the driver `arguments` at once, if they are all new values for uniforms that have values,
/// and says so. Otherwise, and for every mistake, it does nothing.
bool PassState::set_values(Arguments arguments) {
  if (arguments.size() > most_values) return false;
  std::array<std::byte, 256> converted;
  std::array<const void*, most_values> sources;
  std::size_t used = 0;
  for (std::size_t position = 0; position < arguments.size(); ++position) {
    const Argument& argument = arguments[position];
    const Place* place = find_place(position, argument.name_);
    if (place == nullptr || place->layout == nullptr || parameter(place->index).needs_buffer ||
        !slots_[place->index].has_value) {
      return false;
    }
    const std::uint64_t size = place->layout->size;
    for (const Place* other : std::span(guesses_).first(position)) {
      if (other->index == place->index && other->offset < place->offset + size &&
          place->offset < other->offset + other->layout->size) {
        return false;
      }
    }
    if (argument.kind_ == Argument::Kind::bytes) {
      const HostType* known = place->value_type.load(std::memory_order_relaxed);
      if (argument.count_ != size || (argument.type_ != nullptr && argument.type_ != known)) {
        return false;
      }
      sources[position] = argument.data_;
      continue;
    }
    std::span<const Number> numbers(&argument.number_, 1);
    if (argument.kind_ == Argument::Kind::numbers) {
      numbers = {static_cast<const Number*>(argument.data_), argument.count_};
    } else if (argument.kind_ != Argument::Kind::number) {
      return false;
    }
    if (numbers.size() != place->scalars || size > converted.size() - used) return false;
    std::byte* const bytes = converted.data() + used;
    if (store_numbers(numbers, *place->layout, bytes) != nullptr) return false;
    sources[position] = bytes;
    used += size;
  }
  for (std::size_t position = 0; position < arguments.size(); ++position) {
    const Place& place = *guesses_[position];
    Slot& slot = slots_[place.index];
    std::byte* const bytes = slot.value.data() + place.offset;
    std::memcpy(bytes, sources[position], place.layout->size);
    native_->set_argument(place.index,
                          {.buffer = {.size = slot.value_size}, .value = slot.value.data()});
    if (arguments.size() > 1 || arguments[0].kind_ != Argument::Kind::bytes) continue;
    repeat_ = {place.name,
               arguments[0].type_,
               place.layout->size,
               place.index,
               bytes,
               std::span(slot.value).first(slot.value_size)};
  }
  return true;
}

}  // namespace weft::detail
