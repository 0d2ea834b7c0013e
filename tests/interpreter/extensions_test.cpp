#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <memory>
#include <random>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "compiler/ir/collectives.hpp"
#include "compiler/messages/record.hpp"
#include "compiler/passes/lower.hpp"
#include "compiler/wgsl/front_end.hpp"
#include "interpreter/kernel_run.hpp"

namespace weft::interpreter {
namespace {

// Two rounds, so that the checker sees the scratch memory used again.
const char* const body = R"(
  for (var round = 0; round < 2; round++) {
    let x = src[me];
    let results = array(workgroupAdd(vec3(1, x, 2)).y, workgroupExclusiveAdd(x),
                        workgroupInclusiveMax(x), workgroupExclusiveMin(x));
    storeRun(&dst, me, results);
  })";

Words expected_from(const Words& src) {
  Words expected;
  std::uint32_t sum = 0, most = 0, least = std::numeric_limits<std::uint32_t>::max();
  for (const std::uint32_t x : src) {
    most = std::max(most, x);
    expected.insert(expected.end(), {0, sum, most, least});
    sum += x;
    least = std::min(least, x);
  }
  for (std::size_t i = 0; i < expected.size(); i += 4) expected[i] = sum;
  return expected;
}

TEST(Collectives, AreRightAndFreeOfRacesAtEveryWidthAndSize) {
  std::mt19937 generator(1);
  for (const std::uint32_t size : {1, 2, 3, 4, 5, 31, 32, 33, 64, 100, 129, 1024}) {
    for (const std::uint32_t width : {0, 4, 8, 16, 32, 128}) {
      SCOPED_TRACE(testing::Message() << size << " invocations, subgroups of " << width);
      Words src(size), dst(4 * size);
      std::ranges::generate(src, [&] { return static_cast<std::uint32_t>(generator()); });
      auto module = wgsl::translate({"test.wgsl", kernel_source(size, body)});
      const std::uint64_t promised = ir::collective_bytes(*module);
      passes::lower(*module, {.validate = true, .subgroup_size = width});
      EXPECT_LE(ir::workgroup_bytes(*module), promised);
      Program(std::move(module), {.strict = true, .subgroup_size = std::max(width, 4U)})
          .run(std::array{bytes_of(src), bytes_of(dst)}, {1, 1, 1});
      EXPECT_EQ(dst, expected_from(src));
    }
  }
}

TEST(Messages, AreRecordedByValidIrAndSurviveTheKernelCache) {
  auto module = wgsl::translate(
      {"test.wgsl", kernel_source(2, R"(print("{} and {:x}", f16(me), vec2(u64(me) << 32, 9));
                                        assert(me == 0);)")});
  const auto table = messages::Table::from_bytes(messages::record_messages(*module).to_bytes());
  const Source source = module->source;
  passes::lower(*module, {.validate = true});
  Words log(table.log_words);
  Program(std::move(module), {.strict = true}).run(std::array{bytes_of(log)}, {1, 1, 1});
  EXPECT_EQ(table.printed_lines(std::span(log).subspan(messages::prints_word)),
            (std::vector<std::string>{"0 and (0, 9)", "1 and (100000000, 9)"}));
  EXPECT_TRUE(table.failure(source, std::span(log).subspan(messages::failure_word))
                  .starts_with("test.wgsl:3:41: error: assertion failed, with me = 1"));
}

}  // namespace
}  // namespace weft::interpreter
