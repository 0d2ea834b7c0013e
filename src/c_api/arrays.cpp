#include <optional>
#include <utility>

#include "base/format.hpp"
#include "c_api/handles.hpp"
#include "c_api/values.hpp"
#include "weft/dlpack.hpp"
#include "weft/expression.hpp"
#include "weft/npy.hpp"
#include "weft/ops.hpp"

using namespace weft;
using namespace weft::c;

namespace {

static_assert(static_cast<int>(DType::boolean) + 1 == WEFT_BOOL &&
              static_cast<int>(DType::c128) + 1 == WEFT_C128);

DType dtype_for(WeftType type) {
  if (type < WEFT_BOOL || type > WEFT_C128) {
    refuse(formatted("{} is not a WeftType", static_cast<int>(type)));
  }
  return static_cast<DType>(type - 1);
}

Shape shape_of(const int64_t* lengths, size_t dimensions) {
  if (dimensions > max_dimensions) {
    refuse(formatted("an array has at most {} axes, not {}", max_dimensions, dimensions));
  }
  const auto given = list(lengths, dimensions, "shape");
  return {given.begin(), given.end()};
}

}  // namespace

WeftStatus weft_array_create(WeftType type, const int64_t* shape, size_t dimensions,
                             const void* data, WeftArray* array) {
  return create(__func__, array, [&] {
    if (data == nullptr) return zeros(shape_of(shape, dimensions), dtype_for(type));
    return copy_from_host({.data = const_cast<void*>(data),
                           .dtype = dtype_for(type),
                           .shape = shape_of(shape, dimensions)});
  });
}

WeftStatus weft_array_from_buffer(WeftType type, const int64_t* shape, size_t dimensions,
                                  WeftBuffer buffer, WeftArray* array) {
  return create(__func__, array,
                [&] { return Array(*find(buffer), dtype_for(type), shape_of(shape, dimensions)); });
}

WeftStatus weft_array_load(const char* path, WeftArray* array) {
  return create(__func__, array, [&] { return load(text(path, "path")); });
}

WeftStatus weft_array_save(WeftArray array, const char* path) {
  return guarded(__func__, [&] { save(text(path, "path"), *find(array)); });
}

WeftStatus weft_array_evaluate(const char* expression, const WeftValue* variables, size_t count,
                               WeftArray* array) {
  return create(__func__, array, [&] {
    Variables named;
    for (const WeftValue& value : list(variables, count, "variables")) {
      const std::optional<Number> number = number_in(value);
      if (!number && value.kind != WEFT_VALUE_ARRAY) refuse_value(value, "a number or an array");
      if (!named.emplace(value.name, number ? Operand(*number) : *find(value.array)).second) {
        refuse_value(value, "given only once");
      }
    }
    return evaluate(text(expression, "expression"), named);
  });
}

WeftStatus weft_array_info(WeftArray array, WeftArrayInfo* info) {
  return guarded(__func__, [&] {
    const auto found = find(array);
    target(info, "info") = {.type = static_cast<WeftType>(static_cast<int>(found->dtype()) + 1),
                            .dimensions = found->shape().size(),
                            .shape = found->shape().data(),
                            .size = found->size()};
  });
}

WeftStatus weft_array_read(WeftArray array, WeftType type, void* data, size_t size) {
  return guarded(__func__, [&] {
    const auto found = find(array);
    const DType dtype = dtype_for(type);
    (dtype == found->dtype() ? *found : astype(*found, dtype))
        .read_bytes(list(static_cast<std::byte*>(data), size, "data"));
  });
}

WeftStatus weft_array_pin(WeftArray array, WeftDevice device) {
  return guarded(__func__, [&] { find(array)->pin(*find(device)); });
}

WeftStatus weft_array_from_dlpack(DLManagedTensorVersioned* tensor, void* stream,
                                  WeftArray* array) {
  return guarded(__func__, [&] {
    Array imported = from_dlpack(tensor, {.stream = stream});
    require_pointer(array, "array");
    *array = handle_to<WeftArray>(std::move(imported));
  });
}

WeftStatus weft_array_to_dlpack(WeftArray array, void* stream, DLManagedTensorVersioned** tensor) {
  return guarded(__func__, [&] {
    auto& place = target(tensor, "tensor");
    place = to_dlpack(*find(array), {.stream = stream});
  });
}

WeftStatus weft_array_release(WeftArray array) { return release(__func__, array); }
