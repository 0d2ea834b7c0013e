// Scans, sorts, segmented reductions and sparse products, and the same in a semiring.

#include <optional>
#include <string>
#include <vector>

#include "array/expression/adapters.hpp"
#include "array/graph/geometry.hpp"
#include "base/format.hpp"
#include "weft/indexing.hpp"
#include "weft/scan.hpp"
#include "weft/segments.hpp"
#include "weft/semiring_ops.hpp"
#include "weft/sort.hpp"
#include "weft/sparse.hpp"

namespace weft::expression {
namespace {

// From three arguments, starting at `first`.
ScanOptions scan_options(const Call& call, std::size_t first) {
  return {call.find(first, to_axis), call.find(first + 1, to_dtype),
          call.get_or(first + 2, to_flag, false)};
}

Function scan(std::string_view name, Array (*apply)(const Array&, const ScanOptions&)) {
  return {name, "a, axis=, dtype=, *, include_initial=", [apply](const Call& call) {
            return apply(call.get(0, to_array), scan_options(call, 1));
          }};
}

// Every sort is stable, which satisfies any `kind`.
Function sorting(std::string_view name, Array (*apply)(const Array&, const SortOptions&)) {
  return {
      name, "a, axis=, kind=, *, descending=, stable=", [name, apply](const Call& call) {
        const std::string_view kind = call.get_or(2, to_text, std::string_view("stable"));
        if (kind != "stable" && kind != "quicksort" && kind != "mergesort" && kind != "heapsort") {
          fail(ErrorCode::invalid_argument, "{}: no kind of sort is called '{}'", name, kind);
        }
        call.get_or(4, to_flag, true);
        return apply(call.get(0, to_array), {.axis = call.present(1) ? call.find(1, to_axis) : -1,
                                             .descending = call.get_or(3, to_flag, false)});
      }};
}

Array call_searchsorted(const Call& call) {
  const std::string_view side = call.get_or(2, to_text, std::string_view("left"));
  if (side != "left" && side != "right") {
    fail(ErrorCode::invalid_argument, "searchsorted: 'side' must be 'left' or 'right', not '{}'",
         side);
  }
  Array sorted = call.get(0, to_array);
  if (const std::optional<Array> sorter = call.find(3, to_array)) {
    if (sorter->shape() != sorted.shape()) {
      fail(ErrorCode::invalid_argument, "searchsorted: 'sorter' has shape {}, but 'a' has {}",
           arrays::text_of(sorter->shape()), arrays::text_of(sorted.shape()));
    }
    sorted = take(sorted, *sorter);
  }
  return searchsorted(sorted, call.get(1, to_operand), side == "left" ? Side::left : Side::right);
}

Function in_semiring(std::string_view name,
                     Array (*apply)(const Operand&, const Operand&, const Semiring&)) {
  return {name, "x1, x2, semiring", [apply](const Call& call) {
            return apply(call.get(0, to_operand), call.get(1, to_operand),
                         call.get(2, to_semiring));
          }};
}

Array call_semiring_reduce(const Call& call) {
  return semiring_reduce(call.get(0, to_array), call.get(1, to_semiring),
                         {call.get_or(2, to_axes, Axes()), call.get_or(3, to_flag, false)});
}

Array call_semiring_winner(const Call& call) {
  return semiring_winner(call.get(0, to_array), call.get(1, to_semiring), call.find(2, to_axis));
}

Array call_semiring_scan(const Call& call) {
  return semiring_scan(call.get(0, to_array), call.get(1, to_semiring), scan_options(call, 2));
}

Array call_segment_reduce(const Call& call) {
  const Array x = call.get(0, to_array);
  const Segments segments = call.get(1, to_array);
  const int axis = call.get_or(3, to_axis, 0);
  if (!call.given(4)) {
    const std::string_view op = call.get_or(2, to_text, std::string_view("sum"));
    return segment_reduce(x, segments, segment_op_named(op), axis);
  }
  if (call.given(2)) {
    fail(ErrorCode::invalid_argument, "segment_reduce: give 'op' or 'semiring', not both");
  }
  return segment_reduce(x, segments, call.get(4, to_semiring), axis);
}

Function sparse_product(std::string_view name,
                        Array (*apply)(const CsrMatrix&, const Array&, const Semiring&)) {
  return {name, "data, indices, indptr, x, semiring=", [apply](const Call& call) {
            const Array x = call.get(3, to_array);
            const CsrMatrix matrix(call.get(0, to_array), call.get(1, to_array),
                                   call.get(2, to_array), x.ndim() > 0 ? x.shape()[0] : INT64_MAX);
            return apply(matrix, x, call.get_or(4, to_semiring, Semiring::probability()));
          }};
}

}  // namespace

std::vector<Function> scan_functions() {
  // clang-format off
  return {
      scan("cumsum", cumsum), scan("cumulative_sum", cumulative_sum),
      scan("cumprod", cumprod), scan("cumulative_prod", cumulative_prod),
      scan("cumulative_min", cumulative_min), scan("cumulative_max", cumulative_max),
      sorting("sort", sort), sorting("argsort", argsort),
      {"searchsorted", "a, v, side=, sorter=", call_searchsorted},

      in_semiring("semiring_plus", semiring_plus), in_semiring("semiring_times", semiring_times),
      {"semiring_reduce", "a, semiring, axis=, *, keepdims=", call_semiring_reduce},
      {"semiring_winner", "a, semiring, axis=", call_semiring_winner},
      {"semiring_scan", "a, semiring, axis=, dtype=, *, include_initial=", call_semiring_scan},
      {"segment_reduce", "a, offsets, op=, axis=, *, semiring=", call_segment_reduce},
      sparse_product("csr_matvec", csr_matvec),
      sparse_product("csr_matvec_winner", csr_matvec_winner),
  };
  // clang-format on
}

}  // namespace weft::expression
