#include "interpreter/clock.hpp"

#include <array>
#include <bit>
#include <utility>

namespace weft::interpreter {

// A binary trie that never changes, and branches only at the bits where its keys differ.
struct Clock::Tree {
  std::uint64_t key = 0;  // Any that it holds.
  std::uint64_t bit = 0;  // The highest at which its keys differ; 0 in a leaf.
  std::uint32_t time = 0;
  std::array<Link, 2> halves;

  std::size_t half_for(std::uint64_t other) const { return (other & bit) != 0 ? 1 : 0; }
};

Clock::Clock(std::uint64_t key, std::uint32_t time)
    : root_(std::make_shared<const Tree>(Tree{.key = key, .time = time})) {}

std::uint32_t Clock::at(std::uint64_t key) const {
  const Tree* tree = root_.get();
  while (tree != nullptr && tree->bit != 0) tree = tree->halves[tree->half_for(key)].get();
  return tree != nullptr && tree->key == key ? tree->time : 0;
}

// Gives back one of the two wherever it can, so that later merges find equal links and stop.
Clock::Link Clock::merged(const Link& a, const Link& b) {
  if (a == b || b == nullptr) return a;
  if (a == nullptr) return b;
  if (a->bit < b->bit) return merged(b, a);
  Tree result{.key = a->key, .bit = std::bit_floor(a->key ^ b->key)};
  if (result.bit > a->bit) {
    result.halves[result.half_for(a->key)] = a;
    result.halves[result.half_for(b->key)] = b;
    return std::make_shared<const Tree>(std::move(result));
  }
  if (a->bit == 0) return a->time >= b->time ? a : b;
  result = *a;
  if (a->bit == b->bit) {
    result.halves = {merged(a->halves[0], b->halves[0]), merged(a->halves[1], b->halves[1])};
  } else {
    Link& half = result.halves[a->half_for(b->key)];
    half = merged(half, b);
  }
  if (result.halves == a->halves) return a;
  return result.halves == b->halves ? b : std::make_shared<const Tree>(std::move(result));
}

}  // namespace weft::interpreter
