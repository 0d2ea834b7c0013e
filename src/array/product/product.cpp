#include "array/product/product.hpp"

#include <array>

#include "array/product/blas.hpp"
#include "array/product/kernels.hpp"
#include "array/product/tuner.hpp"

namespace weft::arrays {
namespace {

// An axis of length 1 may have any stride, and here gets 0.
Factor factor_of(const Placed& input, std::size_t outer_axis, std::size_t deep_axis) {
  const auto stride = [&](std::size_t axis) {
    return input.shape[axis] == 1 ? 0 : input.walk.strides[axis];
  };
  return {.buffer = input.buffer,
          .aligned = input.aligned,
          .offset = input.walk.offset,
          .count = input.shape[outer_axis],
          .outer = stride(outer_axis),
          .deep = stride(deep_axis),
          .batch = {input.walk.strides.begin(), input.walk.strides.end() - 2}};
}

}  // namespace

Product::Product(const Arithmetic& arithmetic, std::span<const Placed> inputs)
    : arithmetic(arithmetic), batch(inputs[0].shape.begin(), inputs[0].shape.end() - 2) {
  const std::size_t axes = batch.size();
  depth = inputs[0].shape.back();
  left = factor_of(inputs[0], axes, axes + 1);
  right = factor_of(inputs[1], axes + 1, axes);
  collapse(batch, std::array{&left.batch, &right.batch});
  // Matrices that follow one another and meet the same factor are one taller matrix.
  if (!batch.empty() && right.batch.back() == 0 &&
      (left.count == 1 || left.batch.back() == left.count * left.outer)) {
    if (left.count == 1) left.outer = left.batch.back();
    left.count *= batch.back();
    for (Shape* list : {&batch, &left.batch, &right.batch}) list->pop_back();
  }
  if (batch.empty()) {
    batch = {1};
    left.batch = right.batch = {0};
  }
}

bool launch_product(const Device& device, const Product& product, const RawBuffer& output,
                    const Epilogue* epilogue) {
  const Choice choice = choose_product(device, product);
  if (epilogue == nullptr && choice.blas_is_faster) {
    call_blas(device, product, output);
    return true;
  }
  // What allows tf32 would also make the epilogue's functions approximate.
  if (epilogue != nullptr && (choice.blas_and_pass_are_faster || product.arithmetic.tf32)) {
    return false;
  }
  run_product_kernels(device, product, choice.tiling, output, epilogue);
  return true;
}

}  // namespace weft::arrays
