#pragma once

#include <cstdint>
#include <span>

#include "compiler/ir/module.hpp"

namespace weft::passes {

/// The most buffers in all the tables of a module.
constexpr std::uint32_t most_table_buffers = 200;

/// Replaces each `binding_array` of buffers by plain bindings "name[0]", "name[1]" and so on, which
/// come after all others, and each access through it by a switch. `sizes` has how many each gets.
/// It takes a module as a front end made it, so no back end needs to know of tables. With
/// `keeps_handles`, arrays of textures and samplers stay, and have no entry in `sizes`.
void expand_tables(ir::Module& module, std::span<const std::uint32_t> sizes,
                   bool keeps_handles = false);

}  // namespace weft::passes
