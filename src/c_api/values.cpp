#include "c_api/values.hpp"

#include "base/format.hpp"

namespace weft::c {

std::optional<Number> number_in(const WeftValue& value) {
  require_pointer(value.name, "a value's name");
  if (value.kind < WEFT_VALUE_INTEGER || value.kind > WEFT_VALUE_ARRAY) {
    refuse_value(value, "of a WeftValueKind");
  }
  if (value.kind == WEFT_VALUE_INTEGER) return value.integer;
  if (value.kind == WEFT_VALUE_REAL) return value.real;
  return std::nullopt;
}

void refuse_value(const WeftValue& value, std::string_view wanted) {
  refuse(formatted("the value '{}' must be {}", value.name, wanted));
}

std::string_view source_of(const WeftKernelDescription& description) {
  const char* const source = text(description.source, "source");
  return description.source_size == 0 ? source : std::string_view(source, description.source_size);
}

KernelOptions options_of(const WeftKernelDescription& description) {
  KernelOptions options{.fast_math = description.fast_math};
  if (description.entry != nullptr) options.entry = description.entry;
  if (description.file != nullptr) options.file = description.file;
  for (const WeftValue& value :
       list(description.overrides, description.override_count, "overrides")) {
    const std::optional<Number> number = number_in(value);
    if (!number) refuse_value(value, "a number");
    options.overrides.push_back({value.name, *number});
  }
  return options;
}

}  // namespace weft::c

WeftValue weft_integer(const char* name, int64_t value) {
  return {.name = name, .kind = WEFT_VALUE_INTEGER, .integer = value};
}

WeftValue weft_real(const char* name, double value) {
  return {.name = name, .kind = WEFT_VALUE_REAL, .real = value};
}

WeftValue weft_bytes(const char* name, const void* bytes, size_t size) {
  return {.name = name, .kind = WEFT_VALUE_BYTES, .bytes = bytes, .size = size};
}

WeftValue weft_buffer(const char* name, WeftBuffer buffer) {
  return {.name = name, .kind = WEFT_VALUE_BUFFER, .buffer = buffer};
}

WeftValue weft_array(const char* name, WeftArray array) {
  return {.name = name, .kind = WEFT_VALUE_ARRAY, .array = array};
}
