#include "mpi/dealer.hpp"

#include <algorithm>

#include "base/format.hpp"

namespace weft::mpi {
namespace {

/// Of outputs in one deal, which keeps a message far below MPI's limit.
constexpr std::uint64_t most_deal_bytes = 16 << 20;

BatchSpan take_front(std::deque<BatchSpan>& spans, std::uint64_t most) {
  BatchSpan& front = spans.front();
  const BatchSpan taken{front.first, std::min(most, front.count)};
  front = {taken.end(), front.count - taken.count};
  if (front.count == 0) spans.pop_front();
  return taken;
}

}  // namespace

Dealer::Dealer(const JobBase& job, int ranks, std::size_t output_size, std::span<std::byte> outputs)
    : output_size_(output_size),
      outputs_(outputs),
      left_(job.size()),
      least_(left_ / 256 / ranks + 1),
      most_(most_deal_bytes / output_size + 1),
      hands_(ranks) {
  if (left_ > 0) undealt_.push_back({0, left_});
}

BatchSpan Dealer::deal(int rank) {
  const std::lock_guard lock(mutex_);
  if (undealt_.empty()) return {};
  // A rank holds up to three deals, so even a slow one has a small part of what is left.
  const std::uint64_t share = std::max(left_ / 16 / hands_.size(), least_);
  const BatchSpan span = take_front(undealt_, std::min(share, most_));
  left_ -= span.count;
  return hands_[rank].emplace_back(span);
}

std::span<std::byte> Dealer::accept(int rank, std::size_t size) {
  const std::lock_guard lock(mutex_);
  std::deque<BatchSpan>& hand = hands_[rank];
  if (hand.empty() || size % output_size_ != 0 || size / output_size_ > hand.front().count) {
    fail(ErrorCode::internal, "rank {} sent outputs for items that it was not given", rank);
  }
  return outputs_.subspan(take_front(hand, size / output_size_).first * output_size_, size);
}

void Dealer::recall(int rank) {
  const std::lock_guard lock(mutex_);
  for (const BatchSpan span : hands_[rank]) {
    undealt_.push_back(span);
    left_ += span.count;
  }
  hands_[rank].clear();
}

bool Dealer::has_items() const {
  const std::lock_guard lock(mutex_);
  return left_ > 0;
}

}  // namespace weft::mpi
