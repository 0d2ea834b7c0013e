#pragma once

#include <string>
#include <vector>

namespace weft {

/// Has `folder` searched first for the libraries that are opened at run time: NVRTC, cuBLAS, cuFFT
/// and the LLVM that a package brings. It does not affect those that are open already.
void add_library_folder(const std::string& folder);

/// Those folders in the order in which they were added, each with a final slash.
std::vector<std::string> added_library_folders();

}  // namespace weft
