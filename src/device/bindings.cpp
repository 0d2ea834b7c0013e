#include "device/bindings.hpp"

#include <utility>

#include "base/format.hpp"
#include "device/access.hpp"
#include "device/image.hpp"
#include "device/transfer.hpp"

namespace weft::detail {

void Bindings::start(const Signature& signature) {
  signature_ = signature;
  has_bindables_ = false;
  slots_.clear();
  slots_.reserve(signature.parameters.size());
  while (slots_.size() < signature.parameters.size()) {
    slots_.emplace_back(slots_.get_allocator().resource());
  }
}

void Bindings::retain() {
  for (Slot& slot : slots_) {
    if (slot.view != nullptr) {
      slot.owner = slot.view->image.shared_from_this();
    } else if (slot.slice.block != nullptr) {
      slot.owner = slot.slice.block->shared_from_this();
    }
    if (slot.sampler != nullptr) slot.sampler_owner = slot.sampler->shared_from_this();
    if (slot.bindable != nullptr && slot.retained == nullptr) {
      slot.retained = slot.bindable->retain();
      slot.bindable = slot.retained.get();
    }
  }
}

bool Bindings::bind(std::size_t index) {
  Slot& slot = slots_[index];
  RawBuffer buffer =
      slot.bindable->bind(Access::handle<Device>(signature_.device), *parameter(index).info);
  const Slice slice = Access::slice(buffer);
  if (slice.block != nullptr && slice == slot.slice) return false;
  require_fit(index, slice);
  slot.slice = slice;
  slot.owner = Access::block(std::move(buffer));
  return true;
}

bool Bindings::bind() {
  if (!has_bindables_) return false;
  signature_.device->queue.require_usable();
  bool changed = false;
  // What is written goes first, since that can move memory which is read too.
  for (const bool writes : {true, false}) {
    for (std::size_t index = 0; index < slots_.size(); ++index) {
      if (slots_[index].bindable == nullptr || parameter(index).info->writes != writes) continue;
      changed |= bind(index);
    }
  }
  return changed;
}

void Bindings::unbind() {
  for (Slot& slot : slots_) {
    if (slot.bindable == nullptr) continue;
    slot.slice = {};
    slot.owner = nullptr;
  }
}

void Bindings::upload_values() {
  for (std::size_t index = 0; index < slots_.size(); ++index) {
    Slot& slot = slots_[index];
    if (!slot.has_value || !parameter(index).needs_buffer || slot.slice.block != nullptr) continue;
    RawBuffer buffer = allocate(*signature_.device, Memory::device, slot.value_size);
    upload(Access::slice(buffer), std::span(slot.value).first(slot.value_size));
    slot.slice = Access::slice(buffer);
    slot.owner = Access::block(std::move(buffer));
  }
}

void Bindings::require_apart() const {
  for (std::size_t index = 0; index < slots_.size(); ++index) {
    const View* written = slots_[index].view;
    if (written == nullptr || !parameter(index).info->writes) continue;
    for (std::size_t other = 0; other < slots_.size(); ++other) {
      const View* view = slots_[other].view;
      if (other == index || view == nullptr || !view->overlaps(*written)) continue;
      refuse(parameter(index).name, formatted("{} is written here, and is also bound to '{}'",
                                              written->image.description(), parameter(other).name));
    }
  }
}

void Bindings::require_live(std::size_t index) const {
  const Slot& slot = slots_[index];
  if (slot.slice.block == nullptr || !slot.slice.block->released) return;
  refuse(parameter(index).name,
         formatted("{} was released", slot.view != nullptr ? slot.view->image.description()
                                                           : slot.slice.block->description()));
}

void Bindings::require_live() const {
  for (std::size_t index = 0; index < slots_.size(); ++index) require_live(index);
}

hal::Argument Bindings::lower(std::size_t index) const {
  const Slot& slot = slots_[index];
  if (slot.view != nullptr || slot.sampler != nullptr) {
    return {.view = slot.view == nullptr ? nullptr : slot.view->native,
            .sampler = slot.sampler == nullptr ? nullptr : slot.sampler->native.get()};
  }
  if (slot.slice.block == nullptr) {
    return {.buffer = {.size = slot.value_size}, .value = slot.value.data()};
  }
  const Parameter& parameter = this->parameter(index);
  if (parameter.stride == 0) return {.buffer = slot.slice.range()};
  return {.buffer = slot.slice.range(),
          .runtime_sized = true,
          .length = parameter.length(slot.slice.size)};
}

void Bindings::report_writes() const {
  if (!has_bindables_) return;
  for (std::size_t index = 0; index < slots_.size(); ++index) {
    const Slot& slot = slots_[index];
    if (slot.bindable == nullptr || !parameter(index).info->writes) continue;
    slot.bindable->written(
        Access::buffer(slot.slice.block->shared_from_this(), slot.slice.offset, slot.slice.size));
  }
}

}  // namespace weft::detail
