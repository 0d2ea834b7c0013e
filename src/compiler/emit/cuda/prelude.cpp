#include "compiler/emit/cuda/prelude.hpp"

namespace weft::emit {

std::string cuda_prelude(std::string_view code) {
  struct Part {
    std::string_view file;
    std::string_view mention;  // found in any code that uses the part
  };
  static constexpr Part parts[] = {{"types.cuh", ""},          {"halves.cuh", "f16"},
                                   {"runs.cuh", "_run<"},      {"atomics.cuh", "compare_exchange<"},
                                   {"fractions.cuh", "_of("},  {"trigonometry.cuh", "sine<"},
                                   {"subgroups.cuh", "lanes"}, {"orderings.cuh", "ordered"},
                                   {"tiles.cuh", "units::"}};
  std::string text;
  for (const Part& part : parts) {
    if (code.find(part.mention) == std::string_view::npos) continue;
    text.append(embedded_text(cuda_prelude_files(), part.file)).append("\n");
  }
  return text;
}

}  // namespace weft::emit
