#pragma once

#include <span>
#include <string>

#include "array/schedule/schedule.hpp"

// The part of a prelude that touches memory.

namespace weft::arrays {

/// `unravel_major` and `unravel_minor`, which turn a flat index into one for each axis; and, if a
/// run can cross the end of an axis, `next_minor`.
std::string unravel_functions(const KernelForm& form);

/// The inputs' bindings; `Inputs`, which holds one run of each; `fetch(major, run)`, which loads
/// it; and `compute(inputs)`, which gives the run's values by `element`. If `hides_padding`,
/// a run that passes the end holds only real elements.
std::string input_functions(const KernelForm& form, std::span<const PortForm> inputs,
                            bool hides_padding);

/// The output's binding, `Value` as a position and an element, and `update(value)`, which does what
/// `function` says there.
std::string update_function(Function function, DType type);

/// The WGSL for `value`, which is in the register of `from`, as `to` is in memory.
std::string stored(std::string_view value, DType from, DType to);

/// The output's binding, and `store(major, run, values)`.
std::string store_function(const KernelForm& form, const PortForm& output);

/// The bindings of the output and of the partial states, and `deliver(major, minor, slot, state)`,
/// which writes either the result at the two indices or the state in its slot.
std::string deliver_function(const KernelForm& form, const PortForm& output);

}  // namespace weft::arrays
