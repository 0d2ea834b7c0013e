#include "array/fourier/plan.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <climits>
#include <tuple>
#include <utility>

#include "array/fourier/lengths.hpp"

namespace weft::arrays::fourier {
namespace {

int rounds_for(int butterflies, int team) { return (butterflies + team - 1) / team; }

int power_of_two_within(int number) {
  return static_cast<int>(std::bit_floor(static_cast<unsigned>(std::max(number, 1))));
}

// Short lines are split all the same, so that a team's access covers a whole 32-byte sector.
int most_radix(const LineForm& form, const Tuning& tuning) {
  if (form.loads_across && form.stores_across) return tuning.radix;
  const bool is_light = !form.loads_across && !form.stores_across &&
                        form.points <= tuning.light_radix * tuning.most_group;
  return std::min(is_light ? std::min(tuning.light_radix, tuning.radix) : tuning.radix,
                  std::max(form.points / 4, 4));
}

// The team that fits the registers and idles least; of equals, the largest.
int choose_team(int points, const std::vector<int>& radices, int most, const Tuning& tuning) {
  std::tuple<int, int, int> best{INT_MAX, 0, 0};
  for (int team = 1; team <= std::min(most, points / radices.back()); ++team) {
    int held = tuning.held;
    int work = 0;
    for (const int radix : radices) {
      const int slots = rounds_for(points / radix, team) * radix;
      held = std::max(held, slots);
      work += slots * team;
    }
    best = std::min(best, {held, work, -team});
  }
  return -std::get<2>(best);
}

// The turns that the banks take to serve the first lanes of `user`, in the layout of `writer`.
int bank_turns(const Plan& plan, const Stage& writer, const Stage& user, int banks) {
  std::array<int, 64> uses{};
  for (int lane = 0; lane < std::min(banks, plan.lines * plan.team); ++lane) {
    const int member = lane / user.member_lanes % plan.team;
    const int place = lane / user.line_lanes % plan.lines * writer.line_pitch +
                      member / user.span * writer.block_pitch + member % user.span;
    ++uses.at(place % banks);
  }
  return std::ranges::max(uses);
}

// Pads the blocks and the lines that `writer` leaves for `reader`, against bank conflicts.
void lay_out(Plan& plan, Stage& writer, const Stage& reader, int points, const Tuning& tuning) {
  const int block = reader.span;
  if (tuning.banks == 0 && writer.line_lanes == 1) {
    writer.line_pitch = 1;
    writer.point_pitch = plan.lines;
    writer.block_pitch = block * plan.lines;
    plan.plane = std::max(plan.plane, points * plan.lines);
    return;
  }
  const int pads = std::max(tuning.banks, 1);
  std::pair best{INT_MAX, 0};
  Stage trial = writer;
  trial.point_pitch = 1;
  for (trial.block_pitch = block; trial.block_pitch < block + pads; ++trial.block_pitch) {
    const int tight = points / block * trial.block_pitch;
    for (trial.line_pitch = tight; trial.line_pitch < tight + pads; ++trial.line_pitch) {
      const int size = trial.line_pitch * plan.lines;
      const std::pair cost{
          bank_turns(plan, trial, trial, pads) + bank_turns(plan, trial, reader, pads), size};
      if (size > std::min(tuning.plane, points * plan.lines * 3 / 2) || cost >= best) continue;
      best = cost;
      writer = trial;
    }
  }
  plan.plane = std::max(plan.plane, best.second);
}

void add_stages(Plan& plan, int points, const std::vector<int>& radices) {
  int span = 1;
  for (const int radix : radices) {
    const int rounds = rounds_for(points / radix, plan.team);
    plan.stages.push_back({radix, points / radix, rounds, span, plan.twiddles});
    plan.held = std::max(plan.held, rounds * radix);
    if (span > 1) plan.twiddles += (radix - 1) * span;
    span *= radix;
  }
}

// A workgroup starts by zeroing its lines, so short ones take several turns. An odd number keeps
// the lanes from the same sets of the cache.
Plan plan_in_lanes(int points, const Tuning& tuning) {
  Plan plan{.lines = tuning.lanes, .turns = (4096 / points) | 1};
  add_stages(plan, points, radices_of(points, tuning.radix));
  return plan;
}

}  // namespace

Plan plan_for(const LineForm& form, const Tuning& tuning) {
  if (form.in_lanes) return plan_in_lanes(form.points, tuning);
  std::vector<int> radices = radices_of(form.points, most_radix(form, tuning));
  const int room = power_of_two_within(tuning.capacity / form.points);
  Plan plan;
  if (form.loads_across || form.stores_across) plan.lines = std::min(room, tuning.lines_across);
  plan.team = choose_team(form.points, radices, tuning.most_group / plan.lines, tuning);
  plan.lines = std::clamp(power_of_two_within(tuning.group * 3 / 2 / plan.team), plan.lines, room);
  while (plan.lines * plan.team > tuning.most_group) plan.lines /= 2;

  add_stages(plan, form.points, radices);
  if (form.chirped) {
    std::ranges::reverse(radices);
    add_stages(plan, form.points, radices);
  }
  for (Stage& stage : plan.stages) {
    const bool across = &stage == &plan.stages.back() ? form.stores_across : form.loads_across;
    stage.line_lanes = across ? 1 : plan.team;
    stage.member_lanes = across ? plan.lines : 1;
  }
  for (std::size_t next = 1; next < plan.stages.size(); ++next) {
    if (plan.stages[next].span == 1) continue;
    lay_out(plan, plan.stages[next - 1], plan.stages[next], form.points, tuning);
  }
  return plan;
}

}  // namespace weft::arrays::fourier
