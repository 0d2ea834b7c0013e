// The arguments and types of the transforms in weft/fft.hpp.

#include "weft/fft.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <string_view>
#include <vector>

#include "array/fourier/steps.hpp"
#include "array/graph/elementwise.hpp"
#include "array/graph/types.hpp"
#include "array/graph/view.hpp"

namespace weft {

using namespace arrays;
using namespace arrays::fourier;

namespace {

// One of the family of transforms.
struct Member {
  std::string_view name;
  StepKind last;  // What it does along the last of its axes.
  bool inverse;
};

// A length that is not given is that of the axis. Only the last can differ from it.
struct Request {
  std::vector<int> axes;
  std::vector<std::optional<std::int64_t>> lengths;
  FftNorm norm;
};

DType precision_for(DType type) {
  return is_inexact(type) ? wide_type(part_type(type)) : DType::f64;
}

std::vector<Step> steps_for(const Member& function, const Shape& shape, const Request& request) {
  std::vector<Step> steps;
  for (std::size_t number = 0; number < request.axes.size(); ++number) {
    const int axis = checked_axis(function.name, request.axes[number], shape);
    const StepKind kind = number + 1 == request.axes.size() ? function.last : StepKind::complex;
    const std::int64_t length = request.lengths[number].value_or(
        kind == StepKind::to_real ? 2 * (shape[axis] - 1) : shape[axis]);
    if (length < 1) {
      fail(ErrorCode::invalid_argument,
           "{}: the number of points must be at least 1, but is {} for axis {} of shape {}",
           function.name, length, request.axes[number], text_of(shape));
    }
    steps.push_back({kind, axis, length});
  }
  // NumPy's order, which matters only if an axis is named twice.
  if (function.last != StepKind::to_real) std::ranges::reverse(steps);
  return steps;
}

double scale_for(const std::vector<Step>& steps, FftNorm norm, bool inverse) {
  double points = 1;
  for (const Step& step : steps) points *= static_cast<double>(step.length);
  if (norm == FftNorm::ortho) return 1 / std::sqrt(points);
  return (norm == FftNorm::backward) == inverse ? 1 / points : 1;
}

double operations_for(const std::vector<Step>& steps, const Shape& shape) {
  double doublings = 0;
  for (const Step& step : steps) doublings += std::log2(static_cast<double>(step.length));
  return 5 * doublings * static_cast<double>(count_of(shape));
}

Array transform(const Member& function, const Array& x, const Request& request) {
  const Shape& given = view_of(function.name, x).shape;
  if (function.last == StepKind::from_real && is_complex(x.dtype())) {
    fail(ErrorCode::invalid_argument, "{}: the array must be real, but its type is {}",
         function.name, name_of(x.dtype()));
  }
  Steps steps{precision_for(x.dtype()), steps_for(function, given, request), function.inverse};
  if (steps.list.empty()) {
    if (function.last == StepKind::complex) return copy(x);
    fail(ErrorCode::invalid_argument, "{}: there is no axis to transform in shape {}",
         function.name, text_of(given));
  }
  steps.scale = scale_for(steps.list, request.norm, function.inverse);
  Shape shape = given;
  for (const Step& step : steps.list) {
    shape[step.axis] = step.results();
    checked_count(function.name, shape);
  }

  const bool gives_real = function.last == StepKind::to_real;
  const DType type = gives_real ? steps.precision : complex_type(steps.precision);
  const DType wanted = gives_real && is_real(x.dtype()) ? x.dtype() : type;
  if (x.size() == 0) return zeros(shape, wanted);
  const bool is_ready = is_complex(x.dtype()) || x.dtype() == steps.precision;
  const Array input = is_ready ? x : astype(x, steps.precision);
  const Array result = make_primitive(
      function.name, type, shape, {&input, 1},
      [steps](const Device& device, std::span<const Placed> inputs, const RawBuffer& output) {
        run_steps(device, steps, inputs[0], output);
      },
      operations_for(steps.list, shape));
  return as_type(result, wanted);
}

Array along_one(const Member& function, const Array& x, const FftOptions& options) {
  return transform(function, x, {{options.axis}, {options.n}, options.norm});
}

// With no axes and no lengths given, it takes the last `count` axes, or all.
Array along_several(const Member& function, const Array& x, const FftnOptions& options,
                    std::optional<int> count = {}) {
  const Shape& shape = view_of(function.name, x).shape;
  Request request{.norm = options.norm};
  if (options.axes.list) {
    request.axes = *options.axes.list;
  } else {
    const int taken = count.value_or(options.s ? static_cast<int>(options.s->size()) : x.ndim());
    for (int axis = -taken; axis < 0; ++axis) request.axes.push_back(axis);
  }
  request.lengths.resize(request.axes.size());
  if (!options.s) return transform(function, x, request);
  if (options.s->size() != request.axes.size()) {
    fail(ErrorCode::invalid_argument, "{}: s is {}, but the axes are {}", function.name,
         text_of(*options.s), text_of(Shape(request.axes.begin(), request.axes.end())));
  }
  for (std::size_t number = 0; number < request.axes.size(); ++number) {
    const std::int64_t length = (*options.s)[number];
    request.lengths[number] =
        length == -1 ? shape[checked_axis(function.name, request.axes[number], shape)] : length;
  }
  return transform(function, x, request);
}

}  // namespace

Array fft(const Array& x, const FftOptions& options) {
  return along_one({"fft", StepKind::complex, false}, x, options);
}
Array ifft(const Array& x, const FftOptions& options) {
  return along_one({"ifft", StepKind::complex, true}, x, options);
}
Array rfft(const Array& x, const FftOptions& options) {
  return along_one({"rfft", StepKind::from_real, false}, x, options);
}
Array irfft(const Array& x, const FftOptions& options) {
  return along_one({"irfft", StepKind::to_real, true}, x, options);
}
Array hfft(const Array& x, const FftOptions& options) {
  return along_one({"hfft", StepKind::to_real, false}, x, options);
}
Array ihfft(const Array& x, const FftOptions& options) {
  return along_one({"ihfft", StepKind::from_real, true}, x, options);
}

Array fftn(const Array& x, const FftnOptions& options) {
  return along_several({"fftn", StepKind::complex, false}, x, options);
}
Array ifftn(const Array& x, const FftnOptions& options) {
  return along_several({"ifftn", StepKind::complex, true}, x, options);
}
Array rfftn(const Array& x, const FftnOptions& options) {
  return along_several({"rfftn", StepKind::from_real, false}, x, options);
}
Array irfftn(const Array& x, const FftnOptions& options) {
  return along_several({"irfftn", StepKind::to_real, true}, x, options);
}

Array fft2(const Array& x, const FftnOptions& options) {
  return along_several({"fft2", StepKind::complex, false}, x, options, 2);
}
Array ifft2(const Array& x, const FftnOptions& options) {
  return along_several({"ifft2", StepKind::complex, true}, x, options, 2);
}
Array rfft2(const Array& x, const FftnOptions& options) {
  return along_several({"rfft2", StepKind::from_real, false}, x, options, 2);
}
Array irfft2(const Array& x, const FftnOptions& options) {
  return along_several({"irfft2", StepKind::to_real, true}, x, options, 2);
}

}  // namespace weft
