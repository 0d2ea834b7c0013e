#include "array/expression/in_place.hpp"

#include <array>
#include <utility>

#include "array/evaluation/write.hpp"
#include "array/expression/operators.hpp"
#include "array/graph/types.hpp"
#include "base/misuse.hpp"
#include "weft/linalg.hpp"

namespace weft::expression {
namespace {

using arrays::Function;

// These need no temporary.
constexpr auto direct_operators = std::to_array<std::pair<std::string_view, Function>>({
    {"+", Function::add},
    {"-", Function::subtract},
    {"*", Function::multiply},
    {"/", Function::divide},
    {"//", Function::floor_divide},
    {"%", Function::remainder},
    {"&", Function::bitwise_and},
    {"|", Function::bitwise_or},
    {"^", Function::bitwise_xor},
    {"<<", Function::left_shift},
    {">>", Function::right_shift},
});

}  // namespace

void operate_in_place(std::string_view symbol, const Array& target, const Value& right) {
  const auto* scalar = right.as<Scalar>();
  for (const auto& [name, function] : direct_operators) {
    if (name != symbol || (scalar != nullptr && !fits_number(*scalar))) continue;
    return arrays::update(target, function, to_operand(right, "the operand"));
  }
  const Array result = symbol == "@" ? matmul(target, to_array(right, "the operand"))
                                     : *binary_operator(symbol, {target}, right).as<Array>();
  if (arrays::kind_of(result.dtype()) > arrays::kind_of(target.dtype())) {
    fail(Misuse::type, "{}=: a result of type {} cannot be written in place to {}", symbol,
         name_of(result.dtype()), name_of(target.dtype()));
  }
  if (result.shape() != target.shape()) {
    fail(ErrorCode::invalid_argument, "{}=: a result of shape {} cannot be written in place to {}",
         symbol, arrays::text_of(result.shape()), arrays::text_of(target.shape()));
  }
  target.assign(result);
}

}  // namespace weft::expression
