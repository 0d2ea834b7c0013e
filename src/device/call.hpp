#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <memory_resource>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "device/block.hpp"
#include "device/kernel_state.hpp"
#include "weft/kernel.hpp"

namespace weft::detail {

/// One dispatch of a kernel, on its way from named arguments to the driver: `assign`, `bind`,
/// `prepare`, `queue` and `report_writes`, in that order. call_names.cpp and then
/// call_arguments.cpp have the first.
class Call {
 public:
  /// A copy of the call uses the heap, whatever `memory` is.
  Call(KernelState& kernel, const Grid& grid,
       std::pmr::memory_resource* memory = std::pmr::get_default_resource());

  /// Does all the steps at once, several times as quickly, for the usual dispatch: whole buffers,
  /// scalars and structures in the variables' order, and the commonest variant. For any other, and
  /// for every mistake, it does nothing and returns false. call_plain.cpp has it.
  static bool queue_if_plain(KernelState& kernel, const Grid& grid, Arguments arguments);

  /// Checks `arguments` and takes them in place of any earlier ones. Afterwards every variable has
  /// one. If `lenient`, names that this kernel lacks are skipped.
  void assign(Arguments arguments, bool lenient = false);
  /// Whether `argument` is for a variable that the kernel uses.
  bool takes(const Argument& argument) const;
  /// Whether `argument` is for one that it only declares.
  bool ignores(const Argument& argument) const;
  static std::string_view name_of(const Argument& argument) { return argument.name_; }
  /// Takes the grid from device memory, which the caller keeps alive, in place of the one given.
  void make_indirect(const Slice& groups) { indirect_ = groups; }
  /// Keeps alive all that the arguments refer to.
  void retain();

  /// Asks each `Bindable` for its memory, and says whether any answer is new.
  bool bind();
  /// Forgets those answers.
  void unbind();
  /// Uploads the values that need buffers, and picks the program.
  void prepare();
  /// Takes the lock, and queues the dispatch. Waits for it if the kernel prints or asserts.
  void queue() const;
  /// Tells each `Bindable` that the kernel writes.
  void report_writes() const;

  bool has_bindables() const { return has_bindables_; }
  bool empty() const { return groups_[0] == 0 || groups_[1] == 0 || groups_[2] == 0; }
  const hal::Program* program() const { return program_; }
  /// Calls `visit(slice, writes)` for each buffer.
  template <class Visit>
  void for_each_buffer(const Visit& visit) const {
    for (std::size_t i = 0; i < slots_.size(); ++i) {
      if (slots_[i].slice.block != nullptr) visit(slots_[i].slice, parameter(i).info->writes);
    }
  }
  /// An error that names the variable, if a buffer was released. Needs the lock.
  void require_live() const;
  /// Gives `encoder` the dispatch, in as many parts as the device's limits call for. Needs the
  /// lock. A kernel that prints or asserts takes a `log`.
  void encode(hal::Encoder& encoder, const Slice& log = {}) const;

 private:
  /// What one variable has been given: a buffer, a `Bindable` or a value. The last two can have a
  /// buffer as well, from `bind` or `prepare`.
  struct Slot {
    explicit Slot(std::pmr::memory_resource* memory) : value(memory) {}
    /// Forgets what was given, but for the bytes of a value.
    void clear() {
      slice = {};
      owner = nullptr;
      bindable = nullptr;
      retained = nullptr;
      has_value = false;
    }

    Slice slice;
    std::shared_ptr<Block> owner;  ///< Of `slice`, unless the caller holds it.
    const Bindable* bindable = nullptr;
    std::shared_ptr<const Bindable> retained;
    std::pmr::vector<std::byte> value;  ///< Padded to a multiple of 16 bytes.
    std::uint64_t value_size = 0;
    bool has_value = false;
    /// How the `assign` in progress gives it. Members can change an earlier value; without one,
    /// they must all be there.
    enum class Given : std::uint8_t { no, whole, some_members, all_members } given = Given::no;
    std::size_t members = 0;  ///< How many it has set.
  };

  static bool lower_buffer(const Parameter& parameter, const Argument& argument,
                           const DeviceState& device, hal::Argument& lowered);
  static bool lower_value(const Parameter& parameter, const Argument& argument,
                          std::span<std::byte>& room, hal::Argument& lowered);

  const Parameter& parameter(std::size_t index) const { return kernel_->parameters()[index]; }
  [[noreturn]] void refuse(std::string_view name, std::string_view reason) const;
  [[noreturn]] void refuse_unknown(std::string_view name) const;
  std::size_t find(std::string_view name) const;
  void choose_tables(std::span<const std::optional<std::uint64_t>> given, std::size_t arguments);
  void assign_named(Arguments arguments, bool lenient);
  void assign_whole(std::size_t index, const Argument& argument);
  void assign_member(std::size_t index, const Argument& argument);
  void assign_value(std::size_t index, const Layout& layout, std::uint64_t offset,
                    const Argument& argument);
  std::uint64_t value_size(const Layout& layout, const Argument& argument) const;
  void require_members(std::size_t index, Arguments arguments, std::size_t given) const;
  void require_fit(std::size_t index, const Slice& slice) const;
  hal::Variant variant() const;
  void queue_with(const Slice& log) const;

  KernelState* kernel_;
  std::array<std::uint32_t, 3> groups_;
  Slice indirect_;
  std::pmr::vector<Slot> slots_;
  const hal::Program* program_ = nullptr;
  bool has_bindables_ = false;
  bool split_ = false;
};

}  // namespace weft::detail
