#pragma once

#include <span>
#include <string>

#include "array/codegen/parameters.hpp"
#include "array/schedule/schedule.hpp"

namespace weft::arrays {

/// All that a kernel's source depends on.
struct KernelSpec {
  KernelForm form;
  PortForm output;
  std::span<const PortForm> inputs;
  std::span<const Step> steps;

  /// Bytes that are equal only for equal specs.
  std::string key() const;
};

/// A kernel as WGSL.
struct KernelSource {
  std::string file;  ///< A name that says what it does, such as "sum(subtract,square).f32".
  std::string text;
  std::string entry;  ///< Empty if there is only one.
};

/// A generated prelude, followed by the files of kernels/ that the spec calls for.
KernelSource generate(const KernelSpec& spec, const Parameters& parameters);

}  // namespace weft::arrays
