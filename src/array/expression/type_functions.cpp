#include <algorithm>
#include <vector>

#include "array/expression/adapters.hpp"
#include "weft/type_info.hpp"

namespace weft::expression {
namespace {

// A type, or that of an array.
DType type_in(const Value& value, std::string_view role) {
  return value.as<Array>() ? value.as<Array>()->dtype() : to_dtype(value, role);
}

// The items of a tuple, or any other value alone.
std::vector<Value> to_items(const Value& value, std::string_view) {
  return value.as<Sequence>() ? value.as<Sequence>()->items : std::vector{value};
}

Value number(Number value) { return {scalar_of(value)}; }

Value call_finfo(const Call& call) {
  const FloatInfo info = finfo(call.get(0, type_in));
  return {Sequence{.items = {number(info.bits),
                             number(info.eps),
                             number(info.max),
                             number(info.min),
                             number(info.smallest_normal),
                             {info.dtype}},
                   .fields = {"bits", "eps", "max", "min", "smallest_normal", "dtype"}}};
}

Value call_iinfo(const Call& call) {
  const IntegerInfo info = iinfo(call.get(0, type_in));
  return {Sequence{.items = {number(info.bits), number(info.max), number(info.min), {info.dtype}},
                   .fields = {"bits", "max", "min", "dtype"}}};
}

Value call_can_cast(const Call& call) {
  return number(can_cast(call.get(0, type_in), call.get(1, to_dtype)));
}

Value call_isdtype(const Call& call) {
  const DType type = call.get(0, to_dtype);
  return number(std::ranges::any_of(call.get(1, to_items), [&](const Value& kind) {
    if (const auto* other = kind.as<DType>()) return *other == type;
    return isdtype(type, to_text(kind, "isdtype: 'kind'"));
  }));
}

Value call_result_type(const Call& call) {
  constexpr std::string_view role = "result_type: an argument";
  std::vector<Operand> operands;
  for (const Value& item : call.get(0, to_items)) {
    const bool names_type = item.as<DType>() || item.as<std::string_view>();
    operands.push_back(names_type ? zeros({}, to_dtype(item, role)) : to_operand(item, role));
  }
  return {result_type(operands)};
}

}  // namespace

std::vector<Function> type_functions() {
  return {
      {"finfo", "dtype", call_finfo},
      {"iinfo", "type", call_iinfo},
      {"can_cast", "from_, to", call_can_cast},
      {"isdtype", "dtype, kind", call_isdtype},
      {"result_type", "*arrays_and_dtypes", call_result_type},
  };
}

}  // namespace weft::expression
