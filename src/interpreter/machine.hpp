#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "interpreter/code.hpp"
#include "interpreter/faults.hpp"
#include "interpreter/lane_set.hpp"
#include "interpreter/race_detector.hpp"
#include "interpreter/register_file.hpp"

namespace weft::interpreter {

/// The state of one dispatch. The steps that make accesses lie in machine_access.cpp.
class Machine {
 public:
  /// `bindings` has one entry for each of the code's memories that is a binding.
  Machine(const Code& code, bool strict, std::span<const std::span<std::byte>> bindings,
          const std::array<std::uint32_t, 3>& groups);

  /// Runs every workgroup, x fastest.
  void run();

 private:
  /// Where an access falls in each lane that makes it.
  struct Places {
    const LaneSet* lanes = nullptr;  ///< The active lanes whose guard holds and are in bounds.
    std::uint64_t base = 0;
    LaneValues offsets;  ///< To add to `base`.

    std::uint64_t operator[](std::size_t lane) const { return base + offsets[lane]; }
  };

  void run_workgroup();
  void move_lanes(const Step& step);
  void require(const Step& step);
  void barrier(const Step& step);
  Invocation invocation(std::size_t lane) const;

  Places locate(const Access& access);
  Places locate_in_memory(const Access& access);
  void apply_index(const Access& access, const Index& index, Places& places);
  template <class Test>
  LaneSet drop_lanes(Places& places, Test test);
  Bits* result_row(Register target, const Places& places);
  void watch(const Step& step, Use use, const Places& places, std::uint64_t offset,
             std::uint64_t size);
  void gather(const Step& step);
  void scatter(const Step& step);
  void load(const Step& step);
  void store(const Step& step);
  void atomic(const Step& step);

  const Code& code_;
  std::array<std::uint32_t, 3> groups_;
  RegisterFile registers_;
  std::vector<std::byte> workgroup_memory_;
  std::vector<std::span<std::byte>> memories_;
  std::vector<Bits> inputs_;
  std::optional<RaceDetector> races_;  ///< Present in strict mode.
  LaneSet active_;
  std::vector<LaneSet> slots_;
  // What the latest `Places` points at.
  LaneSet accessing_;
  std::vector<Bits> offsets_;
};

}  // namespace weft::interpreter
