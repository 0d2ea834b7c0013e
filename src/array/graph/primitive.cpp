#include "array/graph/primitive.hpp"

#include <memory>
#include <utility>

#include "array/graph/view.hpp"

namespace weft::arrays {
namespace {

Array make(std::string_view operation, DType dtype, Shape shape, std::span<const Array> inputs,
           Primitive description) {
  const std::int64_t count = checked_count(operation, shape);
  auto primitive = std::make_shared<Primitive>(std::move(description));
  Operation pending{.form = Operation::Form::primitive, .shape = shape};
  for (const Array& input : inputs) {
    const View& view = view_of(operation, input);
    primitive->shapes.push_back(view.shape);
    pending.inputs.push_back({view.storage, view.walk});
  }
  pending.primitive = std::move(primitive);
  return make_view(make_pending(dtype, count, std::move(pending)), std::move(shape));
}

}  // namespace

Array make_primitive(std::string_view operation, DType dtype, Shape shape,
                     std::span<const Array> inputs, Launcher launch, double operations,
                     FusedLauncher fused) {
  return make(operation, dtype, std::move(shape), inputs,
              {.launch = std::move(launch), .fused = std::move(fused), .operations = operations});
}

Array make_fusing_primitive(std::string_view operation, DType dtype, Shape shape,
                            std::span<const Array> inputs, Launcher launch) {
  return make(operation, dtype, std::move(shape), inputs,
              {.launch = std::move(launch), .takes_prologue = true});
}

}  // namespace weft::arrays
