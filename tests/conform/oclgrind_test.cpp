// The suite on Oclgrind's simulated device, which scripts/full/opencl provides.

#include <gmock/gmock.h>

#include <cctype>
#include <cstdlib>
#include <iostream>
#include <set>
#include <sstream>

#include "cli/conform/suite.hpp"
#include "cli/conform/texture_cases.hpp"

namespace weft::conformance {
namespace {

std::vector<Case> simulated_cases() {
  std::vector<Case> all;
  if (std::getenv("OCLGRIND_DATA_RACES") == nullptr) return all;
  for (const auto group :
       {kernel_cases, device_cases, texture_cases, sampling_cases, array_cases}) {
    for (Case& one : group()) all.push_back(std::move(one));
  }
  for (Case& one : language_cases(Backend::opencl)) all.push_back(std::move(one));
  return all;
}

/// Takes what is written to `std::cerr` while it lives.
class Reports {
 public:
  Reports() : former_(std::cerr.rdbuf(text_.rdbuf())) {}
  Reports(const Reports&) = delete;
  Reports& operator=(const Reports&) = delete;
  ~Reports() { std::cerr.rdbuf(former_); }

  /// The first line of each; the rest is indented.
  std::set<std::string> headlines() {
    std::set<std::string> found;
    for (std::string line; std::getline(text_, line);) {
      if (!line.empty() && line[0] != '\t') found.insert(line.substr(0, line.find(" address")));
    }
    return found;
  }
  std::string start() const { return text_.str().substr(0, 2000); }

 private:
  std::stringstream text_;
  std::streambuf* former_;
};

using Oclgrind = testing::TestWithParam<Case>;
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(Oclgrind);
INSTANTIATE_TEST_SUITE_P(On, Oclgrind, testing::ValuesIn(simulated_cases()), [](const auto& test) {
  std::string name = test.param.name + std::to_string(test.index);
  for (char& letter : name) letter = std::isalnum(letter) != 0 ? letter : '_';
  return name;
});

// One case at a time, since the simulator cannot be called from several threads.
TEST_P(Oclgrind, IsSilent) {
  const Device device = open_device("opencl");
  ASSERT_EQ(device.info().name, "Oclgrind Simulator");
  const std::string& name = GetParam().name;
  Reports reports;
  try {
    GetParam().run(device);
  } catch (const Skipped& reason) {
    GTEST_SKIP() << reason.what();
  }
  // It knows nothing of acquire and release. That these are reported shows that it is watching.
  if (name.starts_with("kernel/atomics_ordered") || name.starts_with("kernel/atomics_hand_over")) {
    EXPECT_THAT(reports.headlines(),
                testing::AllOf(testing::Not(testing::IsEmpty()),
                               testing::Each(testing::HasSubstr("data race"))));
  } else {
    EXPECT_TRUE(reports.headlines().empty()) << reports.start();
  }
}

}  // namespace
}  // namespace weft::conformance
