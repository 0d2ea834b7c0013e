#pragma once

#include <string>
#include <vector>

#include "base/source.hpp"
#include "weft/compile.hpp"

namespace weft::cli {

/// All that goes into a generated header: what a `Shader` refers to, and the types of its
/// variables.
struct Embedding {
  struct Form {
    Target target;
    std::string entry, code;
  };
  struct Prepared {
    std::string entry, profile, bytes;
  };

  std::string scope;  ///< The namespace.
  Language language = Language::wgsl;
  Source source;
  std::string default_entry;
  std::vector<Override> constants;
  std::vector<Form> forms;
  std::vector<Prepared> prepared;
  std::vector<Layout> layouts;
};

/// The C++ text.
std::string header_of(const Embedding& embedding);

}  // namespace weft::cli
