// The properties of an array, and its place.

#include "array/evaluation/evaluate.hpp"
#include "array/evaluation/placement.hpp"
#include "array/evaluation/write.hpp"

namespace weft {

using namespace arrays;

DType Array::dtype() const { return view_of("dtype", *this).storage->dtype; }

const Shape& Array::shape() const { return view_of("shape", *this).shape; }

const std::vector<std::int64_t>& Array::strides() const {
  return view_of("strides", *this).walk.strides;
}

std::int64_t Array::size() const { return count_of(view_of("size", *this).shape); }

bool Array::contiguous() const {
  const View& view = view_of("contiguous", *this);
  return is_dense(view.shape, view.walk.strides);
}

void Array::assign(const Operand& value) const { arrays::assign(*this, value); }

const Array& Array::eval() const {
  const auto lock = lock_graph();
  evaluate(view_of("eval", *this).storage);
  return *this;
}

const Array& Array::pin(const Device& device) const {
  const StoragePtr& storage = view_of("pin", *this).storage;
  if (!device) fail(ErrorCode::invalid_argument, "pin: the handle refers to no device");
  const auto lock = lock_graph();
  if (storage->exposed) require_free_for("pin", *storage, device);
  evaluate(storage, device);
  move_to(*storage, device);
  storage->pinned = true;
  return *this;
}

Device Array::device() const {
  const auto lock = lock_graph();
  return view_of("device", *this).storage->device;
}

RawBuffer Array::buffer() const {
  const View& view = view_of("buffer", *this);
  if (!contiguous()) {
    fail(ErrorCode::invalid_argument,
         "buffer: an array of shape {} and strides {} is not contiguous; take that of a copy",
         text_of(view.shape), text_of(view.walk.strides));
  }
  const auto lock = lock_graph();
  make_resident(view.storage);
  prepare_write("buffer", view);
  expose(view.storage);
  return dense_part(view);
}

}  // namespace weft
