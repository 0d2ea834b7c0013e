#include "fixture.hpp"

#include <cmath>
#include <random>

namespace weft::test {
namespace {

// `action(T{})`, for the C++ type of `type`.
template <class Action>
auto with_type(DType type, Action action) {
  switch (type) {
    case DType::boolean: return action(bool{});
    case DType::i8: return action(std::int8_t{});
    case DType::u8: return action(std::uint8_t{});
    case DType::i16: return action(std::int16_t{});
    case DType::u16: return action(std::uint16_t{});
    case DType::i32: return action(std::int32_t{});
    case DType::u32: return action(std::uint32_t{});
    case DType::i64: return action(std::int64_t{});
    case DType::u64: return action(std::uint64_t{});
    case DType::f16: return action(Half{});
    case DType::bf16: return action(BFloat16{});
    case DType::f32: return action(float{});
    default: return action(double{});
  }
}

}  // namespace

Array array_of(DType type, const Doubles& values, const std::optional<Shape>& shape) {
  return with_type(type, [&]<class T>(T) {
    std::vector<T> elements(values.size());
    for (std::size_t i = 0; i < values.size(); ++i) elements[i] = static_cast<T>(values[i]);
    return Array(elements, shape);
  });
}

Doubles doubles(const Array& array) {
  return with_type(array.dtype(), [&]<class T>(T) {
    const std::vector<T> elements = array.to_vector<T>();
    return Doubles(elements.begin(), elements.end());
  });
}

std::vector<float> random_floats(std::size_t count, float low, float high, unsigned seed) {
  std::mt19937 random(seed);
  std::vector<float> values(count);
  for (float& value : values)
    value = low + (high - low) * static_cast<float>(random() >> 8) * 0x1p-24F;
  return values;
}

testing::AssertionResult identical(const Doubles& actual, const Doubles& expected) {
  if (actual.size() != expected.size()) {
    return testing::AssertionFailure() << actual.size() << " values, not " << expected.size();
  }
  for (std::size_t i = 0; i < actual.size(); ++i) {
    const double a = actual[i], b = expected[i];
    if (std::isnan(b) ? std::isnan(a) : a == b && std::signbit(a) == std::signbit(b)) continue;
    return testing::AssertionFailure() << "element " << i << " is " << a << ", not " << b;
  }
  return testing::AssertionSuccess();
}

}  // namespace weft::test
