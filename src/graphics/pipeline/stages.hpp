#pragma once

#include <string>
#include <vector>

#include "base/source.hpp"
#include "hal/graphics.hpp"
#include "weft/adapter.hpp"

// From the sources of a pipeline to its stages, and to the one list of what they take.

namespace weft::detail {

/// One entry point of a source that holds its imports.
struct StageCode {
  Source source;
  KernelOptions options;
};

/// The vertex stage and, if there is one, the fragment stage. Fills in `options`' entry points.
std::vector<StageCode> find_stages(const StageSource& vertex, const StageSource& fragment,
                                   PipelineOptions& options);

/// Compiles each stage as far as no back end matters, and checks that they fit each other.
std::vector<hal::Stage> translate_stages(const std::vector<StageCode>& code,
                                         const AdapterInfo& adapter);

/// What `stages` take together, where a name is one variable. Fills in their `arguments`, and
/// gives each its share of `unchecked`.
Reflection join_stages(std::vector<hal::Stage>& stages, const std::vector<std::string>& unchecked);

/// A variable's name if it has one, its type and its location, for messages.
std::string description_of(const StageVariable& variable);

}  // namespace weft::detail
