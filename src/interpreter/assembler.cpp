#include "interpreter/assembler.hpp"

#include <algorithm>
#include <functional>
#include <queue>
#include <utility>

#include "base/format.hpp"
#include "interpreter/register_file.hpp"

namespace weft::interpreter {
namespace {

// Until `finish`, constants are numbered from here.
constexpr Register first_constant = 1U << 31;
constexpr std::uint64_t max_constants = 1U << 24;

template <class Visit>
void for_each_register(Code& code, Step& step, Visit visit) {
  const auto if_used = [&](Register& number) {
    if (number != no_register) visit(number);
  };
  for (Register* number : {&step.result, &step.a, &step.b, &step.c}) if_used(*number);
  if (step.action < Action::gather || step.action > Action::barrier) return;
  Access& access = code.accesses[step.detail];
  if_used(access.guard);
  for (Index& index : access.indices) visit(index.position);
}

}  // namespace

void Assembler::refuse(std::string_view what, std::uint64_t limit) const {
  fail(ErrorCode::limit_exceeded, "{}: the kernel exceeds the interpreter's limit of {} {}",
       code_.module->source.file, limit, what);
}

Range Assembler::allocate(std::uint64_t count) {
  if (count >= first_constant - next_register_) {
    refuse("scalars in all its values and variables", first_constant);
  }
  ranges_.push_back({next_register_, static_cast<std::uint32_t>(count)});
  next_register_ += ranges_.back().count;
  return ranges_.back();
}

Range Assembler::new_constants(std::uint64_t count) {
  const std::size_t used = code_.constants.size();
  if (count > max_constants - used) {
    refuse("scalars in constants and initial values", max_constants);
  }
  code_.constants.resize(used + count);
  return {static_cast<Register>(first_constant + used), static_cast<std::uint32_t>(count)};
}

Range Assembler::constants(std::span<const Bits> values) {
  if (values.size() == 1) return {constant(values[0]), 1};
  const Range range = new_constants(values.size());
  std::copy(values.begin(), values.end(), code_.constants.end() - range.count);
  return range;
}

Register Assembler::constant(Bits value) {
  const auto [entry, is_new] = scalars_.try_emplace(value);
  if (is_new) {
    entry->second = new_constants(1).first;
    code_.constants.back() = value;
  }
  return entry->second;
}

Range Assembler::zeros(std::uint64_t count) {
  if (count > zeros_.count) zeros_ = new_constants(count);
  return {zeros_.first, static_cast<std::uint32_t>(count)};
}

std::uint32_t Assembler::emit(const Step& step) {
  if (next_step() == max_steps) refuse("operations, with its calls inlined", max_steps);
  code_.steps.push_back(step);
  return next_step() - 1;
}

std::size_t Assembler::range_of(Register number) const {
  const auto after =
      std::upper_bound(ranges_.begin(), ranges_.end(), number,
                       [](Register wanted, const Range& range) { return wanted < range.first; });
  return after - ranges_.begin() - 1;
}

std::vector<Assembler::Lifetime> Assembler::lifetimes() {
  std::vector<Lifetime> loops;
  for (std::uint32_t now = 0; now < next_step(); ++now) {
    const Step& step = code_.steps[now];
    if (step.action == Action::repeat) loops.push_back({step.target, now});
  }
  std::sort(loops.begin(), loops.end(), [](const Lifetime& a, const Lifetime& b) {
    return a.first != b.first ? a.first < b.first : a.last > b.last;
  });

  std::vector<Lifetime> result(ranges_.size());
  std::vector<Lifetime> open;  // Outermost first.
  auto next_loop = loops.begin();
  for (std::uint32_t now = 0; now < next_step(); ++now) {
    while (!open.empty() && open.back().last < now) open.pop_back();
    while (next_loop != loops.end() && next_loop->first == now) open.push_back(*next_loop++);
    for_each_register(code_, code_.steps[now], [&](Register number) {
      if (number >= first_constant) return;
      Lifetime& life = result[range_of(number)];
      life.first = std::min(life.first, now);
      // What a loop uses from before its start must last through all its iterations.
      const auto loop = std::partition_point(open.begin(), open.end(), [&](const Lifetime& outer) {
        return outer.first <= life.first;
      });
      life.last = std::max(life.last, loop == open.end() ? now : loop->last);
    });
  }
  return result;
}

// Linear scan, in which a range takes over only the place of one of the same size.
std::vector<Register> Assembler::place(const std::vector<Lifetime>& lifetimes) {
  using Event = std::pair<std::uint32_t, std::size_t>;  // A step and a range.
  std::vector<Event> births;
  for (std::size_t i = 0; i < lifetimes.size(); ++i) {
    if (lifetimes[i].first <= lifetimes[i].last) births.emplace_back(lifetimes[i].first, i);
  }
  std::sort(births.begin(), births.end());

  std::vector<Register> places(ranges_.size());
  std::priority_queue<Event, std::vector<Event>, std::greater<>> deaths;
  std::unordered_map<std::uint32_t, std::vector<Register>> vacant_by_size;
  for (const auto& [now, range] : births) {
    for (; !deaths.empty() && deaths.top().first < now; deaths.pop()) {
      const std::size_t dead = deaths.top().second;
      vacant_by_size[ranges_[dead].count].push_back(places[dead]);
    }
    std::vector<Register>& vacant = vacant_by_size[ranges_[range].count];
    if (vacant.empty()) {
      vacant.push_back(code_.registers);
      code_.registers += ranges_[range].count;
    }
    places[range] = vacant.back();
    vacant.pop_back();
    deaths.emplace(lifetimes[range].last, range);
  }
  return places;
}

void Assembler::finish() {
  const std::vector<Register> places = place(lifetimes());
  if (code_.registers * RegisterFile::bytes_per_register(code_.lanes) > max_bytes) {
    refuse("bytes for one workgroup's values and function and private variables", max_bytes);
  }
  for (Step& step : code_.steps) {
    for_each_register(code_, step, [&](Register& number) {
      if (number >= first_constant) {
        number = code_.registers + (number - first_constant);
      } else {
        const std::size_t range = range_of(number);
        number = places[range] + (number - ranges_[range].first);
      }
    });
  }
}

}  // namespace weft::interpreter
