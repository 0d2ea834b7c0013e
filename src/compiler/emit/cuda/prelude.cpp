#include "compiler/emit/cuda/prelude.hpp"

#include "compiler/emit/c/prelude.hpp"

namespace weft::emit {

std::string cuda_prelude(std::string_view code) {
  static constexpr PreludePart parts[] = {
      {"types.cuh", ""},          {"halves.cuh", "f16"},
      {"runs.cuh", "_run<"},      {"atomics.cuh", "compare_exchange<"},
      {"fractions.cuh", "_of("},  {"trigonometry.cuh", "sine<"},
      {"subgroups.cuh", "lanes"}, {"orderings.cuh", "ordered"},
      {"tiles.cuh", "units::"}};
  return prelude_for(code, parts, cuda_prelude_files());
}

}  // namespace weft::emit
