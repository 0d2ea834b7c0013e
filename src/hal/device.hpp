#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/ir/module.hpp"
#include "hal/commands.hpp"
#include "hal/program.hpp"
#include "weft/device.hpp"

// What a back end must do. The device layer checks arguments, finds hazards, pools memory and
// keeps everything alive while the device uses it, so a driver does none of that.

namespace weft::hal {

class Graphics;
class Textures;
struct NativeCode;

/// A point on a device's timeline. `Device::signal` counts them from 1; 0 is always complete.
using Ticket = std::uint64_t;

/// The features of a device that lacks none.
constexpr Features every_feature{.f16 = true,
                                 .bf16 = true,
                                 .f64 = true,
                                 .int8 = true,
                                 .int16 = true,
                                 .int64 = true,
                                 .subgroups = true,
                                 .atomic_int64 = true,
                                 .atomic_f32 = true,
                                 .atomic_f64 = true};

/// What the device layer must know of a driver.
struct Traits {
  bool needs_barriers = false;  ///< Whether commands can overlap without them.
  /// If false, one program serves every variant, and takes any uniform as a value or a buffer.
  bool has_variants = false;
  bool has_indirect = false;  ///< If false, an indirect grid is read back to the host.
  /// Whether writing part of a buffer means that no other part of it can be bound as read-only.
  bool aliases_whole_buffers = false;
  /// The room for one dispatch's arguments, where a buffer takes 16 bytes.
  std::uint64_t argument_bytes = ~std::uint64_t{0};
  /// All that compiled code depends on outside Weft, such as the architecture and the vendor's
  /// compiler. Empty if code cannot be saved.
  std::string code_identity;
};

/// A moment in a device's queue.
class Timestamp {
 public:
  virtual ~Timestamp() = default;
  /// Waits for both moments. Any thread may call it at any time.
  virtual double milliseconds_since(const Timestamp& earlier) const = 0;
};

/// The result of `Device::compile`.
struct Compiled {
  std::unique_ptr<Program> program;
  std::string code;  ///< What `Device::load` takes; empty if there is no such form.
};

/// An open device, with one queue that runs in order. Calls, also those on its encoders, come from
/// one thread at a time except where noted. A call throws `device_lost` if the device is.
class Device {
 public:
  virtual ~Device() = default;

  virtual Traits traits() const = 0;
  virtual NativeHandles native() const { return {}; }
  /// Null if the device has no textures of its own (hal/textures.hpp). Any thread may call it.
  virtual Textures* textures() { return nullptr; }
  /// Null unless `AdapterInfo::graphics` (hal/graphics.hpp). Any thread may call it.
  virtual Graphics* graphics() { return nullptr; }

  /// Nothing if there is no room. The host can see upload and readback memory, coherently.
  virtual std::optional<Allocation> allocate(Memory memory, std::uint64_t size) = 0;
  /// The device is done with `allocation`.
  virtual void free(Memory memory, const Allocation& allocation) = 0;
  /// Lets commands use the host's own `bytes` where they lie; nothing if the device cannot. The
  /// address has only the alignment that `bytes` has. No command writes them unless `writable`.
  virtual std::optional<Allocation> borrow(std::span<std::byte> /*bytes*/, bool /*writable*/) {
    return std::nullopt;
  }
  /// The device is done with what `borrow` gave.
  virtual void give_back(const Allocation& /*allocation*/) {}

  /// Takes a module as a front end made it. Any thread may call it at any time.
  virtual Compiled compile(std::unique_ptr<ir::Module> module, const ProgramOptions& options) = 0;
  /// Takes code in a form of the back end's own (hal/native.hpp). No program if the device has no
  /// use for that form. Any thread may call it at any time.
  virtual Compiled compile_native(const NativeCode& /*code*/) { return {}; }
  /// The program for saved code, or null if it is unusable. Any thread may call it at any time.
  virtual std::unique_ptr<Program> load(std::string_view /*code*/) { return nullptr; }

  /// Where commands are queued. They need not start until the next `signal`.
  virtual Encoder& queue() = 0;
  /// An empty recording, or null if replaying one would be no quicker than queueing again.
  virtual std::unique_ptr<Recording> record() { return nullptr; }
  /// Submits what is queued, and marks its end.
  virtual std::unique_ptr<Timestamp> timestamp() = 0;
  /// Copies now, ahead of all that is queued, none of which writes `source`. False if it cannot.
  virtual bool copy_ahead(const Range& /*destination*/, const Range& /*source*/) { return false; }

  /// Submits what is queued, and returns the next ticket. That completes once the work has, and
  /// the host can see its writes.
  virtual Ticket signal() = 0;
  /// The latest complete ticket. Any thread may call it at any time.
  virtual Ticket completed() = 0;
  /// Blocks until a signalled ticket is complete. Any thread may call it at any time.
  virtual void wait(Ticket ticket) = 0;
};

/// A back end's entry points.
class Driver {
 public:
  virtual ~Driver() = default;
  /// The devices, with all but their `id`. If there is none, throws an `Error` that says why.
  virtual std::vector<AdapterInfo> adapters() = 0;
  /// Why other devices were left out of `adapters`; empty if none was.
  virtual std::string unsuitable() const { return {}; }
  /// Opens one of `adapters`.
  virtual std::unique_ptr<Device> open(std::size_t index) = 0;
};

}  // namespace weft::hal
