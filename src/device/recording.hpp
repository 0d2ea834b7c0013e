#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "device/call.hpp"

namespace weft::detail {

/// The commands of a `CommandList`, and the driver's recording of them. Calls need `mutex`.
class Recording {
 public:
  explicit Recording(DeviceState& device) : device_(device) {}
  Recording(const Recording&) = delete;
  Recording& operator=(const Recording&) = delete;
  ~Recording() { discard(); }

  std::size_t add_dispatch(std::shared_ptr<KernelState> kernel, const Grid& grid,
                           Arguments arguments);
  std::size_t add_copy(const RawBuffer& destination, const RawBuffer& source);
  std::size_t add_fill(const RawBuffer& destination, std::byte value);
  /// These two change nothing if they refuse an argument.
  void set(std::size_t index, Arguments arguments);
  void set_everywhere(Arguments arguments);
  void replay();

  std::size_t size() const { return commands_.size(); }
  DeviceState& device() const { return device_; }
  std::mutex& mutex() { return mutex_; }

 private:
  /// A dispatch if it has a `call`, else a copy if it has a `source`, else a fill.
  struct Command {
    std::shared_ptr<KernelState> kernel;
    std::optional<Call> call;
    RawBuffer destination, source;
    RawBuffer between;  ///< For a copy whose ends overlap.
    std::byte value{};
    bool barrier_before = false;
    bool changed = false;  ///< Since the driver last saw it.
    const hal::Program* recorded_program = nullptr;
    std::size_t first_part = 0;  ///< Its place among the driver's dispatches.

    template <class Visit>
    void for_each_buffer(const Visit& visit) const;
    void encode(hal::Encoder& encoder) const;
    void queue() const;
  };

  std::size_t add(Command command);
  void require_here(const Slice& slice, std::string_view operation) const;
  static Call changed_call(const Command& command, Arguments arguments, bool lenient);
  void note_change(Command& command);
  void discard();
  bool bindables_stayed();
  bool rebind(Command& command);
  void survey();
  void require_live() const;
  void record();
  void update();
  void refresh();
  bool replay_recorded();

  DeviceState& device_;
  std::mutex mutex_;
  std::vector<Command> commands_;
  std::vector<std::size_t> with_bindables_;

  // What `survey` finds.
  bool surveyed_ = false;
  std::vector<Block*> blocks_;  ///< Each once.
  std::vector<Use> uses_;       ///< For `blocks_`.
  std::uint64_t dispatches_ = 0;

  std::shared_ptr<hal::Recording> recorded_;
  bool any_changed_ = false;
  bool declined_ = false;  ///< Whether the commands are queued one at a time.
};

}  // namespace weft::detail
