#include "weft/elementwise_function.hpp"

#include <algorithm>
#include <vector>

#include "array/graph/definitions.hpp"
#include "array/graph/elementwise.hpp"
#include "array/graph/types.hpp"
#include "base/misuse.hpp"

namespace weft {

using namespace arrays;

namespace {

const Definition& definition_of(std::uint32_t number) {
  return *info_of(Function{number}).definition;
}

// Integers of either sign are one kind here, as a number such as 3 has no sign of its own.
Kind rank_of(DType type) { return is_integer(type) ? Kind::signed_integer : kind_of(type); }

}  // namespace

ElementwiseFunction::ElementwiseFunction(std::string_view source, const FunctionOptions& options)
    : number_(static_cast<std::uint32_t>(define_function(source, options.entry, options.file))) {}

Array ElementwiseFunction::call(std::span<const Operand> operands) const {
  const std::span<const DType> types = parameters();
  if (operands.size() != types.size()) {
    fail(Misuse::type, "{}: takes {} argument{}, not {}", name(), types.size(),
         types.size() == 1 ? "" : "s", operands.size());
  }
  std::vector<const Operand*> list;
  for (const Operand& operand : operands) {
    const DType given = common_type(name(), {&operand}), wanted = types[list.size()];
    list.push_back(&operand);
    if (rank_of(given) <= rank_of(wanted)) continue;
    fail(Misuse::type, "{}: argument {} is {}, but its parameter is {}; convert it with astype",
         name(), list.size(), name_of(given), name_of(wanted));
  }
  return apply(Function{number_}, Operands(list));
}

std::string_view ElementwiseFunction::name() const { return definition_of(number_).name; }

std::span<const DType> ElementwiseFunction::parameters() const {
  return definition_of(number_).parameters;
}

DType ElementwiseFunction::result() const { return definition_of(number_).result; }

}  // namespace weft
