#pragma once

#include <cstdint>
#include <set>

#include "compiler/ir/module.hpp"

namespace weft::ir {

/// Whether `op` gives every invocation of a workgroup one result made from all their values.
constexpr bool is_workgroup_reduction(Op op) {
  return op >= Op::workgroup_add && op <= Op::workgroup_any;
}

/// Whether `op` gives each invocation a result made from the values of those before it.
constexpr bool is_workgroup_scan(Op op) {
  return op >= Op::workgroup_exclusive_add && op <= Op::workgroup_inclusive_max;
}

constexpr bool is_workgroup_collective(Op op) {
  return is_workgroup_reduction(op) || is_workgroup_scan(op);
}

/// The most workgroup memory that expanding a module's collectives adds: for each type that they
/// work on, a scalar for each invocation.
inline std::uint64_t collective_bytes(const Module& module) {
  std::set<const Type*> types;
  walk(module, [&](const Node& node) {
    if (is_workgroup_collective(node.op)) types.insert(node.type);
  });
  std::uint64_t bytes = 0;
  for (const Type* type : types) {
    bytes += (module.invocations() + 15) / 16 * 16 * module.types.scalar(type->scalar)->size;
  }
  return bytes;
}

}  // namespace weft::ir
