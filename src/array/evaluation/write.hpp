#pragma once

#include <string_view>

#include "array/graph/view.hpp"

namespace weft::arrays {

/// Evaluates the expressions that read the memory of `storage`. The caller holds `lock_graph`.
void evaluate_readers(Storage& storage);

/// Readies the elements of `view` to be written, by evaluating the expressions that read them. It
/// is an error about `operation` if they repeat or are read-only. The caller holds `lock_graph`.
void prepare_write(std::string_view operation, const View& view);

/// Writes `value` into `target`, as `Array::assign` says.
void assign(const Array& target, const Operand& value);

/// Sets `target` to `function(target, value)` in one pass.
void update(const Array& target, Function function, const Operand& value);

/// Does `function`, which is one of the scatters, to the storage of `target` at `positions` in it,
/// with `values` of its type. The two are broadcast together, and a negative position is skipped.
/// Adding and the maximum need a type that has atomics; a store needs positions that all differ.
void scatter_into(std::string_view operation, Function function, const Array& target,
                  const Array& positions, const Array& values);

}  // namespace weft::arrays
