#include "jobs/pace.hpp"

#include <algorithm>

namespace weft::jobs {
namespace {

/// Enough to hide the cost of a batch, and little enough that the lanes' pinned memory stays in the
/// cache.
constexpr double transfer_bytes = 8 << 20;
/// Enough to fill a GPU, where an item is one invocation.
constexpr double filling_items = 1 << 18;
/// The most by which a batch exceeds the largest that has been timed.
constexpr double growth = 16;

}  // namespace

void Pace::Ratio::add(double over, double under, double memory) {
  above = above * memory + over;
  below = below * memory + under;
}

double Pace::Ratio::value() const { return above / std::max(below, 1e-9); }

void Pace::start(Clock::time_point now) {
  if (in_flight_++ == 0) mark_ = now;
}

void Pace::finish(Clock::time_point now, std::uint64_t items, std::uint64_t bytes,
                  const Outcome& outcome) {
  --in_flight_;
  if (outcome.failure) return;
  double others = 0;
  for (const Phase phase : {Phase::encode, Phase::upload, Phase::download, Phase::decode}) {
    others += outcome.step(phase).seconds;
  }
  const auto size = static_cast<double>(bytes);
  // The first batch compiles and allocates, which says nothing of the rest.
  const double memory = batches_ <= 1 ? 0 : 1;
  through_.add(size, measured() ? seconds_of(now - mark_) : outcome.device_seconds, 0.95 * memory);
  computing_.add(size, outcome.device_seconds, 0.7 * memory);
  host_share_.add(others, outcome.device_seconds, 0.9 * memory);
  item_bytes_.add(size, static_cast<double>(items), 0.5);
  own_code_ = outcome.own_code;
  latency_ = own_code_ ? 0 : std::min(latency_, outcome.step(Phase::compute).seconds);
  largest_ = std::max(largest_, bytes);
  mark_ = now;
  ++batches_;
}

unsigned Pace::lanes() const {
  if (!measured()) return 1;
  if (own_code_) return own_code_lanes_;
  // The host's phases of so many batches take as long as one batch's kernel.
  const double wanted = std::min(2 * host_share_.value() + 3, static_cast<double>(batches_ + 1));
  return static_cast<unsigned>(std::min<double>(wanted, most_lanes_));
}

double Pace::seconds_for(std::uint64_t bytes) const {
  return static_cast<double>(bytes) / computing_.value();
}

double Pace::full_batch() const {
  // Where one invocation takes longer than the target, fewer of them would take no less.
  const double timely = computing_.value() * std::max(target_ / 2, 2 * latency_);
  const bool host_bound = host_share_.value() > 1;
  const double useful =
      host_bound ? transfer_bytes : std::max(transfer_bytes, filling_items * item_bytes_.value());
  return std::min({timely, useful, growth * static_cast<double>(largest_)});
}

double Pace::least_batch() const {
  return std::max(computing_.value() * latency_, rate() * 1e-3 / lanes());
}

}  // namespace weft::jobs
