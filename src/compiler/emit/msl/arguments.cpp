#include "compiler/emit/msl/arguments.hpp"

#include <algorithm>
#include <string_view>

#include "base/format.hpp"
#include "base/rounding.hpp"
#include "compiler/emit/msl/textures.hpp"

namespace weft::msl {
namespace {

using namespace ir;

constexpr std::uint32_t texture_slots = 128;
constexpr std::uint32_t sampler_slots = 16;

bool is_data(const Global& global) {
  return global.is_binding() && global.space() != Space::handle;
}
bool has_length(const Global& global) { return ends_in_runtime_array(*global.type()); }

bool fits_in_slots(const Module& module, const emit::MslOptions& options) {
  const std::int64_t lengths = std::ranges::any_of(module.globals, has_length) ? 1 : 0;
  return !options.aliased &&
         std::ranges::count_if(module.globals, is_data) + lengths <= options.buffer_slots;
}

class HandleTable {
 public:
  HandleTable(std::string_view what, std::uint32_t size) : what_(what), size_(size) {}

  std::uint32_t take(const Module& module, const Global& global) {
    const std::uint32_t slots = handle_slots(*global.type());
    if (slots > size_ - taken_) {
      fail_at(module.source, global.pointer->location,
              formatted("'{}' exceeds Metal's limit of {} {} in one entry point",
                        global.pointer->name, size_, what_),
              ErrorCode::limit_exceeded);
    }
    taken_ += slots;
    return taken_ - slots;
  }

 private:
  std::string_view what_;
  std::uint32_t size_;
  std::uint32_t taken_ = 0;
};

}  // namespace

bool is_in_device(const Global& global, std::size_t index, const emit::MslOptions& options) {
  if (global.space() == Space::handle) return false;
  return global.space() == Space::storage ||
         (index < options.in_buffer.size() && options.in_buffer[index]);
}

emit::MslInterface place_arguments(const Module& module, const emit::MslOptions& options) {
  const bool has_slots = fits_in_slots(module, options);
  emit::MslInterface interface;
  HandleTable textures("textures", texture_slots), samplers("samplers", sampler_slots);
  const auto append = [&](std::uint64_t size, std::uint64_t alignment) {
    const auto offset = static_cast<std::uint32_t>(round_up(interface.block_size, alignment));
    interface.block_size = offset + static_cast<std::uint32_t>(size);
    return offset;
  };
  for (const Global& global : module.globals) {
    if (!global.is_binding()) continue;
    const bool is_buffer = is_in_device(global, interface.arguments.size(), options);
    emit::MslArgument& argument = interface.arguments.emplace_back();
    if (!is_data(global)) {
      argument.slot = (is_sampler(*global.type()) ? samplers : textures).take(module, global);
    } else if (has_slots) {
      argument.slot = interface.block_slot++;
    } else {
      argument.offset = is_buffer ? append(8, 8) : append(global.type()->size, widest_access);
    }
    if (!has_length(global)) continue;
    argument.length_size = options.long_arrays ? 8 : 4;
    argument.length_offset = append(argument.length_size, argument.length_size);
  }
  if (!has_slots) interface.block_size = append(0, widest_access);
  return interface;
}

}  // namespace weft::msl
