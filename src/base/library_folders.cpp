#include "base/library_folders.hpp"

#include <mutex>

namespace weft {
namespace {

struct Folders {
  std::mutex mutex;
  std::vector<std::string> list;
};

// Never destroyed, as a kernel may be compiled after `main` has returned.
Folders& folders() {
  static auto* const instance = new Folders;
  return *instance;
}

}  // namespace

void add_library_folder(const std::string& folder) {
  const std::lock_guard lock(folders().mutex);
  folders().list.push_back(folder + "/");
}

std::vector<std::string> added_library_folders() {
  const std::lock_guard lock(folders().mutex);
  return folders().list;
}

}  // namespace weft
