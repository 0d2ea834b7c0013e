#pragma once

#include <cstdint>
#include <vector>

#include "array/graph/primitive.hpp"

// A transform of an array, as one step for each of its axes.

namespace weft::arrays::fourier {

/// What a step takes and gives.
enum class StepKind : std::uint8_t {
  complex,    ///< Real or complex elements to complex ones.
  from_real,  ///< Real elements to the first half of their spectrum.
  to_real,    ///< The first half of a Hermitian sequence to real elements.
};

/// A transform along one axis.
struct Step {
  StepKind kind = StepKind::complex;
  int axis = 0;
  std::int64_t length = 1;  ///< Of the whole transform; the input is cut or padded with zeros.

  /// The length of the axis afterwards.
  std::int64_t results() const { return kind == StepKind::from_real ? length / 2 + 1 : length; }
  bool operator==(const Step&) const = default;
};

/// A whole transform. Only the first step may be `from_real`, and only the last `to_real`.
struct Steps {
  DType precision = DType::f32;
  std::vector<Step> list;
  bool inverse = false;  ///< Whether the exponents are positive.
  double scale = 1;
};

/// Queues the transform of `input`, which is not empty, into `output` in C order. The caller holds
/// `lock_graph`.
void run_steps(const Device& device, const Steps& steps, const Placed& input,
               const RawBuffer& output);

}  // namespace weft::arrays::fourier
