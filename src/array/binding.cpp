// Arrays as the arguments of users' kernels.

#include <optional>

#include "array/evaluation/evaluate.hpp"
#include "array/evaluation/placement.hpp"
#include "array/evaluation/write.hpp"
#include "array/graph/types.hpp"
#include "base/misuse.hpp"
#include "device/host_layout.hpp"
#include "weft/ops.hpp"

namespace weft {

using namespace arrays;

namespace {

// The type of every scalar in `layout`, if they all have the same.
std::optional<DType> only_scalar(const Layout& layout) {
  if (layout.kind == Layout::Kind::scalar) return layout.scalar;
  std::optional<DType> found;
  for (const Layout& part : layout.parts) {
    const std::optional<DType> own = only_scalar(part);
    if (!own || (found && found != own)) return std::nullopt;
    found = own;
  }
  return found;
}

void require_type(std::string_view operation, DType dtype, const BindingInfo& binding) {
  if (detail::is_opaque(binding.layout)) return;
  const std::optional<DType> declared = only_scalar(binding.layout);
  if (!declared || declared == (dtype == DType::boolean ? DType::u8 : part_type(dtype))) return;
  fail(Misuse::type, "{}: the variable is {}, but the array's type is {}; convert it with astype",
       operation, binding.layout.type, name_of(dtype));
}

// Rows of three would fill an array of `vec3` without complaint, and shifted by the padding.
void require_padding(std::string_view operation, const Shape& shape, const BindingInfo& binding) {
  if (shape.size() < 2 || shape.back() != 3) return;
  for (const Layout* outer = &binding.layout; outer->kind == Layout::Kind::array;) {
    const Layout& row = outer->parts[0];
    if (row.kind == Layout::Kind::array && row.count == 3 && row.size != outer->stride) {
      fail(ErrorCode::invalid_argument,
           "{}: the variable is {}, which pads each three numbers to four, but the array's shape "
           "is {}; give it a last axis of 4",
           operation, binding.layout.type, text_of(shape));
    }
    outer = &row;
  }
}

bool is_aligned(const View& view, std::uint64_t alignment) {
  const std::uint64_t offset = view.walk.offset * size_of(view.storage->dtype);
  return (view.storage->address + offset) % alignment == 0;
}

}  // namespace

RawBuffer Array::bind(const Device& device, const BindingInfo& binding) const {
  const std::string operation = "argument '" + binding.name + "'";
  const View& view = view_of(operation, *this);
  require_type(operation, dtype(), binding);
  require_padding(operation, view.shape, binding);
  const auto lock = lock_graph();
  require_free_for(operation, *view.storage, device);
  if (binding.writes) prepare_write(operation, view);
  const bool direct = contiguous() && is_aligned(view, binding.alignment);
  const Array dense = direct ? *this : copy(*this);
  if (binding.writes) evaluate(view.storage, device);
  const View& bound = view_of(operation, dense);
  evaluate(bound.storage, device);
  (binding.writes ? move_to : lend_to)(*bound.storage, device);
  bound.storage->provisional = false;
  return dense_part(bound);
}

void Array::written(const RawBuffer& bound) const {
  const View& view = view_of("written", *this);
  if (size() == 0) return;
  const auto lock = lock_graph();
  const bool direct = contiguous() && view.storage->device == bound.device() &&
                      dense_part(view).native_address() == bound.native_address();
  if (!direct) assign(Array(bound, dtype(), view.shape));
}

std::unique_ptr<Bindable> Array::retain() const { return std::make_unique<Array>(*this); }

}  // namespace weft
