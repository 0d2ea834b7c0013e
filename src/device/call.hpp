#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <optional>
#include <span>

#include "device/bindings.hpp"
#include "device/kernel_state.hpp"
#include "weft/kernel.hpp"

namespace weft::detail {

/// One dispatch of a kernel, on its way from named arguments to the driver: `assign`, `bind`,
/// `prepare`, `queue` and `report_writes`, in that order. call_names.cpp has the first.
class Call : public Bindings {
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
  /// Takes the grid from device memory, which the caller keeps alive, in place of the one given.
  void make_indirect(const Slice& groups) { indirect_ = groups; }

  /// Uploads the values that need buffers, and picks the program.
  void prepare();
  /// Takes the lock, and queues the dispatch. Waits for it if the kernel prints or asserts.
  void queue() const;

  bool empty() const { return groups_[0] == 0 || groups_[1] == 0 || groups_[2] == 0; }
  const hal::Program* program() const { return program_; }
  /// Gives `encoder` the dispatch, in as many parts as the device's limits call for. Needs the
  /// lock. A kernel that prints or asserts takes a `log`.
  void encode(hal::Encoder& encoder, const Slice& log = {}) const;

 private:
  static bool lower_buffer(const Parameter& parameter, const Argument& argument,
                           const DeviceState& device, hal::Argument& lowered);
  static bool lower_value(const Parameter& parameter, const Argument& argument,
                          std::span<std::byte>& room, hal::Argument& lowered);

  void choose_tables(std::span<const std::optional<std::uint64_t>> given, std::size_t arguments);
  static Signature signature_of(const KernelState& kernel);
  hal::Variant variant() const;
  void queue_with(const Slice& log) const;

  KernelState* kernel_;
  std::array<std::uint32_t, 3> groups_;
  Slice indirect_;
  const hal::Program* program_ = nullptr;
  bool split_ = false;
};

}  // namespace weft::detail
