#include "interpreter/race_detector.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <numeric>

#include "base/format.hpp"

namespace weft::interpreter {
namespace {

static_assert(max_steps <= 1U << 22 && max_lanes <= 1U << 10, "a Record's fields must hold these");

// For each `Use`, a bit for each plane that holds uses which conflict with it.
constexpr unsigned conflicting_planes[] = {0b11'00'01'00, 0b11'11'01'11, 0b00'00'01'00,
                                           0b00'00'01'11};

// The union of the bits of the sizes and offsets of all scalars in `type`.
std::uint64_t boundaries_of(const ir::Type& type) {
  if (type.is_scalar()) return type.size;
  if (type.element != nullptr) return type.stride | boundaries_of(*type.element);
  std::uint64_t bits = 0;
  for (const ir::Member& member : type.members) bits |= member.offset | boundaries_of(*member.type);
  return bits;
}

}  // namespace

RaceDetector::RaceDetector(const Code& code, std::span<const std::span<std::byte>> memories,
                           const std::array<std::uint32_t, 3>& groups)
    : code_(code), groups_(groups), views_(memories.size()) {
  constexpr std::uint32_t max_groups = std::numeric_limits<std::uint32_t>::max();
  if (static_cast<double>(groups[0]) * groups[1] * groups[2] > max_groups) {
    fail(ErrorCode::limit_exceeded,
         "{}: a grid of {} x {} x {} exceeds the checker's limit of {} workgroups",
         code.module->source.file, groups[0], groups[1], groups[2], max_groups);
  }

  const auto address = [&](std::size_t memory) {
    return reinterpret_cast<std::uintptr_t>(memories[memory].data());
  };
  std::vector<std::size_t> order(memories.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(),
            [&](std::size_t a, std::size_t b) { return address(a) < address(b); });
  for (const std::size_t number : order) {
    const Memory& memory = code.memories[number];
    if (shadows_.empty() || address(number) >= shadows_.back().end) {
      shadows_.push_back({.begin = address(number), .per_workgroup = !memory.global->is_binding()});
    }
    Shadow& shadow = shadows_.back();
    const std::uint64_t start = address(number) - shadow.begin;
    shadow.end = std::max(shadow.end, address(number) + memories[number].size());
    shadow.cell_shift = std::min<std::uint32_t>(
        shadow.cell_shift, std::countr_zero(start | boundaries_of(*memory.global->type())));
    shadow.written = shadow.written || memory.written;
    views_[number] = {.shadow = shadows_.size() - 1, .start = start};
  }
  for (Shadow& shadow : shadows_) {
    const std::uint64_t cells = (shadow.end - shadow.begin) >> shadow.cell_shift;
    if (shadow.written) shadow.pages.resize(cells / page_cells + 1);
  }
}

void RaceDetector::begin_workgroup() {
  storage_.begin_workgroup(++workgroup_);
  shared_.begin_workgroup(workgroup_);
  if (!code_.releases) return;
  shared_.forget_releases();
  for (Shadow& shadow : shadows_) {
    if (shadow.per_workgroup) shadow.readers.clear();
  }
}

void RaceDetector::synchronize(const Step& atomic, std::size_t lane, const std::byte* place,
                               bool wrote) {
  const Access& access = code_.accesses[atomic.detail];
  Order& order = shadows_[views_[access.memory].shadow].per_workgroup ? shared_ : storage_;
  if (ir::acquires(access.ordering)) order.acquire(lane, place);
  if (atomic.op == ir::Op::atomic_store) order.overwrite(place);
  if (wrote && ir::releases(access.ordering)) order.release(lane, place);
}

void RaceDetector::note(std::uint32_t access, Use use, std::size_t lane, std::uint64_t offset,
                        std::uint64_t size) {
  const View& view = views_[code_.accesses[access].memory];
  Shadow& shadow = shadows_[view.shadow];
  const Record now{.workgroup = workgroup_,
                   .time = (shadow.per_workgroup ? shared_ : storage_).time(),
                   .access = access,
                   .lane = static_cast<std::uint32_t>(lane)};
  const std::uint64_t first = (view.start + offset) >> shadow.cell_shift;
  const std::uint64_t end = first + (size >> shadow.cell_shift);
  for (std::uint64_t cell = first; cell < end; ++cell) note_cell(shadow, cell, use, now);
}

bool RaceDetector::is_unordered(const Shadow& shadow, const Record& old, const Record& now) const {
  if (shadow.per_workgroup ? old.workgroup != now.workgroup : old.workgroup == 0) return false;
  const Order& order = shadow.per_workgroup ? shared_ : storage_;
  return !order.is_before(old.workgroup, old.lane, old.time, now.lane);
}

// The reads can then go: whatever races with one of them races with the write too.
void RaceDetector::check_readers(Shadow& shadow, std::uint64_t cell, Use use, const Record& now) {
  auto reader = shadow.readers.lower_bound({cell, 0});
  while (reader != shadow.readers.end() && reader->first.first == cell) {
    if (is_unordered(shadow, reader->second, now)) {
      const std::uint64_t offset = cell << shadow.cell_shift;
      fail_race(code_, racer(now, use, offset), racer(reader->second, Use::read, offset));
    }
    reader = shadow.readers.erase(reader);
  }
}

void RaceDetector::note_cell(Shadow& shadow, std::uint64_t cell, Use use, const Record& now) {
  std::unique_ptr<Page>& page = shadow.pages[cell / page_cells];
  if (page == nullptr) page = std::make_unique<Page>();
  if (!shadow.readers.empty() && (use == Use::write || use == Use::atomic_write)) {
    check_readers(shadow, cell, use, now);
  }

  const auto kind = static_cast<std::size_t>(use);
  for (unsigned planes = conflicting_planes[kind]; planes != 0; planes &= planes - 1) {
    const int number = std::countr_zero(planes);
    const Plane* plane = (*page)[number].get();
    if (plane == nullptr || !is_unordered(shadow, (*plane)[cell % page_cells], now)) continue;
    const std::uint64_t offset = cell << shadow.cell_shift;
    fail_race(code_, racer(now, use, offset),
              racer((*plane)[cell % page_cells], static_cast<Use>(number / 2), offset));
  }

  const auto record = [&](std::size_t number) -> Record& {
    std::unique_ptr<Plane>& plane = (*page)[number];
    if (plane == nullptr) plane = std::make_unique<Plane>();
    return (*plane)[cell % page_cells];
  };
  Record& first = record(2 * kind);
  if (!is_unordered(shadow, first, now)) {
    first = now;
  } else if (use == Use::read && code_.releases) {
    shadow.readers[{cell, std::uint64_t{now.workgroup} * max_lanes + now.lane}] = now;
  } else if (first.workgroup == now.workgroup) {
    record(2 * kind + 1) = now;
  }
}

Racer RaceDetector::racer(const Record& record, Use use, std::uint64_t shadow_offset) const {
  const Access& access = code_.accesses[record.access];
  const std::uint32_t number = record.workgroup - 1;
  return {.access = &access,
          .use = use,
          .invocation = {.workgroup = {number % groups_[0], number / groups_[0] % groups_[1],
                                       number / groups_[0] / groups_[1]},
                         .lane = record.lane},
          .offset = shadow_offset - views_[access.memory].start};
}

}  // namespace weft::interpreter
