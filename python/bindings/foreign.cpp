#include "foreign.hpp"

#include <optional>
#include <string_view>
#include <utility>

#include "array/graph/geometry.hpp"
#include "array/graph/types.hpp"
#include "base/misuse.hpp"
#include "dlpack.hpp"
#include "gil.hpp"
#include "values.hpp"
#include "weft/external.hpp"
#include "weft/ops.hpp"

namespace weft::python {
namespace {

using arrays::Kind;

// From the syntax of Python's `struct` module. Every host is little-endian.
std::optional<Kind> kind_of_format(std::string_view format) {
  if (format.find_first_of("@=<") == 0) format.remove_prefix(1);
  if (format == "Zf" || format == "Zd") return Kind::complex;
  if (format.size() != 1) return std::nullopt;
  if (format == "?") return Kind::boolean;
  if (format.find_first_of("bhilqn") == 0) return Kind::signed_integer;
  if (format.find_first_of("BHILQN") == 0) return Kind::unsigned_integer;
  return format.find_first_of("efd") == 0 ? std::optional(Kind::real) : std::nullopt;
}

DType dtype_of_buffer(const Py_buffer& buffer) {
  const std::string_view format = buffer.format != nullptr ? buffer.format : "B";
  for (int number = 0; number <= static_cast<int>(DType::c128); ++number) {
    const auto type = static_cast<DType>(number);  // f16 comes before bf16, which has no format.
    if (arrays::kind_of(type) == kind_of_format(format) &&
        std::cmp_equal(size_of(type), buffer.itemsize)) {
      return type;
    }
  }
  fail(Misuse::type, "elements of the format '{}' are not numbers in this machine's byte order",
       format);
}

std::shared_ptr<Py_buffer> request_buffer(nb::handle object, int flags) {
  auto buffer = std::make_unique<Py_buffer>();
  if (PyObject_GetBuffer(object.ptr(), buffer.get(), flags) != 0) throw nb::python_error();
  return {buffer.release(), [](Py_buffer* held) {
            defer([held] { PyBuffer_Release(std::unique_ptr<Py_buffer>(held).get()); });
          }};
}

// NumPy refuses the buffer protocol for the bfloat16 that ml_dtypes gives it.
bool is_numpy_bfloat16(nb::handle object) {
  const nb::object dtype = nb::getattr(object, "dtype", nb::none());
  return nb::getattr(nb::getattr(dtype, "type", nb::none()), "__name__", nb::none())
      .equal(nb::str("bfloat16"));
}

nb::object in_native_order(nb::handle object) {
  const nb::object dtype = nb::getattr(object, "dtype", nb::none());
  if (!nb::getattr(dtype, "isnative", nb::none()).is(nb::bool_(false))) return nb::borrow(object);
  return object.attr("astype")(dtype.attr("newbyteorder")("="));
}

}  // namespace

// JAX's arrays have the buffer protocol, but refuse it on a GPU and for bf16.
bool has_buffer(nb::handle object) {
  return PyObject_CheckBuffer(object.ptr()) != 0 &&
         (!nb::hasattr(object, "__dlpack__") || nb::hasattr(object, "__array_interface__"));
}

bool is_foreign(nb::handle object) {
  return !nb::isinstance<Array>(object) && !object.is_type() &&
         (PyObject_CheckBuffer(object.ptr()) != 0 || nb::hasattr(object, "__dlpack__"));
}

Array copy_of_foreign(nb::handle object) {
  if (!has_buffer(object)) {
    Array shared = import_dlpack(object, true);
    const Unlocked guard;
    const Array source = std::move(shared);  // Giving it back may wait for the copy.
    return source.device().info().backend == Backend::cpu ? Array(host_copy(source))
                                                          : copy(source).eval();
  }
  const Array view(memory_of(in_native_order(object)));
  return unlocked([&] { return Array(host_copy(view)); });
}

Array borrow_foreign(nb::handle object, bool written) {
  if (!has_buffer(object)) return import_dlpack(object, true);
  const HostMemory memory = memory_of(object, written ? PyBUF_WRITABLE : 0);
  const Unlocked guard;
  return import_memory({.owner = memory.owner,
                        .data = const_cast<void*>(memory.data),
                        .dtype = memory.dtype,
                        .shape = memory.shape,
                        .strides = memory.strides,
                        .read_only = !written},
                       {.lazy = true});
}

HostMemory memory_of(nb::handle object, int flags) {
  std::shared_ptr<Py_buffer> buffer;
  try {
    buffer = request_buffer(object, PyBUF_RECORDS_RO | flags);
  } catch (const nb::python_error&) {
    if (!is_numpy_bfloat16(object)) throw;
    HostMemory memory = memory_of(object.attr("view")("uint16"), flags);
    memory.dtype = DType::bf16;
    return memory;
  }
  HostMemory memory{.owner = buffer, .data = buffer->buf, .dtype = dtype_of_buffer(*buffer)};
  for (int axis = 0; axis < buffer->ndim; ++axis) {
    memory.shape.push_back(buffer->shape[axis]);
    if (buffer->strides == nullptr) continue;
    if (buffer->shape[axis] > 1 && buffer->strides[axis] % buffer->itemsize != 0) {
      fail(ErrorCode::invalid_argument, "a stride of {} bytes is not whole elements; pass a copy",
           buffer->strides[axis]);
    }
    memory.strides.push_back(buffer->strides[axis] / buffer->itemsize);
  }
  return memory;
}

std::span<std::byte> bytes_of(const HostMemory& memory) {
  return {static_cast<std::byte*>(const_cast<void*>(memory.data)),
          arrays::count_of(memory.shape) * size_of(memory.dtype)};
}

HostMemory allocate_on_host(DType dtype, Shape shape) {
  const std::size_t size = arrays::checked_count("asarray", shape) * size_of(dtype);
  const std::shared_ptr<std::byte[]> owner = std::make_unique_for_overwrite<std::byte[]>(size);
  return {.owner = owner, .data = owner.get(), .dtype = dtype, .shape = std::move(shape)};
}

HostMemory host_copy(const Array& array) {
  HostMemory memory = allocate_on_host(array.dtype(), array.shape());
  array.read_bytes(bytes_of(memory));
  return memory;
}

}  // namespace weft::python
