#include "array/product/pack.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "array/divide_up.hpp"
#include "array/product/source.hpp"
#include "base/rounding.hpp"
#include "device/selection.hpp"

namespace weft::arrays {
namespace {

constexpr int lines_per_group = 16;

// `source` has `height` lines of `length`, which run along its `deep`. A matrix that the batch
// repeats is copied once.
Factor pack(const Device& device, const Product& product, const Factor& source, std::int64_t height,
            std::int64_t length, std::int64_t width) {
  const DType type = product.arithmetic.type;
  const std::int64_t panels = divide_up(length, width);
  Shape distinct = product.batch;
  Factor packed{.count = source.count, .batch = Strides(distinct.size())};
  std::int64_t count = panels * height * width;
  for (std::size_t axis = distinct.size(); axis-- > 0;) {
    if (source.batch[axis] == 0) distinct[axis] = 1;
    if (source.batch[axis] != 0) packed.batch[axis] = count;
    count *= distinct[axis];
  }
  packed.buffer =
      device.allocate(count * size_of(type), {.label = "packed factor", .zeroed = false});

  const AdapterInfo& info = device.info();
  const int group = detail::is_gpu(info) ? 64 : static_cast<int>(info.subgroup_size);
  ProductDispatch dispatch(device, product, std::max(count, extent_of(source, type)));
  dispatch.define("GROUP", group);
  dispatch.define("LINES", lines_per_group);
  dispatch.add({length, height, width, panels});
  dispatch.add(distinct);
  dispatch.add(source);
  const std::int64_t groups =
      count_of(distinct) * panels * divide_up(width, group) * divide_up(height, lines_per_group);
  dispatch.run({"layout", "pack"}, groups, {{"source", source.buffer}, {"packed", packed.buffer}});
  return packed;
}

Factor turned(Factor factor) {
  std::swap(factor.outer, factor.deep);
  return factor;
}

}  // namespace

std::int64_t extent_of(const Factor& factor, DType type) {
  return static_cast<std::int64_t>(factor.buffer.size_bytes() / size_of(type));
}

Factor pack_lines(const Device& device, const Product& product, const Factor& factor, int run) {
  const bool is_deep =
      factor.outer == 0 || (factor.deep != 0 && std::abs(factor.deep) <= std::abs(factor.outer));
  const std::int64_t length = is_deep ? product.depth : factor.count;
  const auto width = static_cast<std::int64_t>(round_up(length, run));
  Factor packed = pack(device, product, is_deep ? factor : turned(factor),
                       is_deep ? factor.count : product.depth, length, width);
  packed.outer = width;
  packed.deep = 1;
  return is_deep ? packed : turned(packed);
}

Factor pack_panels(const Device& device, const Product& product, const Factor& factor, int width) {
  return pack(device, product, turned(factor), product.depth, factor.count, width);
}

}  // namespace weft::arrays
