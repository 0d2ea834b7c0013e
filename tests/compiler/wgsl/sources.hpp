#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "weft/error.hpp"
#include "weft/kernel_options.hpp"

namespace weft::wgsl::test {

/// A source that must be refused. A `$` in it, which is taken out, marks where the error points.
struct Refusal {
  std::string source;
  std::string_view message;  ///< A part of it.
  ErrorCode code = ErrorCode::invalid_source;
};

/// A compute kernel with these statements, which can read `src` and write `dst`, both arrays of
/// i32, and know their local invocation index as `me`.
std::string kernel(std::string_view statements, std::string_view declarations = {});

/// Whether `source` passes `check`, and each of its entry points gives valid IR.
testing::AssertionResult is_accepted(const std::string& source);
testing::AssertionResult is_refused(const Refusal& refusal);

void expect_accepted(std::initializer_list<std::string> sources);
void expect_refused(std::initializer_list<Refusal> refusals);

/// The first `count` elements of `dst` after one workgroup of a `kernel` runs on the interpreter.
std::vector<std::int32_t> run(const std::string& source, std::vector<std::int32_t> src,
                              std::size_t count, std::span<const Override> overrides = {});

/// `count` copies of `piece`, each with its number in place of every `#`.
std::string repeated(std::string_view piece, int count);

}  // namespace weft::wgsl::test
