// Arrays that share the elements of others.

#include <algorithm>
#include <numeric>
#include <optional>
#include <utility>

#include "array/graph/view.hpp"
#include "base/misuse.hpp"
#include "weft/ops.hpp"

namespace weft {

using namespace arrays;

namespace {

struct Range {
  std::int64_t start = 0;
  std::int64_t count = 0;
};

Range resolve(const Slice& slice, std::int64_t length) {
  if (slice.step == 0) fail(ErrorCode::invalid_argument, "index: a slice's step cannot be 0");
  const bool rising = slice.step > 0;
  const std::int64_t low = rising ? 0 : -1;
  const std::int64_t high = low + length;
  const auto bound = [&](std::optional<std::int64_t> given, std::int64_t otherwise) {
    return given ? std::clamp(*given < 0 ? *given + length : *given, low, high) : otherwise;
  };
  const std::int64_t start = bound(slice.start, rising ? low : high);
  const std::int64_t stop = bound(slice.stop, rising ? high : low);
  if (rising ? start >= stop : start <= stop) return {};
  return {start, (stop - start + (rising ? -1 : 1)) / slice.step + 1};
}

// The number of axes that an ellipsis, written or implied at the end, stands for.
std::size_t unnamed_axes(const Shape& shape, std::span<const Index> indices) {
  std::size_t named = 0;
  int ellipses = 0;
  for (const Index& index : indices) {
    const auto& item = detail::ArrayAccess::item(index);
    if (std::holds_alternative<Ellipsis>(item)) {
      ++ellipses;
    } else if (!std::holds_alternative<NewAxis>(item)) {
      ++named;
    }
  }
  if (ellipses > 1) fail(Misuse::index, "index: only one ellipsis is allowed");
  if (named > shape.size()) {
    fail(Misuse::index, "index: {} indices are too many for shape {}", named, text_of(shape));
  }
  return shape.size() - named;
}

Shape resolve_lengths(const Shape& from, const Shape& wanted) {
  Shape shape = wanted;
  const auto rest = std::find(shape.begin(), shape.end(), -1);
  if (rest != shape.end()) *rest = 1;
  const bool valid = std::all_of(shape.begin(), shape.end(), [](auto each) { return each >= 0; });
  const std::int64_t known = valid ? checked_count("reshape", shape) : 0;
  if (rest != shape.end() && known > 0) *rest = count_of(from) / known;
  if (!valid || (rest != shape.end() && known == 0) || count_of(shape) != count_of(from)) {
    fail(ErrorCode::invalid_argument, "reshape: shape {} cannot become {}", text_of(from),
         text_of(wanted));
  }
  return shape;
}

// The strides that visit `view` in C order under `shape`, which is possible if no new axis
// straddles two of the collapsed old ones.
std::optional<Strides> restride(const View& view, const Shape& shape) {
  if (is_dense(view.shape, view.walk.strides)) return dense_strides(shape);
  Shape left = view.shape;
  Strides steps = view.walk.strides;
  Strides* const all[] = {&steps};
  collapse(left, all);
  Strides strides(shape.size());
  for (std::size_t axis = shape.size(); axis-- > 0 && !left.empty();) {
    if (left.back() % shape[axis] != 0) return std::nullopt;
    strides[axis] = steps.back();
    steps.back() *= shape[axis];
    left.back() /= shape[axis];
    if (left.back() == 1) {
      left.pop_back();
      steps.pop_back();
    }
  }
  return strides;
}

}  // namespace

Array Array::subscript(std::span<const Index> indices) const {
  const View& view = view_of("index", *this);
  const std::size_t unnamed = unnamed_axes(view.shape, indices);
  Shape shape;
  Walk walk{view.walk.offset};
  std::size_t axis = 0;
  const auto add_axis = [&](std::int64_t length, std::int64_t stride) {
    shape.push_back(length);
    walk.strides.push_back(stride);
  };
  const auto keep_until = [&](std::size_t end) {
    for (; axis < end; ++axis) add_axis(view.shape[axis], view.walk.strides[axis]);
  };
  for (const Index& index : indices) {
    const auto& item = detail::ArrayAccess::item(index);
    if (const auto* position = std::get_if<std::int64_t>(&item)) {
      const std::int64_t length = view.shape[axis];
      if (*position < -length || *position >= length) {
        fail(Misuse::index, "index: {} is out of range for axis {} of shape {}", *position, axis,
             text_of(view.shape));
      }
      walk.offset += (*position < 0 ? *position + length : *position) * view.walk.strides[axis++];
    } else if (const auto* slice = std::get_if<Slice>(&item)) {
      const Range range = resolve(*slice, view.shape[axis]);
      const std::int64_t stride = view.walk.strides[axis++];
      walk.offset += range.start * stride;
      add_axis(range.count, range.count > 1 ? stride * slice->step : stride);
    } else if (std::holds_alternative<NewAxis>(item)) {
      add_axis(1, 0);
    } else {
      keep_until(axis + unnamed);
    }
  }
  keep_until(view.shape.size());
  if (checked_count("index", shape) == 0) walk.offset = 0;
  return make_view(view.storage, std::move(shape), std::move(walk));
}

Array reshape(const Array& x, const Shape& shape) {
  const View& view = view_of("reshape", x);
  Shape lengths = resolve_lengths(view.shape, shape);
  std::optional<Strides> strides = restride(view, lengths);
  if (!strides) return reshape(copy(x), lengths);
  return make_view(view.storage, std::move(lengths), {view.walk.offset, std::move(*strides)});
}

Array transpose(const Array& x) {
  std::vector<int> axes(view_of("transpose", x).shape.size());
  std::iota(axes.rbegin(), axes.rend(), 0);
  return transpose(x, axes);
}

Array transpose(const Array& x, const std::vector<int>& axes) {
  const View& view = view_of("transpose", x);
  Shape shape;
  Walk walk{view.walk.offset};
  std::vector<bool> taken(view.shape.size());
  for (const int given : axes) {
    const int axis = checked_axis("transpose", given, view.shape);
    if (taken[axis]) break;
    taken[axis] = true;
    shape.push_back(view.shape[axis]);
    walk.strides.push_back(view.walk.strides[axis]);
  }
  if (shape.size() != view.shape.size() || axes.size() != shape.size()) {
    fail(ErrorCode::invalid_argument, "transpose: axes {} are not an order of those of shape {}",
         text_of(Shape(axes.begin(), axes.end())), text_of(view.shape));
  }
  return make_view(view.storage, std::move(shape), std::move(walk));
}

Array broadcast_to(const Array& x, const Shape& shape) {
  const View& view = view_of("broadcast_to", x);
  checked_count("broadcast_to", shape);
  if (!broadcasts_to(view.shape, shape)) {
    fail(ErrorCode::invalid_argument, "broadcast_to: shape {} cannot be broadcast to {}",
         text_of(view.shape), text_of(shape));
  }
  return make_view(view.storage, shape, broadcast_walk(view.shape, view.walk, shape));
}

}  // namespace weft
