#pragma once

#include <cstdint>
#include <string_view>

namespace weft::wgsl {

/// A bound on what a source may hold. docs/wgsl.md lists them all.
struct Limit {
  std::string_view name;
  std::uint64_t most;
};

namespace limits {

constexpr Limit source_size{"source size in bytes", std::uint64_t{1} << 24};
constexpr Limit tokens{"tokens in a source", std::uint64_t{1} << 22};
constexpr Limit expression_nesting{"expression nesting", 256};
constexpr Limit block_nesting{"block nesting", 128};
/// Of the IR, where `else if`, `&&` and `||` open blocks too.
constexpr Limit branch_nesting{"branch nesting", 256};
constexpr Limit type_nesting{"type nesting", 64};
constexpr Limit call_depth{"call depth", 128};
constexpr Limit entry_points{"entry points", 1024};
constexpr Limit members{"members of a structure", 4096};
constexpr Limit parameters{"parameters of a function", 255};
constexpr Limit passed_globals{"module-scope variables passed by pointer", 1024};
constexpr Limit type_size{"type size in bytes", std::uint64_t{1} << 40};
constexpr Limit value_size{"scalars in one value or variable", std::uint64_t{1} << 20};
constexpr Limit constant_size{"scalars in all constants", std::uint64_t{1} << 24};
constexpr Limit binding_array_size{"size of a binding array", std::uint64_t{1} << 20};
constexpr Limit invocations{"invocations in a workgroup", 65536};
constexpr Limit shown_scalars{"scalars in one print or assert", 256};
constexpr Limit modules{"imported modules", 1024};
constexpr Limit imported_names{"imported names", 65536};
constexpr Limit path_length{"parts of a module's path", 64};

/// The elements in a wide access or an asynchronous copy. A longer run is invalid, not too large.
constexpr std::uint64_t longest_run = 64;

}  // namespace limits
}  // namespace weft::wgsl
