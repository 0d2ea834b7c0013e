#pragma once

#include <string>
#include <vector>

#include "base/library_folders.hpp"
#include "base/process.hpp"

namespace weft {

/// What to put before the name of a CUDA library to find it: first the added folders; then nothing,
/// for the library path; and then the folders of `CUDA_HOME`, `CUDA_PATH` and /usr/local/cuda.
inline std::vector<std::string> cuda_library_folders() {
  std::vector<std::string> folders = added_library_folders();
  folders.emplace_back();
  for (const std::string& root :
       {environment("CUDA_HOME").value_or(""), environment("CUDA_PATH").value_or(""),
        std::string("/usr/local/cuda")}) {
    if (!root.empty()) folders.insert(folders.end(), {root + "/lib64/", root + "/lib/"});
  }
  return folders;
}

}  // namespace weft
