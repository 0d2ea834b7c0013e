#include "cli/conform/conform.hpp"

#include <cstdio>

#include "base/format.hpp"
#include "cli/conform/suite.hpp"

namespace weft::cli {

int conform(const Device& device, std::string_view filter) {
  const auto print = [](const std::string& line) {
    std::puts(line.c_str());
    std::fflush(stdout);
  };
  const conformance::Totals totals = conformance::run_suite(device, filter, print);
  if (totals.passed + totals.failed + totals.skipped == 0) {
    fail(ErrorCode::invalid_argument,
         "conform: no case has \"{}\" in its name; names start with kernel/, device/, language/, "
         "texture/ or array/",
         filter);
  }
  print(totals.text());
  return totals.failed == 0 ? 0 : 1;
}

}  // namespace weft::cli
