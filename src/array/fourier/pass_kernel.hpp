#pragma once

#include <cstdint>
#include <string>

#include "array/fourier/plan.hpp"
#include "weft/device.hpp"

namespace weft::arrays::fourier {

/// How the elements at one end of a transform make its points, as in kernels/fourier/fft_ends.wgsl.
enum class Form : std::uint8_t { plain, hermitian, pairs, folded };

/// What a kernel knows of one of its ends.
struct EndForm {
  Form form = Form::plain;
  bool real = false;     ///< Whether the elements are.
  bool partial = false;  ///< Whether some positions are not stored.
  bool weighted = false;
  int gap = 0;  ///< The elements from one line to the next, or 0 if it is a parameter.

  bool operator==(const EndForm&) const = default;
};

/// All that the kernel of a pass depends on.
struct PassForm {
  DType precision = DType::f32;
  LineForm line;
  EndForm source;
  EndForm sink;
  int rank = 1;           ///< The axes that number the lines.
  bool wide = false;      ///< Whether positions need 64 bits.
  bool twisted = false;   ///< Whether the points take the factors between two passes.
  bool streams = false;   ///< Whether an invocation's turns in lanes take neighbouring lines.
  bool unfolds = false;   ///< As in `Transform`.
  bool in_place = false;  ///< Whether the source is in the sink's buffer.
  Tuning tuning;

  bool operator==(const PassForm&) const = default;
};

/// A compiled pass.
struct PassKernel {
  Kernel kernel;
  RawBuffer twiddles;
  int lines = 1;  ///< In a workgroup.
};

/// The kernel for `form`, made if it has not been used lately. The caller holds `lock_graph`.
PassKernel pass_kernel(const Device& device, const PassForm& form);

/// The declarations of `Real` and `Index`, which every kernel of kernels/fourier needs.
std::string type_prelude(DType precision, bool wide);

}  // namespace weft::arrays::fourier
