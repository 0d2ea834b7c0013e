#include "array/fourier/chirp.hpp"

#include <tuple>

#include "array/evaluation/kernel_table.hpp"
#include "array/fourier/lengths.hpp"
#include "array/fourier/recent.hpp"
#include "array/fourier/roots.hpp"
#include "array/fourier/scalars.hpp"
#include "array/fourier/transform.hpp"

namespace weft::arrays::fourier {
namespace {

Chirp make_chirp(const Device& device, DType precision, std::int64_t length, std::int64_t points) {
  const bool wide = is_wide({points});
  const Roots roots = roots_of(device, precision, 2 * length);
  const End values = make_lines(device, precision, {}, length);
  const End wrapped = make_lines(device, precision, {}, points);
  Scalars parameters(wide);
  parameters.indices({roots.bits, length, points});
  library_kernel(device, "chirp", type_prelude(precision, wide),
                 {"fft_roots.wgsl", "fft_chirp.wgsl"})
      .run({.threads = points}, {{"params", parameters.all()},
                                 {"roots", roots.table},
                                 {"chirp", values.buffer},
                                 {"wrapped", wrapped.buffer}});

  End spectrum = make_lines(device, precision, {}, points);
  spectrum.conjugate = true;
  run_transform(device, {.precision = precision,
                         .length = points,
                         .source = wrapped,
                         .sink = spectrum,
                         .scale = 1.0 / static_cast<double>(points)});
  return {values.buffer, spectrum.buffer};
}

}  // namespace

Chirp chirp_for(const Device& device, DType precision, std::int64_t length) {
  using Key = std::tuple<Device, DType, std::int64_t>;
  // Never destroyed, as a global array may be evaluated after `main` has returned.
  static auto* const known = new Recent<Key, Chirp>(64, 64 << 20);
  const std::int64_t points = fast_length(2 * length - 1);
  return known->find({device, precision, length}, 2 * size_of(precision) * (length + points),
                     [&] { return make_chirp(device, precision, length, points); });
}

}  // namespace weft::arrays::fourier
