// libFuzzer's entry points. WEFT_FUZZ_TARGET names the parser, and WEFT_FUZZ_SEEDS a folder that
// gets its seeds.

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>

#include "base/file.hpp"
#include "base/format.hpp"
#include "base/process.hpp"
#include "fuzz/targets.hpp"

namespace {

const weft::fuzz::Target* target = nullptr;

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** /*arguments*/) {
  const auto all = weft::fuzz::targets();
  const std::string name = weft::environment("WEFT_FUZZ_TARGET").value_or("");
  const auto named = std::ranges::find(all, name, &weft::fuzz::Target::name);
  if (named == all.end()) {
    std::fputs(weft::formatted("WEFT_FUZZ_TARGET: no parser '{}'\n", name).c_str(), stderr);
    std::exit(2);
  }
  target = &*named;
  if (const auto folder = weft::environment("WEFT_FUZZ_SEEDS")) {
    int count = 0;
    for (const std::string& seed : target->seeds()) {
      weft::write_file(weft::formatted("{}/seed-{}", *folder, ++count), seed);
    }
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  target->takes({reinterpret_cast<const char*>(data), size});
  return 0;
}
