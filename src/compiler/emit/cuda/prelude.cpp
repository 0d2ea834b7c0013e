#include "compiler/emit/cuda/prelude.hpp"

#include "base/format.hpp"
#include "compiler/emit/c/prelude.hpp"

namespace weft::emit {

std::string cuda_prelude(std::string_view code) {
  static constexpr PreludePart parts[] = {{"types.cuh", ""},
                                          {"halves.cuh", "f16"},
                                          {"runs.cuh", "_run<"},
                                          {"atomics.cuh", "compare_exchange<"},
                                          {"fractions.cuh", "_of("},
                                          {"trigonometry.cuh", "sine<"},
                                          {"subgroups.cuh", "lanes"},
                                          {"orderings.cuh", "ordered"},
                                          {"roots.cuh", "normal_inverse_root("},
                                          {"tiles.cuh", "units::"}};
  return prelude_for(code, parts, cuda_prelude_files());
}

std::string with_hip_prelude(std::string_view code) {
  static constexpr PreludePart parts[] = {
      {"attributes.hip", ""},      {"types.cuh", ""},
      {"builtins.hip", ""},        {"math.hip", ""},
      {"halves.hip", "f16"},       {"runs.cuh", "_run<"},
      {"atomics.hip", ""},         {"atomics.cuh", "compare_exchange<"},
      {"fractions.cuh", "_of("},   {"trigonometry.cuh", "sine<"},
      {"wavefronts.hip", "lanes"}, {"orderings.hip", "ordered"}};
  return formatted("namespace weft_kernel {{\n\n{}{}\n}}  // namespace weft_kernel\n",
                   prelude_for(code, parts, cuda_prelude_files()), code);
}

}  // namespace weft::emit
