#include "device/recording.hpp"

#include <algorithm>
#include <unordered_map>

#include "base/format.hpp"
#include "device/access.hpp"
#include "device/notice.hpp"
#include "device/transfer.hpp"

namespace weft::detail {
namespace {

/// Passes commands to a driver's recording, and numbers the dispatches. With `updating`, they
/// replace those that are there.
class Recorder final : public hal::Encoder {
 public:
  Recorder(hal::Recording& recording, bool updating) : recording_(recording), updating_(updating) {}

  void dispatch(const hal::Dispatch& dispatch) override {
    updating_ ? recording_.update(next, dispatch) : recording_.dispatch(dispatch);
    ++next;
  }
  void copy(const hal::Range& to, const hal::Range& from) override { recording_.copy(to, from); }
  void fill(const hal::Range& to, std::byte value) override { recording_.fill(to, value); }
  void barrier() override { recording_.barrier(); }

  std::size_t next = 0;

 private:
  hal::Recording& recording_;
  bool updating_;
};

}  // namespace

template <class Visit>
void Recording::Command::for_each_buffer(const Visit& visit) const {
  if (call) return call->for_each_buffer(visit);
  visit(Access::slice(destination), true);
  if (source) visit(Access::slice(source), false);
  if (between) visit(Access::slice(between), true);
}

void Recording::Command::encode(hal::Encoder& encoder) const {
  if (barrier_before) encoder.barrier();
  if (call) return call->encode(encoder);
  const Slice to = Access::slice(destination);
  if (to.size == 0) return;
  if (!source) return encoder.fill(to.range(), value);
  if (between) {
    encoder.copy(Access::slice(between).range(), Access::slice(source).range());
    if (to.block->device.queue.traits().needs_barriers) encoder.barrier();
  }
  encoder.copy(to.range(), Access::slice(between ? between : source).range());
}

void Recording::Command::queue() const {
  if (call) return call->queue();
  if (!source) return destination.fill_bytes(value);
  if (between) between.copy_from(source);
  destination.copy_from(between ? between : source);
}

std::size_t Recording::add(Command command) {
  commands_.push_back(std::move(command));
  surveyed_ = false;
  discard();
  return commands_.size() - 1;
}

std::size_t Recording::add_dispatch(std::shared_ptr<KernelState> kernel, const Grid& grid,
                                    Arguments arguments) {
  if (&kernel->device() != &device_) {
    fail(ErrorCode::invalid_argument, "run: kernel '{}' is on {}, and the command list on {}",
         kernel->reflection().entry, kernel->device().info.id, device_.info.id);
  }
  Command command{.kernel = std::move(kernel)};
  command.call.emplace(*command.kernel, grid);
  command.call = changed_call(command, arguments, false);
  declined_ |= command.kernel->has_messages();  // The host reads the log between commands.
  return add(std::move(command));
}

void Recording::require_here(const Slice& slice, std::string_view operation) const {
  const Block& block = *slice.block;
  if (&block.device != &device_) {
    fail(ErrorCode::invalid_argument, "{}: {} is on {}, and the command list on {}", operation,
         block.description(), block.device.info.id, device_.info.id);
  }
  device_.queue.locked([&] { block.require_live(operation); });
}

std::size_t Recording::add_copy(const RawBuffer& destination, const RawBuffer& source) {
  const Slice to = slice_of(destination, "copy"), from = slice_of(source, "copy");
  require_here(to, "copy");
  require_here(from, "copy");
  require_copyable(to, from, "copy");
  return add(
      {.destination = destination,
       .source = source,
       .between = to.overlaps(from) ? allocate(device_, Memory::device, to.size) : RawBuffer()});
}

std::size_t Recording::add_fill(const RawBuffer& destination, std::byte value) {
  require_here(slice_of(destination, "fill"), "fill");
  return add({.destination = destination, .value = value});
}

Call Recording::changed_call(const Command& command, Arguments arguments, bool lenient) {
  Call call = *command.call;
  call.assign(arguments, lenient);
  call.retain();
  call.bind();
  call.prepare();
  command.kernel->device().queue.locked([&] { call.require_live(); });
  return call;
}

void Recording::set(std::size_t index, Arguments arguments) {
  if (index >= commands_.size() || !commands_[index].call) {
    fail(ErrorCode::invalid_argument, "set: command {} of {} is not a dispatch", index,
         commands_.size());
  }
  Command& command = commands_[index];
  command.call = changed_call(command, arguments, false);
  note_change(command);
}

void Recording::set_everywhere(Arguments arguments) {
  if (arguments.empty()) return;
  for (const Argument& argument : arguments) {
    if (std::none_of(commands_.begin(), commands_.end(), [&](const Command& command) {
          return command.call && (command.call->takes(argument) || command.call->ignores(argument));
        })) {
      fail(ErrorCode::invalid_argument, "replay: no recorded dispatch has an argument '{}'",
           Call::name_of(argument));
    }
  }
  std::vector<std::pair<Command*, Call>> changes;
  for (Command& command : commands_) {
    if (command.call && std::any_of(arguments.begin(), arguments.end(), [&](const Argument& one) {
          return command.call->takes(one);
        })) {
      changes.emplace_back(&command, changed_call(command, arguments, true));
    }
  }
  for (auto& [command, call] : changes) {
    command->call = std::move(call);
    note_change(*command);
  }
}

void Recording::note_change(Command& command) {
  command.changed = any_changed_ = true;
  surveyed_ = false;
  if (command.call->program() != command.recorded_program) discard();
}

void Recording::discard() {
  device_.queue.retire(std::move(recorded_));
  recorded_ = nullptr;
}

/// Finds the buffers that the commands use, and where they need barriers.
void Recording::survey() {
  if (surveyed_) return;
  struct Seen {
    Usage usage;  // Of this list alone.
    bool written = false;
  };
  std::unordered_map<Block*, Seen> seen;
  Hazards hazards;
  std::vector<Use> uses;
  blocks_.clear();
  with_bindables_.clear();
  dispatches_ = 0;
  for (Command& command : commands_) {
    uses.clear();
    command.for_each_buffer([&](const Slice& slice, bool writes) {
      const auto [place, is_new] = seen.try_emplace(slice.block);
      if (is_new) blocks_.push_back(slice.block);
      Seen& block = place->second;
      block.written |= writes;
      uses.push_back({&block.usage, writes});
    });
    const bool barrier = device_.queue.traits().needs_barriers && hazards.add(uses);
    if (std::exchange(command.barrier_before, barrier) != barrier) discard();
    if (!command.call) continue;
    if (command.call->has_bindables()) with_bindables_.push_back(&command - commands_.data());
    if (!command.call->empty()) ++dispatches_;
  }
  uses_.clear();
  for (Block* block : blocks_) uses_.push_back({&block->piece.usage, seen[block].written});
  surveyed_ = true;
}

/// Whether each `Bindable` gives the memory that it gave before.
bool Recording::bindables_stayed() {
  return std::all_of(with_bindables_.begin(), with_bindables_.end(),
                     [&](std::size_t index) { return !rebind(commands_[index]); });
}

bool Recording::rebind(Command& command) {
  if (!command.call || !command.call->has_bindables()) return false;
  try {
    if (!command.call->bind()) return false;
    command.call->prepare();
  } catch (...) {
    // Some arguments may have changed and others not.
    command.call->unbind();
    note_change(command);
    throw;
  }
  note_change(command);
  return true;
}

void Recording::require_live() const {
  if (std::none_of(blocks_.begin(), blocks_.end(), [](Block* block) { return block->released; })) {
    return;
  }
  for (const Command& command : commands_) {
    if (command.call) command.call->require_live();
    command.for_each_buffer([](const Slice& slice, bool) { slice.block->require_live("replay"); });
  }
}

void Recording::record() {
  device_.queue.collect();
  std::unique_ptr<hal::Recording> recording = device_.queue.driver().record();
  declined_ = recording == nullptr;
  if (declined_) return;
  Recorder recorder(*recording, false);
  for (Command& command : commands_) {
    command.first_part = recorder.next;
    command.encode(recorder);
    command.changed = false;
    if (command.call) command.recorded_program = command.call->program();
  }
  recording->finish();
  recorded_ = std::move(recording);
  any_changed_ = false;
}

void Recording::update() {
  Recorder recorder(*recorded_, true);
  for (Command& command : commands_) {
    if (!command.changed) continue;
    recorder.next = command.first_part;
    command.call->encode(recorder);
    command.changed = false;
  }
  any_changed_ = false;
}

/// Brings the driver's recording up to date, unless it has none to offer.
void Recording::refresh() {
  if (declined_ || commands_.empty() || (recorded_ != nullptr && !any_changed_)) return;
  bool reached_driver = false;
  try {
    device_.queue.locked([&] {
      require_live();
      reached_driver = true;
      recorded_ == nullptr ? record() : update();
    });
  } catch (const Error& error) {
    if (!reached_driver || error.code() == ErrorCode::device_lost) throw;
    declined_ = true;
    discard();
    notify(formatted("a command list is replayed one command at a time: {}", error.what()));
  }
}

/// Queues the driver's recording, if there is one and commands need not be timed singly.
bool Recording::replay_recorded() {
  refresh();
  return device_.queue.locked([&] {
    require_live();
    if (recorded_ == nullptr || device_.profile.on()) return false;
    device_.queue.use(uses_);
    recorded_->replay();
    device_.dispatches += dispatches_;
    return true;
  });
}

void Recording::replay() {
  survey();
  // Memory that is new each time is a copy, as of a strided array, which must be made after the
  // commands before it and put back before those after it. A recording cannot do that.
  if (bindables_stayed() && replay_recorded()) {
    for (const std::size_t index : with_bindables_) commands_[index].call->report_writes();
    return;
  }
  for (Command& command : commands_) {
    rebind(command);
    command.queue();
    if (command.call) command.call->report_writes();
  }
}

}  // namespace weft::detail
