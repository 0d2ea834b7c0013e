// Fourier transforms and convolution.

#include <array>
#include <vector>

#include "array/expression/adapters.hpp"
#include "base/format.hpp"
#include "weft/convolve.hpp"
#include "weft/fft.hpp"

namespace weft::expression {
namespace {

// The member of an enumeration whose three names, in order, are `names`.
template <class Choice>
Choice choice_of(const std::array<std::string_view, 3>& names, const Value& value,
                 std::string_view role) {
  const std::string_view text = to_text(value, role);
  for (std::size_t number = 0; number < names.size(); ++number) {
    if (text == names[number]) return static_cast<Choice>(number);
  }
  fail(ErrorCode::invalid_argument, R"({} must be "{}", "{}" or "{}", but is "{}")", role, names[0],
       names[1], names[2], text);
}

FftNorm to_norm(const Value& value, std::string_view role) {
  return choice_of<FftNorm>({"backward", "ortho", "forward"}, value, role);
}

ConvolveMode to_mode(const Value& value, std::string_view role) {
  return choice_of<ConvolveMode>({"full", "same", "valid"}, value, role);
}

ConvolveMethod to_method(const Value& value, std::string_view role) {
  return choice_of<ConvolveMethod>({"auto", "direct", "fft"}, value, role);
}

Function along_one(std::string_view name, Array (*apply)(const Array&, const FftOptions&)) {
  return {name, "a, n=, axis=, norm=", [apply](const Call& call) {
            return apply(call.get(0, to_array),
                         {call.find(1, to_integer), call.get_or(2, to_axis, -1),
                          call.get_or(3, to_norm, FftNorm::backward)});
          }};
}

Function along_several(std::string_view name, Array (*apply)(const Array&, const FftnOptions&)) {
  return {name, "a, s=, axes=, norm=", [apply](const Call& call) {
            return apply(call.get(0, to_array),
                         {call.find(1, to_shape), call.get_or(2, to_axes, Axes()),
                          call.get_or(3, to_norm, FftNorm::backward)});
          }};
}

Function frequencies(std::string_view name, Array (*apply)(std::int64_t, double, DType)) {
  return {name, "n, d=, *, dtype=", [apply](const Call& call) {
            return apply(call.get(0, to_integer), call.get_or(1, to_real, 1.0),
                         dtype_or(call, 2, DType::f64));
          }};
}

Function shift(std::string_view name, Array (*apply)(const Array&, const Axes&)) {
  return {name, "x, axes=", [apply](const Call& call) {
            return apply(call.get(0, to_array), call.get_or(1, to_axes, Axes()));
          }};
}

Function sliding(std::string_view name, std::string_view signature,
                 Array (*apply)(const Array&, const Array&, const ConvolveOptions&)) {
  return {name, signature, [apply](const Call& call) {
            return apply(
                call.get(0, to_array), call.get(1, to_array),
                {call.find(2, to_mode), call.get_or(3, to_method, ConvolveMethod::automatic)});
          }};
}

Array call_fftconvolve(const Call& call) {
  return fftconvolve(call.get(0, to_array), call.get(1, to_array),
                     call.get_or(2, to_mode, ConvolveMode::full));
}

}  // namespace

std::vector<Function> signal_functions() {
  // clang-format off
  return {
      along_one("fft", fft), along_one("ifft", ifft),
      along_one("rfft", rfft), along_one("irfft", irfft),
      along_one("hfft", hfft), along_one("ihfft", ihfft),
      along_several("fftn", fftn), along_several("ifftn", ifftn),
      along_several("rfftn", rfftn), along_several("irfftn", irfftn),
      along_several("fft2", fft2), along_several("ifft2", ifft2),
      along_several("rfft2", rfft2), along_several("irfft2", irfft2),
      frequencies("fftfreq", fftfreq), frequencies("rfftfreq", rfftfreq),
      shift("fftshift", fftshift), shift("ifftshift", ifftshift),

      sliding("convolve", "a, v, mode=, method=", convolve),
      sliding("correlate", "a, v, mode=, method=", correlate),
      sliding("convolve2d", "in1, in2, mode=, *, method=", convolve2d),
      sliding("correlate2d", "in1, in2, mode=, *, method=", correlate2d),
      {"fftconvolve", "in1, in2, mode=", call_fftconvolve},
  };
  // clang-format on
}

}  // namespace weft::expression
