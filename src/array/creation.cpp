// The ways of making an array.

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <utility>

#include "array/graph/blocks.hpp"
#include "array/graph/elementwise.hpp"
#include "array/graph/types.hpp"
#include "array/graph/view.hpp"
#include "weft/ops.hpp"

namespace weft {

using namespace arrays;

namespace {

Shape shape_for_bytes(std::uint64_t bytes, DType dtype, const std::optional<Shape>& given) {
  const auto count = static_cast<std::int64_t>(bytes / size_of(dtype));
  if (bytes % size_of(dtype) != 0) {
    fail(ErrorCode::invalid_argument, "Array: {} bytes are not whole elements of {}", bytes,
         name_of(dtype));
  }
  if (given && checked_count("Array", *given) != count) {
    fail(ErrorCode::invalid_argument, "Array: {} elements do not fill shape {}", count,
         text_of(*given));
  }
  return given.value_or(Shape{count});
}

HostMemory host_copy(std::span<const std::byte> bytes, DType dtype,
                     const std::optional<Shape>& shape) {
  Shape checked = shape_for_bytes(bytes.size(), dtype, shape);
  const auto owner = std::make_shared<std::vector<std::byte>>(bytes.begin(), bytes.end());
  return {.owner = owner, .data = owner->data(), .dtype = dtype, .shape = std::move(checked)};
}

std::int64_t range_length(Number start, Number stop, Number step, bool integers) {
  const double estimate = std::ceil((stop.as_real() - start.as_real()) / step.as_real());
  if (step.as_real() == 0 || std::isnan(estimate) || estimate > 0x1p59) {
    fail(ErrorCode::invalid_argument, "arange: cannot count from {} to {} in steps of {}",
         text_of(start), text_of(stop), text_of(step));
  }
  if (!integers) return static_cast<std::int64_t>(std::max(estimate, 0.0));
  const bool rising = step.as_signed() > 0;
  if (!rising) std::swap(start, stop);
  if (stop.as_signed() <= start.as_signed()) return 0;
  const std::uint64_t stride = rising ? step.as_unsigned() : 0 - step.as_unsigned();
  return static_cast<std::int64_t>((stop.as_unsigned() - start.as_unsigned() - 1) / stride + 1);
}

}  // namespace

Array::Array(const std::vector<bool>& values, const std::optional<Shape>& shape) {
  const std::vector<std::uint8_t> bytes(values.begin(), values.end());
  *this = Array(std::as_bytes(std::span(bytes)), DType::boolean, shape);
}

Array::Array(std::span<const std::byte> bytes, DType dtype, const std::optional<Shape>& shape)
    : Array(host_copy(bytes, dtype, shape)) {}

Array::Array(const RawBuffer& buffer, DType dtype, const std::optional<Shape>& shape) {
  Shape checked = shape_for_bytes(buffer.size_bytes(), dtype, shape);
  auto storage = std::make_shared<Storage>(dtype, count_of(checked));
  storage->device = buffer.device();
  storage->buffer = buffer;
  if (buffer.native_address() % size_of(dtype) != 0) {
    fail(ErrorCode::invalid_argument, "Array: the buffer is not aligned for {}", name_of(dtype));
  }
  const auto lock = lock_graph();
  expose(storage);
  *this = make_view(std::move(storage), std::move(checked));
}

Array::Array(HostMemory memory) {
  Footprint place = footprint_of("Array", memory.data, memory.shape, std::move(memory.strides));
  auto storage = std::make_shared<Storage>(memory.dtype, place.count);
  const auto size = static_cast<std::int64_t>(size_of(memory.dtype));
  storage->host = {memory.owner,
                   static_cast<const std::byte*>(memory.data) - place.walk.offset * size};
  *this = make_view(std::move(storage), std::move(memory.shape), std::move(place.walk));
}

Array zeros(const Shape& shape, DType dtype) { return constant("zeros", shape, 0, dtype); }

Array ones(const Shape& shape, DType dtype) { return constant("ones", shape, 1, dtype); }

Array full(const Shape& shape, Number value, DType dtype) {
  return constant("full", shape, value, dtype);
}

Array arange(Number stop, std::optional<DType> dtype) { return arange(0, stop, 1, dtype); }

Array arange(Number start, Number stop, Number step, std::optional<DType> dtype) {
  bool integers = true;
  for (const Number number : {start, stop, step}) {
    integers = integers && number.kind() != Number::Kind::real && fits(number, DType::i64);
  }
  const Shape shape{range_length(start, stop, step, integers)};
  checked_count("arange", shape);
  Array values = positions_of(shape, {0, {1}});
  if (!integers) values = astype(values, DType::f64);
  values = values * step + start;
  return dtype ? astype(values, *dtype) : values;
}

Array asarray(const Operand& x) {
  if (x.number()) return constant("asarray", {}, *x.number(), default_type(*x.number()));
  view_of("asarray", x.array());
  return x.array();
}

Array copy(const Array& x) { return astype(x, view_of("copy", x).storage->dtype); }

Array astype(const Operand& x, DType dtype) {
  return apply_as("astype", Function::copy, {&x}, common_type("astype", {&x}), dtype);
}

}  // namespace weft
