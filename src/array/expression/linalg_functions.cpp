#include <vector>

#include "array/expression/adapters.hpp"
#include "base/format.hpp"
#include "weft/linalg.hpp"

namespace weft::expression {
namespace {

Array call_matmul(const Call& call) {
  MatmulOptions options{.tf32 = call.get_or(3, to_flag, false)};
  if (call.given(2)) options.semiring = call.get(2, to_semiring);
  return matmul(call.get(0, to_array), call.get(1, to_array), options);
}

Array call_tensordot(const Call& call) {
  const Array a = call.get(0, to_array);
  const Array b = call.get(1, to_array);
  if (!call.given(2)) return tensordot(a, b);
  return call.get(2, [&](const Value& axes, std::string_view role) {
    const Sequence* pair = axes.as<Sequence>();
    if (pair == nullptr) return tensordot(a, b, to_axis(axes, role));
    if (pair->items.size() != 2) {
      fail(ErrorCode::invalid_argument, "{} must be a number or a pair, not {} items", role,
           pair->items.size());
    }
    return tensordot(a, b, to_axes(pair->items[0], role), to_axes(pair->items[1], role));
  });
}

Array call_vecdot(const Call& call) {
  return vecdot(call.get(0, to_array), call.get(1, to_array), call.get_or(2, to_axis, -1));
}

Array call_dot(const Call& call) { return dot(call.get(0, to_array), call.get(1, to_array)); }
Array call_outer(const Call& call) { return outer(call.get(0, to_array), call.get(1, to_array)); }

}  // namespace

std::vector<Function> linalg_functions() {
  return {{"matmul", "x1, x2, *, semiring=, tf32=", call_matmul},
          {"tensordot", "a, b, axes=", call_tensordot},
          {"vecdot", "x1, x2, *, axis=", call_vecdot},
          {"dot", "a, b", call_dot},
          {"outer", "a, b", call_outer}};
}

}  // namespace weft::expression
