#include "weft/random.hpp"

#include <cmath>
#include <string>
#include <vector>

#include "array/graph/definitions.hpp"
#include "array/graph/elementwise.hpp"
#include "array/graph/types.hpp"
#include "base/format.hpp"
#include "weft/ops.hpp"
#include "weft/type_info.hpp"

namespace weft {

using namespace arrays;

namespace {

// `entry` of random.wgsl, with floats of the type `real`, at each position of `shape`.
Array generate(std::string_view name, std::string_view entry, DType real, const Shape& shape,
               std::initializer_list<Operand> arguments) {
  checked_count(name, shape);
  const std::string prelude = formatted(
      "alias Real = f{0};\nalias Word = u{0};\nconst BITS = {0};\n"
      "fn times(a: Word, b: Word) -> Word {{\n  return times{0}(a, b);\n}}\n",
      8 * size_of(real));
  const Operand positions = positions_of(shape, {0, dense_strides(shape)});
  std::vector<const Operand*> list{&positions};
  for (const Operand& argument : arguments) list.push_back(&argument);
  return apply(library_function("random.wgsl", entry, prelude), Operands(list));
}

DType computed_type(std::string_view name, DType type) {
  if (is_real(type)) return wide_type(type);
  fail(ErrorCode::invalid_argument, "{}: {} is not a real float type", name, name_of(type));
}

Array scaled(const Array& x, double scale, double shift, DType type) {
  return astype(rounded(x * scale) + shift, type);
}

}  // namespace

Array Random::uniform(const Shape& shape, DType dtype) {
  const DType real = computed_type("uniform", dtype);
  const int digits = 1 - std::ilogb(finfo(dtype).eps);
  Array values = generate("uniform", "uniform_float", real, shape, {draw_, seed_, digits});
  ++draw_;
  return astype(values, dtype);
}

Array Random::uniform(const Shape& shape, double low, double high, DType dtype) {
  const DType real = computed_type("uniform", dtype);
  if (!(low <= high && high - low <= finfo(real).max)) {
    fail(ErrorCode::invalid_argument, "uniform: the range from {} to {} is not finite and rising",
         low, high);
  }
  return scaled(uniform(shape, real), high - low, low, dtype);
}

Array Random::normal(const Shape& shape, DType dtype) {
  Array values =
      generate("normal", "normal", computed_type("normal", dtype), shape, {draw_, seed_});
  ++draw_;
  return astype(values, dtype);
}

Array Random::normal(const Shape& shape, double mean, double deviation, DType dtype) {
  if (!(deviation >= 0)) {
    fail(ErrorCode::invalid_argument, "normal: the deviation must be 0 or more, not {}", deviation);
  }
  return scaled(normal(shape, computed_type("normal", dtype)), deviation, mean, dtype);
}

Array Random::integers(const Shape& shape, Number low, Number high, DType dtype) {
  const auto negative = [](Number number) { return number.as_real() < 0; };
  const bool whole = low.kind() != Number::Kind::real && high.kind() != Number::Kind::real;
  const bool rising =
      negative(low) == negative(high) ? low.as_unsigned() < high.as_unsigned() : negative(low);
  const std::uint64_t last = high.as_unsigned() - 1;
  const Number greatest =
      high.as_real() <= 0 ? Number(static_cast<std::int64_t>(last)) : Number(last);
  const std::uint64_t span = high.as_unsigned() - low.as_unsigned();
  if (!is_integer(dtype) || !whole || !rising || span == 0 || !fits(low, dtype) ||
      !fits(greatest, dtype)) {
    fail(ErrorCode::invalid_argument, "integers: cannot draw {} from {} up to {}", name_of(dtype),
         text_of(low), text_of(high));
  }
  Array values = generate("integers", "uniform_integer", DType::f32, shape,
                          {draw_, seed_, low.as_unsigned(), span});
  ++draw_;
  return astype(values, dtype);
}

}  // namespace weft
