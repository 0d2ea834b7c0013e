#include "compiler/emit/msl/prelude.hpp"

#include "compiler/emit/c/prelude.hpp"

namespace weft::msl {

std::string prelude(std::string_view code) {
  static constexpr emit::PreludePart parts[] = {{"types.metal", ""},
                                                {"vectors.metal", "_native"},
                                                {"runs.metal", "run_of<"},
                                                {"atomics.metal", "compare_exchange<"},
                                                {"real_atomics.metal", "atomic_add_real("},
                                                {"orderings.metal", "ordered_in_"},
                                                {"fractions.metal", "_of("},
                                                {"ballot.metal", "ballot("}};
  return emit::prelude_for(code, parts, prelude_files());
}

}  // namespace weft::msl
