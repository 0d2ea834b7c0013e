// The methods that are made of other operations.

#include "array/convolution/methods.hpp"

#include <algorithm>
#include <vector>

#include "array/fourier/lengths.hpp"
#include "array/graph/types.hpp"
#include "array/graph/view.hpp"
#include "weft/fft.hpp"

namespace weft::arrays::convolution {

Array reversed(const Array& x) { return x[{Slice{.step = -1}, Slice{.step = -1}}]; }

bool is_interior(const Problem& problem) {
  const auto along = [&](int axis) {
    return problem.start[axis] >= problem.taps.shape()[axis] - 1 &&
           problem.start[axis] + problem.shape[axis] <= problem.signal.shape()[axis];
  };
  return along(0) && along(1);
}

Array by_reduction(const Problem& problem) {
  const Shape& taps = problem.taps.shape();
  const Array from_first =
      problem
          .signal[{Slice{problem.start[0] - taps[0] + 1}, Slice{problem.start[1] - taps[1] + 1}}];
  const View& view = view_of(problem.operation, from_first);
  const Strides& strides = view.walk.strides;
  const Shape shape{problem.shape[0], problem.shape[1], taps[0], taps[1]};
  checked_count(problem.operation, shape);
  const Array windows = make_view(
      view.storage, shape, {view.walk.offset, {strides[0], strides[1], strides[0], strides[1]}});
  return sum(windows * reversed(problem.taps), {.axis = {2, 3}});
}

// The product is a circular convolution. It may wrap round, as long as that misses the wanted part.
Shape transform_shape(const Problem& problem) {
  Shape lengths;
  for (const int axis : {0, 1}) {
    const std::int64_t full = problem.signal.shape()[axis] + problem.taps.shape()[axis] - 1;
    const std::int64_t start = problem.start[axis];
    lengths.push_back(fourier::fast_length(std::max(full - start, start + problem.shape[axis])));
  }
  return lengths;
}

Array by_fft(const Problem& problem) {
  const Shape lengths = transform_shape(problem);
  FftnOptions options{.s = lengths};
  if (lengths[0] == 1) options.s = {lengths[1]};
  const Array circular =
      is_complex(problem.signal.dtype())
          ? ifftn(fftn(problem.signal, options) * fftn(problem.taps, options), options)
          : irfftn(rfftn(problem.signal, options) * rfftn(problem.taps, options), options);
  const auto part = [&](int axis) {
    return Slice{problem.start[axis], problem.start[axis] + problem.shape[axis]};
  };
  return circular[{part(0), part(1)}];
}

}  // namespace weft::arrays::convolution
