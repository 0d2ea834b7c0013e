#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/embedded.hpp"
#include "cli/conform/suite.hpp"
#include "cli/conform/values.hpp"

// A kernel case is a WGSL or ZSL file whose opening comment says how to run it. From the line
// `groups:` on, each line of that comment is `KEY: WORDS`, continued on lines that are indented:
//
//   groups: 2 3          the workgroups
//   types: u8 floats     one case for each, with `alias T` and its unsigned twin `alias Bits`
//   overrides: n=3       values for overrides
//   buffered: name       a uniform that is given in a buffer and not by value
//   tolerance: 4         how many ULP a float may be off
//   scale: 1             the least magnitude at which an ULP is measured
//   strays: yes          it goes out of bounds on purpose, which `check` must report
//   NAME: VALUES         a variable's contents
//   dstNAME: VALUES      what an output must hold afterwards; `TYPE[SHAPE]` alone stands for what
//                        the reference interpreter leaves there
//   dstNAME before: VALUES    what it starts with, if not zeros
//
// VALUES is `TYPE` and a list, in which `7*3` repeats 7, or `TYPE[SHAPE]` and one of `edges`,
// `finite`, `left`, `right` (see `Edges`), `random LOW HIGH` and `whole LOW HIGH`.

namespace weft::conformance {

/// The files of cases/.
std::span<const EmbeddedFile> case_files();

/// A variable that a kernel case writes.
struct Output {
  std::string name;
  Values before;
  std::optional<Values> expected;  ///< Nothing if the reference decides.
};

/// A case file, for one of its types.
struct KernelCase {
  std::string name;
  std::string source;
  KernelOptions options;
  std::array<std::int64_t, 3> groups{1, 1, 1};
  std::vector<NamedValues> inputs;
  std::vector<std::string> buffered;
  std::vector<Output> outputs;
  Tolerance tolerance;
  bool strays = false;
};

/// The cases that `file` describes; an error if its opening comment is not as above.
std::vector<KernelCase> parse_case_file(const EmbeddedFile& file);

/// The check that `described` asks for.
Case make_case(KernelCase described);

}  // namespace weft::conformance
