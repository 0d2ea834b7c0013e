#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

#include "weft/buffer.hpp"
#include "weft/host_type.hpp"
#include "weft/number.hpp"
#include "weft/reflection.hpp"

namespace weft {

class Sampler;
class Texture;

namespace detail {
class Bindings;
class Call;
class PassState;
}  // namespace detail

/// Something other than a buffer that a kernel's variable can be bound to, such as an `Array`.
class Bindable {
 public:
  /// The memory on `device` for the variable `binding`, asked for just before each run or replay.
  virtual RawBuffer bind(const Device& device, const BindingInfo& binding) const = 0;
  /// Called once a run or replay that can write `bound`, the result of `bind`, has been queued.
  virtual void written(const RawBuffer& bound) const = 0;
  /// A copy that a command list keeps.
  virtual std::unique_ptr<Bindable> retain() const = 0;
  virtual ~Bindable() = default;
};

/// One named value for a kernel's variable. It refers to what it was made from, so it is for
/// passing straight to a call: `kernel.run(grid, {{"signal", buffer}, {"rate", 0.5}})`.
/// A name such as "params.scale" sets one member of a structure.
class Argument {
 public:
  /// A buffer or a slice, for a storage or uniform variable.
  Argument(std::string_view name, const RawBuffer& buffer)
      : name_(name), kind_(Kind::buffer), data_(&buffer) {}
  /// The same, where `T` must be the variable's element, or the one scalar type that it is made of.
  template <class T>
  Argument(std::string_view name, const Buffer<T>& buffer)
      : name_(name),
        kind_(Kind::buffer),
        data_(static_cast<const RawBuffer*>(&buffer)),
        type_(detail::host_type<T>()) {}
  /// The buffers of a table: WGSL's `binding_array`, or an array of blocks in GLSL.
  Argument(std::string_view name, std::span<const RawBuffer> buffers)
      : name_(name), kind_(Kind::buffers), data_(buffers.data()), count_(buffers.size()) {}
  /// The same, where `T` must suit each of them as it would a single buffer.
  template <class T>
  Argument(std::string_view name, const std::vector<Buffer<T>>& buffers)
      : Argument(name, buffers.data(), buffers.size()) {}
  /// The same, from a list: `{"table", {a, b, c}}`.
  template <class T>
  Argument(std::string_view name, std::initializer_list<Buffer<T>> buffers)
      : Argument(name, buffers.begin(), buffers.size()) {}
  /// A texture, or a view of one.
  Argument(std::string_view name, const Texture& texture)
      : name_(name), kind_(Kind::texture), data_(&texture) {}
  /// A sampler.
  Argument(std::string_view name, const Sampler& sampler)
      : name_(name), kind_(Kind::sampler), sampler_(&sampler) {}
  /// Both, for GLSL's `sampler2D` and its like.
  Argument(std::string_view name, const Texture& texture, const Sampler& sampler)
      : name_(name), kind_(Kind::texture), data_(&texture), sampler_(&sampler) {}
  /// An array.
  Argument(std::string_view name, const Bindable& bindable)
      : name_(name), kind_(Kind::bindable), data_(&bindable) {}
  /// A scalar, converted to the declared type; an error if it does not fit.
  Argument(std::string_view name, Number number)
      : name_(name), kind_(Kind::number), number_(number) {}
  /// The same, from a C++ number.
  template <Element T>
  Argument(std::string_view name, T number) : Argument(name, Number(number)) {}
  /// The scalars of a vector, matrix, array or structure in order, each converted.
  Argument(std::string_view name, std::span<const Number> numbers)
      : name_(name), kind_(Kind::numbers), data_(numbers.data()), count_(numbers.size()) {}
  /// The same, from a list: `{"origin", {1, 2, 3}}`.
  Argument(std::string_view name, std::initializer_list<Number> numbers)
      : Argument(name, std::span<const Number>(numbers.begin(), numbers.size())) {}
  /// Bytes in the variable's own layout.
  Argument(std::string_view name, std::span<const std::byte> bytes)
      : name_(name), kind_(Kind::bytes), data_(bytes.data()), count_(bytes.size()) {}
  /// A host structure, whose size and layout must be the variable's.
  template <class T>
    requires(std::is_aggregate_v<T> && std::is_trivially_copyable_v<T>)
  Argument(std::string_view name, const T& value)
      : name_(name),
        kind_(Kind::bytes),
        data_(&value),
        count_(sizeof(T)),
        type_(detail::host_type<T>()) {}

 private:
  friend class detail::Bindings;
  friend class detail::Call;
  friend class detail::PassState;
  enum class Kind : std::uint8_t {
    buffer,
    bindable,
    number,
    numbers,
    bytes,
    buffers,
    texture,
    sampler
  };

  template <class T>
  Argument(std::string_view name, const Buffer<T>* first, std::size_t count)
      : name_(name),
        kind_(Kind::buffers),
        data_(static_cast<const RawBuffer*>(first)),
        count_(count),
        type_(detail::host_type<T>()) {
    static_assert(sizeof(Buffer<T>) == sizeof(RawBuffer));
  }

  std::string_view name_;
  Kind kind_;
  const void* data_ = nullptr;
  std::size_t count_ = 0;
  const detail::HostType* type_ = nullptr;
  const Sampler* sampler_ = nullptr;
  Number number_ = 0;
};

/// The arguments of one call: a braced list, or a view of a vector.
class Arguments : public std::span<const Argument> {
 public:
  Arguments() = default;
  /// From a braced list.
  Arguments(std::initializer_list<Argument> list) : span(list.begin(), list.size()) {}
  /// From a vector.
  Arguments(const std::vector<Argument>& list) : span(list) {}
  /// From a span.
  Arguments(std::span<const Argument> list) : span(list) {}
};

}  // namespace weft
