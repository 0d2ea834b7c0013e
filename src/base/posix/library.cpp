#include "base/library.hpp"

#include <dlfcn.h>

#include <array>
#include <climits>
#include <cstdlib>
#include <utility>

#include "base/format.hpp"

namespace weft {

Library::Library(std::string name)
    : name_(std::move(name)), handle_(::dlopen(name_.c_str(), RTLD_LAZY | RTLD_LOCAL)) {
  if (handle_ == nullptr) fail(ErrorCode::unsupported, "cannot load {}", ::dlerror());
}

void* Library::find(const char* symbol) const { return ::dlsym(handle_, symbol); }

std::string Library::path_of(const char* symbol) const {
  Dl_info info{};
  std::array<char, PATH_MAX> path{};
  if (::dladdr(require(symbol), &info) == 0 || ::realpath(info.dli_fname, path.data()) == nullptr) {
    return name_;
  }
  return path.data();
}

}  // namespace weft
