#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>

#include "compiler/wgsl/reporter.hpp"
#include "compiler/wgsl/syntax/ast.hpp"

namespace weft::wgsl {

/// Given the names that a module's source can have, best first, gives the number of the first that
/// exists, as `Location::file` counts. The reporter's source then holds it. The first name is the
/// module's path, and the others are files.
using FindModule =
    std::function<std::optional<std::uint32_t>(std::span<const std::string> names, Location where)>;

/// Parses the reporter's source and each module that it imports into `program`, and finds what the
/// imports and the names with `::` refer to.
void parse_with_imports(const Reporter& reporter, Program& program, const FindModule& find);

/// The same, for a source that already holds its imports.
void parse_with_imports(const Reporter& reporter, Program& program);

/// The number of the first of `names` that `source` or one of its imports has.
std::optional<std::uint32_t> find_source(const Source& source, std::span<const std::string> names);

}  // namespace weft::wgsl
