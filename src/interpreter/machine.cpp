#include "interpreter/machine.hpp"

#include <algorithm>
#include <utility>

#include "interpreter/subgroups.hpp"

namespace weft::interpreter {
namespace {

// The elements that `bytes` leave room for in the runtime-sized array of `type`, if it has one.
std::uint64_t runtime_length(const ir::Type& type, std::uint64_t bytes) {
  const bool is_structure = type.is(ir::Type::Kind::structure);
  const ir::Type& array = is_structure ? *type.members.back().type : type;
  const std::uint64_t offset = is_structure ? type.members.back().offset : 0;
  return array.is_runtime_array() && bytes > offset ? (bytes - offset) / array.stride : 0;
}

}  // namespace

Machine::Machine(const Code& code, bool strict, std::span<const std::span<std::byte>> bindings,
                 const std::array<std::uint32_t, 3>& groups)
    : code_(code),
      groups_(groups),
      registers_(code),
      inputs_(length_inputs + code.memories.size()),
      active_(LaneSet::first(code.lanes)),
      slots_(code.slots),
      offsets_(code.lanes) {
  std::size_t workgroup_bytes = 0;
  for (const Memory& memory : code.memories) {
    if (!memory.global->is_binding()) workgroup_bytes += memory.global->type()->size;
  }
  workgroup_memory_.resize(workgroup_bytes);

  std::copy(groups.begin(), groups.end(), inputs_.begin() + workgroup_count_inputs);
  std::span<std::byte> unclaimed = workgroup_memory_;
  auto binding = bindings.begin();
  memories_.reserve(code.memories.size());
  for (const Memory& memory : code.memories) {
    const ir::Type& type = *memory.global->type();
    if (memory.global->is_binding()) {
      inputs_[length_inputs + memories_.size()] = runtime_length(type, binding->size());
      memories_.push_back(*binding++);
    } else {
      memories_.push_back(unclaimed.first(type.size));
      unclaimed = unclaimed.subspan(type.size);
    }
  }
  if (strict) races_.emplace(code, memories_, groups);
}

void Machine::run() {
  Bits* const id = &inputs_[workgroup_id_inputs];
  for (id[2] = 0; id[2] < groups_[2]; ++id[2]) {
    for (id[1] = 0; id[1] < groups_[1]; ++id[1]) {
      for (id[0] = 0; id[0] < groups_[0]; ++id[0]) run_workgroup();
    }
  }
}

// Every lane is active again at the end, and every slot empty.
void Machine::run_workgroup() {
  std::fill(workgroup_memory_.begin(), workgroup_memory_.end(), std::byte{0});
  if (races_) races_->begin_workgroup();
  const std::span<const Step> steps = code_.steps;
  for (std::size_t next = 0; next < steps.size();) {
    const Step& step = steps[next++];
    switch (step.action) {
      case Action::compute: registers_.compute(step, active_); break;
      case Action::copy:
        for (std::uint32_t i = 0; i < step.count; ++i) {
          registers_.copy(step.result + i, step.a + i, active_);
        }
        break;
      case Action::assign:
        for (std::uint32_t i = 0; i < step.count; ++i) {
          registers_.assign(step.result + i, step.a + i, active_);
        }
        break;
      case Action::input: registers_.set(step.result, inputs_[step.detail]); break;
      case Action::lane_table:
        std::copy_n(code_.lane_tables[step.detail].data(), active_.end(),
                    registers_.overwrite(step.result));
        break;
      case Action::subgroup:
        run_subgroup_step(step, code_.subgroup_size, active_, registers_);
        break;
      case Action::gather: gather(step); break;
      case Action::scatter: scatter(step); break;
      case Action::load: load(step); break;
      case Action::store: store(step); break;
      case Action::atomic: atomic(step); break;
      case Action::require: require(step); break;
      case Action::barrier: barrier(step); break;
      case Action::branch:
      case Action::swap:
      case Action::leave:
      case Action::join:
        move_lanes(step);
        if (active_.empty()) next = step.target;
        break;
      case Action::repeat: next = step.target; break;
    }
  }
}

void Machine::move_lanes(const Step& step) {
  LaneSet& slot = slots_[step.detail];
  switch (step.action) {
    case Action::branch: {
      const LaneValues condition = registers_.read(step.a);
      if (condition.varies()) {
        slot = active_.remove_if([=](std::size_t lane) { return condition.values[lane] == 0; });
      } else if (condition[0] == 0) {
        slot.take(active_);
      }
      break;
    }
    case Action::swap: std::swap(active_, slot); break;
    case Action::leave: slot.take(active_); break;
    default: active_.take(slot);
  }
}

void Machine::require(const Step& step) {
  if (!races_) return;
  const LaneValues condition = registers_.read(step.a);
  active_.for_each([&](std::size_t lane) {
    if (condition[lane] == 0) fail_assertion(code_, step, invocation(lane));
  });
}

// Lanes run in lockstep, so a barrier has nothing to wait for.
void Machine::barrier(const Step& step) {
  if (!races_) return;
  if (active_.count() != code_.lanes) {
    std::size_t absent = 0;
    while (active_.contains(absent)) ++absent;
    fail_divergent_barrier(code_, step, active_.count(), invocation(absent));
  }
  races_->pass(step.op);
}

Invocation Machine::invocation(std::size_t lane) const {
  Invocation result{.lane = static_cast<std::uint32_t>(lane)};
  std::copy_n(&inputs_[workgroup_id_inputs], 3, result.workgroup.begin());
  return result;
}

}  // namespace weft::interpreter
