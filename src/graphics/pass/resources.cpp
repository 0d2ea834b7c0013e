#include "graphics/pass/resources.hpp"

#include <algorithm>
#include <utility>

#include "base/format.hpp"

namespace weft::detail {
namespace {

constexpr unsigned bit_of(Role role) { return 1U << static_cast<unsigned>(role); }

/// The roles that the same memory cannot have as well.
constexpr unsigned rivals_of(Role role) { return role == Role::target ? ~0U : ~bit_of(role); }

}  // namespace

bool Touch::overlaps(const Touch& other) const {
  if (view != nullptr && other.view != nullptr) return view->overlaps(*other.view);
  return slice.overlaps(other.slice);
}

std::string Touch::description() const {
  return view != nullptr ? view->image.description() : slice.block->description();
}

std::size_t Resources::bucket_of(const void* object) const {
  const std::size_t mask = table_.size() - 1;
  const std::uint64_t address = reinterpret_cast<std::uintptr_t>(object);
  std::size_t bucket = (address * 0x9e3779b97f4a7c15 >> 32) & mask;
  while (table_[bucket] != 0 && entries_[table_[bucket] - 1].object.get() != object) {
    bucket = (bucket + 1) & mask;
  }
  return bucket;
}

Resources::Entry& Resources::insert(std::shared_ptr<const void> object) {
  std::size_t placed = entries_.size();
  if (2 * placed >= table_.size()) {
    table_ = std::vector<std::uint32_t>(2 * table_.size());
    placed = 0;
  }
  entries_.push_back({std::move(object)});
  // In order, so that `rewind` can take the last out with no gap left in another's probe.
  for (; placed < entries_.size(); ++placed) {
    table_[bucket_of(entries_[placed].object.get())] = static_cast<std::uint32_t>(placed + 1);
  }
  return entries_.back();
}

const Touch* Resources::add(const Touch& touch) {
  if (touch.view != nullptr) hold(touch.view->image);
  Entry& entry = entry_of(*touch.slice.block);
  const unsigned rivals = rivals_of(touch.role);
  const bool is_repeat = entry.latest < touches_.size() && touches_[entry.latest] == touch;
  if (is_repeat && touch.role != Role::target) return nullptr;
  if ((entry.roles & rivals) != 0) {
    for (const Touch& earlier : touches_) {
      if ((bit_of(earlier.role) & rivals) != 0 && earlier.overlaps(touch)) return &earlier;
    }
  }
  entry.block = touch.slice.block;
  entry.roles |= bit_of(touch.role);
  entry.latest = touches_.size();
  touches_.push_back(touch);
  return nullptr;
}

void Resources::rewind(const Mark& mark) {
  touches_.resize(mark.touches);
  for (; entries_.size() > mark.entries; entries_.pop_back()) {
    table_[bucket_of(entries_.back().object.get())] = 0;
  }
}

void Resources::list_uses(std::vector<Use>& uses) const {
  uses.clear();
  for (const Entry& entry : entries_) {
    if (entry.block == nullptr) continue;
    if (entry.block->released) {
      const auto touch = std::ranges::find(touches_, entry.block,
                                           [](const Touch& one) { return one.slice.block; });
      fail(ErrorCode::invalid_argument, "end: {} was released while the pass was using it",
           touch == touches_.end() ? entry.block->description() : touch->description());
    }
    uses.push_back({&entry.block->piece.usage, entry.roles != bit_of(Role::read)});
  }
}

}  // namespace weft::detail
