#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace weft::hal {

class Program;
class Sampler;
class View;

/// Memory from a driver.
struct Allocation {
  std::uint64_t handle = 0;   ///< The driver's own name for it.
  std::uint64_t address = 0;  ///< As kernels see it; a multiple of 256.
  std::byte* host = nullptr;  ///< As the host sees it, or null if it cannot.
  std::uint64_t size = 0;
};

/// Part of an allocation. An empty range may have no allocation behind it, and handle 0.
struct Range {
  std::uint64_t handle = 0;
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
};

/// What a dispatch gives one of its program's bindings: a buffer, the bytes of a value, a view of
/// a texture or a sampler.
struct Argument {
  Range buffer;
  /// Null for a buffer. It has `buffer.size` bytes, and can be read up to the next multiple of 16.
  const std::byte* value = nullptr;
  bool runtime_sized = false;  ///< Whether the binding ends in a runtime-sized array.
  std::uint64_t length = 0;    ///< The elements of that array.
  const View* view = nullptr;
  const Sampler* sampler = nullptr;  ///< With a view too, for `BindingInfo::with_sampler`.
};

/// One launch, within the device's limits and never empty.
struct Dispatch {
  const Program* program = nullptr;
  std::array<std::uint32_t, 3> groups{};
  /// In reflection's order; then, for a `split_grid` program, the value that `offset_grid` adds.
  std::span<const Argument> arguments;
};

/// Takes commands, which have all been checked, and keeps no pointer into what it is given.
class Encoder {
 public:
  virtual ~Encoder() = default;

  virtual void dispatch(const Dispatch& dispatch) = 0;
  /// Ignores `dispatch.groups` for the three u32 in `groups`, which are within the device's limits
  /// but may be 0. Only called where `Traits::has_indirect`, and never on a recording.
  virtual void dispatch_indirect(const Dispatch& /*dispatch*/, const Range& /*groups*/) {}
  /// The ranges have one size, which is not 0, and do not overlap.
  virtual void copy(const Range& destination, const Range& source) = 0;
  virtual void fill(const Range& destination, std::byte value) = 0;
  /// Makes later commands wait for earlier ones and see their writes. Without one, commands may
  /// overlap. Only called where `Traits::needs_barriers`.
  virtual void barrier() {}
};

/// Commands that are encoded once and queued many times.
class Recording : public Encoder {
 public:
  /// Ends the encoding.
  virtual void finish() = 0;
  /// Changes the arguments of dispatch number `index`, but not its program or grid. Replays that
  /// are already queued keep the old ones.
  virtual void update(std::size_t index, const Dispatch& dispatch) = 0;
  /// Queues the commands on the device that made this.
  virtual void replay() = 0;
};

}  // namespace weft::hal
