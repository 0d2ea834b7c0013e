#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "weft/argument.hpp"
#include "weft/device.hpp"
#include "weft/dtype.hpp"
#include "weft/index.hpp"
#include "weft/number.hpp"

namespace weft {

class Operand;
namespace detail {
struct ArrayView;
}

/// The length of each axis of an array, outermost first. A scalar has none.
using Shape = std::vector<std::int64_t>;

/// The most axes that an array can have.
inline constexpr int max_dimensions = 64;

/// Elements in host memory that an array takes over without copying.
struct HostMemory {
  std::shared_ptr<const void> owner;  ///< Keeps the memory alive for as long as it is needed.
  /// The element whose indices are all 0, in native byte order; it need not be aligned. Weft never
  /// writes to this memory, and nothing else may while `owner` is held.
  const void* data = nullptr;
  DType dtype = DType::f32;
  Shape shape;
  std::vector<std::int64_t> strides;  ///< In elements, of any sign; empty for C order.
};

/// A cheap, shared handle to an n-dimensional array with NumPy's rules. Operations are lazy: they
/// run, fused, when a result is needed. Copies of a handle, and views, share their elements, and
/// an expression keeps the values that its inputs had when it was made. Any thread may use any
/// array. The functions on arrays are in weft/ops.hpp.
class Array final : public Bindable {
 public:
  /// No array; using it is an error.
  Array() = default;
  /// A copy of `values`, in one dimension or in C order of `shape`.
  template <ArrayElement T, std::size_t N>
  explicit Array(std::span<T, N> values, const std::optional<Shape>& shape = {})
      : Array(std::as_bytes(values), dtype_of<T>(), shape) {}
  /// The same, from a list: `Array({1.0f, 2.0f})`.
  template <ArrayElement T>
  explicit Array(std::initializer_list<T> values, const std::optional<Shape>& shape = {})
      : Array(std::span<const T>(values.begin(), values.size()), shape) {}
  /// The same, from a vector.
  template <ArrayElement T>
  explicit Array(const std::vector<T>& values, const std::optional<Shape>& shape = {})
      : Array(std::span<const T>(values), shape) {}
  /// The same, from a vector of booleans.
  explicit Array(const std::vector<bool>& values, const std::optional<Shape>& shape = {});
  /// A copy of `bytes`, seen as elements of `dtype`.
  Array(std::span<const std::byte> bytes, DType dtype, const std::optional<Shape>& shape = {});
  /// The memory of `buffer` itself, pinned to its device. Weft does not see writes through the
  /// buffer: evaluate the expressions that read this array before making one.
  template <ArrayElement T>
  explicit Array(const Buffer<T>& buffer, const std::optional<Shape>& shape = {})
      : Array(buffer, dtype_of<T>(), shape) {}
  /// The same, seen as elements of `dtype`.
  Array(const RawBuffer& buffer, DType dtype, const std::optional<Shape>& shape = {});
  /// Takes over host memory without copying it.
  explicit Array(HostMemory memory);

  Array(const Array&) = default;
  Array(Array&&) = default;
  /// Makes this handle refer to another array, as Python's `a = b` does.
  Array& operator=(const Array&) & = default;
  Array& operator=(Array&&) & = default;
  /// `assign`, for a view made on the spot: `a[Slice{0, 4}] = 1`.
  void operator=(const Operand& value) && { assign(value); }

  /// Whether this refers to an array at all.
  bool valid() const { return view_ != nullptr; }
  DType dtype() const;
  const Shape& shape() const;
  /// The distance in elements between neighbours along each axis.
  const std::vector<std::int64_t>& strides() const;
  /// The number of axes.
  int ndim() const { return static_cast<int>(shape().size()); }
  /// The number of elements.
  std::int64_t size() const;
  /// The bytes that the elements take in C order.
  std::uint64_t size_bytes() const { return static_cast<std::uint64_t>(size()) * size_of(dtype()); }
  /// Whether the elements lie in C order with no gaps.
  bool contiguous() const;

  /// A view by one index: `a[2]`, `a[Slice{.step = -1}]`.
  Array operator[](const Index& index) const { return subscript({&index, 1}); }
  /// A view by several indices: `a[{Slice{}, new_axis, 0}]`.
  Array operator[](std::initializer_list<Index> indices) const { return subscript(indices); }
  /// The same, from indices made at run time.
  Array subscript(std::span<const Index> indices) const;

  /// Writes `value`, broadcast to this shape and converted to this type, into the elements. If the
  /// two overlap, the effect is as if `value` were copied first.
  void assign(const Operand& value) const;

  /// Queues the work that computes this array, if it is lazy.
  const Array& eval() const;
  /// Keeps the elements on `device`, and runs there the expressions that read them.
  const Array& pin(const Device& device) const;
  /// The device that the array is pinned to or lies on, or no device if that is yet to be chosen.
  Device device() const;
  /// Evaluates and pins a contiguous array, and gives its own memory, which may be written. Later
  /// expressions that read the array must be evaluated before such a write.
  RawBuffer buffer() const;

  /// Waits, and copies the elements in C order to `bytes`, which must hold `size_bytes()`.
  void read_bytes(std::span<std::byte> bytes) const;
  /// Waits, and passes the elements in C order to `sink`, in whole elements and at most
  /// `chunk_bytes` (or one element) at a time. A span is valid only during its call.
  void read_chunks(const std::function<void(std::span<const std::byte>)>& sink,
                   std::size_t chunk_bytes = std::size_t{1} << 24) const;
  /// Waits, and gives the elements in C order, converted to `T` as `astype` does.
  template <ArrayElement T>
  std::vector<T> to_vector() const {
    using Stored = std::conditional_t<std::is_same_v<T, bool>, std::uint8_t, T>;
    std::vector<Stored> values(static_cast<std::size_t>(size()));
    read_as(dtype_of<T>(), std::as_writable_bytes(std::span(values)));
    if constexpr (std::is_same_v<T, bool>) {
      return {values.begin(), values.end()};
    } else {
      return values;
    }
  }
  /// Waits, and gives the one element of the array, converted to `T` as `astype` does.
  template <ArrayElement T>
  T item() const {
    require_one_element();
    return to_vector<T>()[0];
  }

  /// Element-wise operators, between two arrays or an array and a number. `/` is NumPy's true
  /// division, `%` is `remainder`, and `&&`, `||` and `!` are the `logical_` functions.
  friend Array operator+(const Operand& a, const Operand& b);
  friend Array operator-(const Operand& a, const Operand& b);
  friend Array operator*(const Operand& a, const Operand& b);
  friend Array operator/(const Operand& a, const Operand& b);
  friend Array operator%(const Operand& a, const Operand& b);
  friend Array operator&(const Operand& a, const Operand& b);
  friend Array operator|(const Operand& a, const Operand& b);
  friend Array operator^(const Operand& a, const Operand& b);
  friend Array operator<<(const Operand& a, const Operand& b);
  friend Array operator>>(const Operand& a, const Operand& b);
  friend Array operator&&(const Operand& a, const Operand& b);
  friend Array operator||(const Operand& a, const Operand& b);
  friend Array operator==(const Operand& a, const Operand& b);
  friend Array operator!=(const Operand& a, const Operand& b);
  friend Array operator<(const Operand& a, const Operand& b);
  friend Array operator<=(const Operand& a, const Operand& b);
  friend Array operator>(const Operand& a, const Operand& b);
  friend Array operator>=(const Operand& a, const Operand& b);
  Array operator+() const;
  Array operator-() const;
  Array operator~() const;
  Array operator!() const;

  /// The operators in place, which every view of these elements sees. As in NumPy, it is an error
  /// if the result is of a higher kind (boolean, unsigned, signed, float, complex) than this array.
  const Array& operator+=(const Operand& value) const;
  const Array& operator-=(const Operand& value) const;
  const Array& operator*=(const Operand& value) const;
  const Array& operator/=(const Operand& value) const;
  const Array& operator%=(const Operand& value) const;
  const Array& operator&=(const Operand& value) const;
  const Array& operator|=(const Operand& value) const;
  const Array& operator^=(const Operand& value) const;
  const Array& operator<<=(const Operand& value) const;
  const Array& operator>>=(const Operand& value) const;

  /// `Bindable`: a contiguous array is bound as it lies, and any other through a copy.
  RawBuffer bind(const Device& device, const BindingInfo& binding) const override;
  void written(const RawBuffer& bound) const override;
  std::unique_ptr<Bindable> retain() const override;

 private:
  friend struct detail::ArrayAccess;
  void read_as(DType dtype, std::span<std::byte> bytes) const;
  void require_one_element() const;

  std::shared_ptr<const detail::ArrayView> view_;
};

/// An argument of an element-wise function: an array or a number. A number is weak, as Python's
/// are in NumPy: it takes the type of the array that it meets, unless it is of a higher kind.
class Operand {
 public:
  /// An array.
  Operand(Array array) : array_(std::move(array)) {}
  /// A number.
  Operand(Number number) : number_(number) {}
  /// The same, from a C++ number.
  template <Element T>
  Operand(T number) : number_(Number(number)) {}
  /// A complex number, which is held as a weak array of no dimensions.
  template <ComplexElement T>
  Operand(T number) : Operand(complex_number(number.real(), number.imag())) {}
  /// The same, from its parts.
  static Operand complex_number(double real, double imaginary);

  /// The number, if this is one that is not complex.
  const std::optional<Number>& number() const { return number_; }
  /// The array, if this is not a number.
  const Array& array() const { return array_; }
  /// Whether this is a number of any kind.
  bool weak() const { return number_ || complex_number_; }

 private:
  Array array_;
  std::optional<Number> number_;
  bool complex_number_ = false;
};

}  // namespace weft
