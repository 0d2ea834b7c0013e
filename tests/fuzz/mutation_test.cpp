// A quick, seeded share of what `./dev test --full fuzz` does.

#include <gtest/gtest.h>

#include <random>

#include "fuzz/targets.hpp"

namespace weft::fuzz {
namespace {

/// Changes one byte, drops a stretch, or repeats one.
std::string mutated(std::string input, std::mt19937& random) {
  const std::size_t start = random() % input.size(), length = 1 + random() % 16;
  switch (random() % 3) {
    case 0: input[start] = static_cast<char>(random()); return input;
    case 1: return input.erase(start, length);
    default: return input.insert(start, input.substr(start, length));
  }
}

using Parsers = testing::TestWithParam<std::size_t>;
INSTANTIATE_TEST_SUITE_P(Each, Parsers, testing::Range<std::size_t>(0, targets().size()),
                         [](const auto& info) { return std::string(targets()[info.param].name); });

TEST_P(Parsers, TakeOrRefuseWhatIsMadeOfTheirSeeds) {
  const Target& target = targets()[GetParam()];
  const std::vector<std::string> seeds = target.seeds();
  ASSERT_FALSE(seeds.empty());
  std::mt19937 random(1);
  int taken = 0, refused = 0;
  for (int round = 0; round < 200; ++round) {
    const std::string& seed = seeds[random() % seeds.size()];
    const std::string input = round % 8 == 0 ? seed : mutated(seed, random);
    EXPECT_NO_THROW(++(target.takes(input) ? taken : refused)) << input;
  }
  EXPECT_GT(taken, 0);
  EXPECT_GT(refused, 0);
}

}  // namespace
}  // namespace weft::fuzz
