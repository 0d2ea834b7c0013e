#include "base/library.hpp"

#include <algorithm>
#include <utility>

#include "base/format.hpp"
#include "base/windows/api.hpp"

namespace weft {

Library::Library(std::string name) : name_(std::move(name)) {
  std::wstring path = windows::widen(name_);
  std::ranges::replace(path, L'/', L'\\');
  DWORD mode = 0;
  ::SetThreadErrorMode(SEM_FAILCRITICALERRORS, &mode);  // Or else a failure may open a dialog.
  handle_ = ::LoadLibraryW(path.c_str());
  const DWORD cause = ::GetLastError();
  ::SetThreadErrorMode(mode, nullptr);
  if (handle_ == nullptr) {
    fail(ErrorCode::unsupported, "cannot load {}: {}", name_, windows::message_of(cause));
  }
}

void* Library::find(const char* symbol) const {
  return reinterpret_cast<void*>(::GetProcAddress(static_cast<HMODULE>(handle_), symbol));
}

std::string Library::path_of(const char* symbol) const {
  require(symbol);
  const std::string path = windows::module_path(static_cast<HMODULE>(handle_));
  return path.empty() ? name_ : path;
}

}  // namespace weft
