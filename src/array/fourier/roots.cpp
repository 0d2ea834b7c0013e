#include "array/fourier/roots.hpp"

#include <bit>
#include <cmath>
#include <numbers>
#include <tuple>
#include <vector>

#include "array/fourier/recent.hpp"

namespace weft::arrays::fourier {
namespace {

using Root = std::complex<long double>;

template <class Real>
RawBuffer upload_as(const Device& device, const std::vector<Root>& roots) {
  std::vector<Real> parts;
  for (const Root& root : roots) {
    parts.push_back(static_cast<Real>(root.real()));
    parts.push_back(static_cast<Real>(root.imag()));
  }
  return device.upload(parts, {.label = "roots of unity"});
}

RawBuffer upload(const Device& device, DType precision, const std::vector<Root>& roots) {
  return precision == DType::f32 ? upload_as<float>(device, roots)
                                 : upload_as<double>(device, roots);
}

}  // namespace

Root unit_root(std::int64_t power, std::int64_t order) {
  // The nearest quarter turn is taken out in integers, so the angle that is left is small.
  const std::int64_t quarters = 4 * (power % order);
  const std::int64_t nearest = (quarters + order / 2) / order;
  const long double angle = std::numbers::pi_v<long double> / 2 *
                            static_cast<long double>(quarters - nearest * order) /
                            static_cast<long double>(order);
  Root root(std::cos(angle), -std::sin(angle));
  for (std::int64_t turn = 0; turn < nearest; ++turn) root = {root.imag(), -root.real()};
  return root;
}

Roots roots_of(const Device& device, DType precision, std::int64_t order) {
  // Never destroyed, as a global array may be evaluated after `main` has returned.
  static auto* const known =
      new Recent<std::tuple<Device, DType, std::int64_t>, Roots>(64, 8 << 20);
  const auto bits = static_cast<std::uint32_t>(std::bit_width(std::uint64_t(order)) / 2);
  const std::int64_t fine = std::int64_t{1} << bits;
  const std::uint64_t bytes = (fine + order / fine + 1) * 2 * size_of(precision);
  return known->find({device, precision, order}, bytes, [&] {
    std::vector<Root> roots;
    roots.reserve(fine + order / fine + 1);
    for (std::int64_t power = 0; power < fine; ++power) {
      roots.push_back(unit_root(power, order) - 1.0L);
    }
    for (std::int64_t power = 0; power < order; power += fine) {
      roots.push_back(unit_root(power, order));
    }
    return Roots{upload(device, precision, roots), bits};
  });
}

RawBuffer make_twiddles(const Device& device, DType precision, const Plan& plan) {
  std::vector<Root> roots;
  for (const Stage& stage : plan.stages) {
    if (stage.span == 1) continue;
    const std::int64_t order = std::int64_t{stage.span} * stage.radix;
    for (std::int64_t point = 1; point < stage.radix; ++point) {
      for (int phase = 0; phase < stage.span; ++phase) {
        roots.push_back(unit_root(point * phase, order));
      }
    }
  }
  if (roots.empty()) roots.emplace_back(1);
  return upload(device, precision, roots);
}

}  // namespace weft::arrays::fourier
