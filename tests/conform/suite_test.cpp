#include "cli/conform/suite.hpp"

#include <gmock/gmock.h>

#include <set>

#include "cli/conform/case_file.hpp"
#include "cli/conform/texture_cases.hpp"
#include "support/devices.hpp"
#include "support/errors.hpp"
#include "support/notices.hpp"

namespace weft::conformance {
namespace {

using testing::HasSubstr;

using Suite = test::OnDevice;
INSTANTIATE_TEST_SUITE_P(On, Suite, test::every_device(), test::device_name);

TEST_P(Suite, Passes) {
  const test::NoticeScope scope([](std::string_view notice) {
    EXPECT_THAT(std::string(notice), testing::Not(HasSubstr("' is interpreted")));
  });
  int lacked_formats = 0;
  const Totals totals = run_suite(device, "", [&](const std::string& line) {
    if (line.starts_with("FAILED")) ADD_FAILURE() << line;
    lacked_formats += line.starts_with("skipped texture/") ? 1 : 0;
  });
  EXPECT_EQ(totals.failed, 0);
  EXPECT_GT(totals.passed, 300);
  EXPECT_LT(totals.skipped - lacked_formats, 5);
  EXPECT_LE(lacked_formats, device.info().graphics ? 20 : 0);
}

TEST(Cases, HaveDistinctNames) {
  std::set<std::string> names;
  for (const auto group :
       {kernel_cases, device_cases, texture_cases, sampling_cases, array_cases}) {
    for (const Case& one : group()) EXPECT_TRUE(names.insert(one.name).second) << one.name;
  }
}

/// The lines that the suite prints for a kernel with this opening comment and `body`.
std::string verdict(const std::string& device, const std::string& head, const std::string& body) {
  const std::string text = "// groups: 1\n// types: f32\n" + head + R"(
    var<storage> src: array<T>;
    var<storage, read_write> dst: array<T>;
    @compute @workgroup_size(1) fn main() {)" +
                           body + "}";
  const std::vector<Case> cases{make_case(parse_case_file({"made.wgsl", text}).at(0))};
  std::string lines;
  const Totals totals =
      run_cases(open_device(device), cases, "", [&](const std::string& line) { lines += line; });
  EXPECT_EQ(totals.failed, lines.empty() ? 0 : 1);
  EXPECT_EQ(totals.passed + totals.failed, 1);
  return lines;
}

const std::string copy_two = "dst[0] = src[0]; dst[1] = src[1];";

TEST(Cases, FailWithTheFirstElementThatDiffers) {
  EXPECT_EQ(verdict("cpu", "// src: T 1 2\n// dst: T 1 2", copy_two), "");
  EXPECT_EQ(verdict("cpu", "// src: T 1 2\n// dst: T 1 3", copy_two),
            "FAILED kernel/made<f32>: dst[1] is 2, not 3; 1 of 2 differ");
}

TEST(Cases, TellZerosApartAndNaNFromNumbers) {
  EXPECT_EQ(verdict("cpu", "// src: T nan -0\n// dst: T -nan -0", copy_two), "");
  EXPECT_THAT(verdict("cpu", "// src: T 1 0\n// dst: T 1 -0", copy_two), HasSubstr("not -0"));
  EXPECT_THAT(verdict("cpu", "// tolerance: 9\n// src: T nan 0\n// dst: T 1 0", copy_two),
              HasSubstr("is nan, not 1"));
}

TEST(Cases, AllowTheirToleranceAndNoMore) {
  const std::string two_apart = "// src: T 1 16777216\n// dst: T 1 16777220";
  EXPECT_EQ(verdict("cpu", "// tolerance: 2\n" + two_apart, copy_two), "");
  EXPECT_THAT(verdict("cpu", "// tolerance: 1\n" + two_apart, copy_two), HasSubstr("dst[1]"));
}

TEST(Cases, ExcuseOnlySubnormalNumbersWhereADeviceMayFlushThem) {
  const auto accepts = [](double input, double actual, double expected, bool flushes) {
    const auto one = [](double value) {
      Values values{.type = DType::f32, .shape = {1}};
      values.push_real(value);
      return values;
    };
    try {
      require_same("x", one(actual), one(expected), {.flushes = flushes}, {{"a", one(input)}});
      return true;
    } catch (const Failure&) {
      return false;
    }
  };
  EXPECT_TRUE(accepts(1, 0, 1e-40, true));
  EXPECT_TRUE(accepts(1e-40, 0, 1, true));
  EXPECT_FALSE(accepts(1e-40, 0, 1e-40, false));
  EXPECT_FALSE(accepts(1, 0, 1e-37, true));
  EXPECT_FALSE(accepts(0, 1, 1e-40, true));
}

TEST(Cases, MustSayExactlyWhenTheyStray) {
  const std::string stray = "// src: T 1\n// dst: T 1 0";
  EXPECT_EQ(verdict("check", "// strays: yes\n" + stray, copy_two), "");
  EXPECT_THAT(verdict("check", stray, copy_two), HasSubstr("out of bounds"));
  EXPECT_THAT(verdict("check", "// strays: yes\n// src: T 1 0\n// dst: T 1 0", copy_two),
              HasSubstr("was not reported"));
}

TEST(Cases, FailIfTheyDoNotCompile) {
  EXPECT_THAT(verdict("cpu", "// dst: T 1", "dst[0] = nothing;"), HasSubstr("made.wgsl:6:"));
}

TEST(Cases, WithAWrongOpeningCommentAreRefused) {
  for (const char* text :
       {"", "// groups: 1\n// src: u32 1", "// groups: 1\n// dst: u31 1",
        "// groups: 1\n// dst: u32 x", "// groups: 1\n// dst:", "// groups: 1 1 1 1\n// dst: u32 1",
        "// groups: 1\n// dst: u32[4] odd"}) {
    EXPECT_TRUE(test::fails(ErrorCode::invalid_argument, {"made.wgsl"}, [&] {
      parse_case_file({"made.wgsl", text});
    })) << text;
  }
}

}  // namespace
}  // namespace weft::conformance
