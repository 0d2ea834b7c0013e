#include "interpreter/order.hpp"

#include "interpreter/code.hpp"

namespace weft::interpreter {
namespace {

constexpr std::size_t every_lane = max_lanes;

std::uint64_t key_of(std::uint32_t workgroup, std::size_t lane) {
  return std::uint64_t{workgroup} << 32 | lane;
}

}  // namespace

void Order::begin_workgroup(std::uint32_t workgroup) {
  workgroup_ = workgroup;
  time_ = barrier_time_ = 0;
  has_acquired_ = false;
  known_to_all_ = {};
  known_to_lanes_.clear();
}

bool Order::was_acquired(std::uint32_t workgroup, std::uint32_t lane, std::uint32_t time,
                         std::size_t observer) const {
  const auto covers = [&](const Clock& clock) {
    return time < clock.at(key_of(workgroup, every_lane)) ||
           time < clock.at(key_of(workgroup, lane));
  };
  return covers(known_to_all_) ||
         (observer < known_to_lanes_.size() && covers(known_to_lanes_[observer]));
}

void Order::pass_barrier() {
  barrier_time_ = ++time_;
  for (const Clock& known : known_to_lanes_) known_to_all_.include(known);
  known_to_lanes_.clear();
}

void Order::acquire(std::size_t lane, const std::byte* place) {
  const auto found = released_.find(place);
  if (found == released_.end()) return;
  has_acquired_ = true;
  if (lane >= known_to_lanes_.size()) known_to_lanes_.resize(lane + 1);
  known_to_lanes_[lane].include(found->second);
}

void Order::release(std::size_t lane, const std::byte* place) {
  Clock& clock = released_[place];
  clock.include(known_to_all_);
  if (lane < known_to_lanes_.size()) clock.include(known_to_lanes_[lane]);
  if (barrier_time_ != 0) clock.include({key_of(workgroup_, every_lane), barrier_time_});
  clock.include({key_of(workgroup_, lane), ++time_});
}

}  // namespace weft::interpreter
