#pragma once

#include <string_view>
#include <utility>

#include "array/graph/storage.hpp"
#include "base/format.hpp"
#include "weft/array.hpp"

namespace weft::detail {

/// What an `Array` refers to. It never changes.
struct ArrayView {
  ArrayView(arrays::StoragePtr viewed, Shape lengths, arrays::Walk positions)
      : storage(std::move(viewed)), shape(std::move(lengths)), walk(std::move(positions)) {
    ++storage->views;
  }
  ArrayView(const ArrayView&) = delete;
  ArrayView& operator=(const ArrayView&) = delete;
  ~ArrayView() { --storage->views; }

  const arrays::StoragePtr storage;
  const Shape shape;
  const arrays::Walk walk;
};

/// The array layer's key to the private parts of the public types.
struct ArrayAccess {
  static const ArrayView* view(const Array& array) { return array.view_.get(); }
  static const auto& item(const Index& index) { return index.item_; }
  static Array wrap(std::shared_ptr<const ArrayView> view) {
    Array array;
    array.view_ = std::move(view);
    return array;
  }
};

}  // namespace weft::detail

namespace weft::arrays {

using View = detail::ArrayView;

/// The view behind `array`, or an error about `operation` if it has none.
inline const View& view_of(std::string_view operation, const Array& array) {
  const View* view = detail::ArrayAccess::view(array);
  if (view == nullptr) {
    fail(ErrorCode::invalid_argument, "{}: the handle refers to no array", operation);
  }
  return *view;
}

/// The memory of a contiguous view whose storage has a buffer.
inline RawBuffer dense_part(const View& view) {
  const std::uint64_t size = size_of(view.storage->dtype);
  return view.storage->buffer.slice_bytes(view.walk.offset * size, count_of(view.shape) * size);
}

/// A new view of `storage`.
inline Array make_view(StoragePtr storage, Shape shape, Walk walk) {
  return detail::ArrayAccess::wrap(
      std::make_shared<View>(std::move(storage), std::move(shape), std::move(walk)));
}

/// A view of all of `storage`, in C order.
inline Array make_view(StoragePtr storage, Shape shape) {
  Walk walk{0, dense_strides(shape)};
  return make_view(std::move(storage), std::move(shape), std::move(walk));
}

}  // namespace weft::arrays
