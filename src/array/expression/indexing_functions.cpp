#include <vector>

#include "array/expression/adapters.hpp"
#include "base/format.hpp"
#include "weft/indexing.hpp"
#include "weft/searching.hpp"

namespace weft::expression {
namespace {

IndexMode to_mode(const Value& value, std::string_view role) {
  const std::string_view text = to_text(value, role);
  if (text == "raise") return IndexMode::raise;
  if (text == "wrap") return IndexMode::wrap;
  if (text == "clip") return IndexMode::clip;
  fail(ErrorCode::invalid_argument, "{} must be 'raise', 'wrap' or 'clip', not '{}'", role, text);
}

Array call_take(const Call& call) {
  return take(call.get(0, to_array), call.get(1, to_array),
              {call.find(2, to_axis), call.get_or(3, to_mode, IndexMode::raise)});
}

Array call_take_along_axis(const Call& call) {
  const Array x = call.get(0, to_array);
  return take_along_axis(call.present(2) && !call.given(2) ? reshape(x, {-1}) : x,
                         call.get(1, to_array), call.get_or(2, to_axis, -1));
}

// These two write to their first argument, and give it back.

Array call_put_along_axis(const Call& call) {
  Array x = call.get(0, to_array);
  put_along_axis(x, call.get(1, to_array), call.get(2, to_operand), call.get(3, to_axis));
  return x;
}

Array call_add_at(const Call& call) {
  Array x = call.get(0, to_array);
  const auto selectors = [](const Value& value, std::string_view) { return to_selectors(value); };
  add_at(x, call.get(1, selectors), call.get(2, to_operand));
  return x;
}

Function scattering(std::string_view name,
                    Array (*apply)(const Array&, const Array&, const Operand&, int)) {
  return {name, "a, indices, values, axis=", [apply](const Call& call) {
            return apply(call.get(0, to_array), call.get(1, to_array), call.get(2, to_operand),
                         call.get_or(3, to_axis, 0));
          }};
}

Array call_extract(const Call& call) {
  return extract(call.get(0, to_array), call.get(1, to_array));
}
std::vector<Array> call_nonzero(const Call& call) { return nonzero(call.get(0, to_array)); }
Array call_flatnonzero(const Call& call) { return flatnonzero(call.get(0, to_array)); }
Array call_isin(const Call& call) {
  const Array found = isin(call.get(0, to_array), call.get(1, to_array));
  return call.get_or(2, to_flag, false) ? !found : found;
}
Array call_unique_values(const Call& call) { return unique_values(call.get(0, to_array)); }

Value unique_record(const Unique& unique, bool indices, bool inverse, bool counts) {
  Sequence record;
  const auto add = [&](std::string_view field, const Array& array) {
    record.fields.push_back(field);
    record.items.push_back({array});
  };
  add("values", unique.values);
  if (indices) add("indices", unique.indices);
  if (inverse) add("inverse_indices", unique.inverse_indices);
  if (counts) add("counts", unique.counts);
  return {std::move(record)};
}

Function unique_with(std::string_view name, bool indices, bool inverse, bool counts) {
  return {name, "x", [=](const Call& call) {
            return unique_record(unique_all(call.get(0, to_array)), indices, inverse, counts);
          }};
}

Value call_unique(const Call& call) {
  const auto flag = [&](std::size_t position) { return call.get_or(position, to_flag, false); };
  const Array x = call.get(0, to_array);
  const bool equal_nan = call.get_or(4, to_flag, true);
  if (!flag(1) && !flag(2) && !flag(3)) return {unique_values(x, equal_nan)};
  return unique_record(unique_all(x, equal_nan), flag(1), flag(2), flag(3));
}

}  // namespace

std::vector<Function> indexing_functions() {
  return {
      {"take", "a, indices, axis=, *, mode=", call_take},
      {"take_along_axis", "arr, indices, axis=", call_take_along_axis},
      {"put_along_axis", "arr, indices, values, axis", call_put_along_axis},
      {"add_at", "a, indices, b", call_add_at},
      scattering("scatter", scatter),
      scattering("scatter_add", scatter_add),
      {"extract", "condition, arr", call_extract},
      reduction("argmin", argmin),
      reduction("argmax", argmax),
      reduction("count_nonzero", count_nonzero),
      {"nonzero", "a", call_nonzero},
      {"flatnonzero", "a", call_flatnonzero},
      {"isin", "element, test_elements, *, invert=", call_isin},
      {"unique", "ar, return_index=, return_inverse=, return_counts=, *, equal_nan=", call_unique},
      {"unique_values", "x", call_unique_values},
      unique_with("unique_all", true, true, true),
      unique_with("unique_inverse", false, true, false),
      unique_with("unique_counts", false, false, true),
  };
}

}  // namespace weft::expression
