#pragma once

#include <cstdint>

#include "interpreter/register_file.hpp"

namespace weft::interpreter {

/// Does an `Action::subgroup` in each subgroup of `size` lanes. Reductions and scans go from the
/// lowest active lane up, and a value taken from a lane that is not active is zero.
void run_subgroup_step(const Step& step, std::uint32_t size, const LaneSet& active,
                       RegisterFile& registers);

}  // namespace weft::interpreter
