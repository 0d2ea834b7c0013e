#include "base/library.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "base/format.hpp"
#include "base/process.hpp"
#include "base/windows/api.hpp"

namespace weft {
namespace {

// The system's own search would also take a library from the working folder.
HMODULE load(const std::wstring& path) {
  if (path.find(L'\\') != std::wstring::npos) return ::LoadLibraryW(path.c_str());
  if (HMODULE found = ::LoadLibraryExW(path.c_str(), nullptr, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS)) {
    return found;
  }
  const std::optional<std::string> folders = environment("PATH");
  std::array<wchar_t, 1024> whole{};
  const DWORD length = !folders ? 0
                                : ::SearchPathW(windows::widen(*folders).c_str(), path.c_str(),
                                                L".dll", whole.size(), whole.data(), nullptr);
  if (length != 0 && length < whole.size()) {
    return ::LoadLibraryExW(whole.data(), nullptr, LOAD_WITH_ALTERED_SEARCH_PATH);
  }
  ::SetLastError(ERROR_MOD_NOT_FOUND);
  return nullptr;
}

}  // namespace

Library::Library(std::string name) : name_(std::move(name)) {
  std::wstring path = windows::widen(name_);
  std::ranges::replace(path, L'/', L'\\');
  DWORD mode = 0;
  ::SetThreadErrorMode(SEM_FAILCRITICALERRORS, &mode);  // Or else a failure may open a dialog.
  handle_ = load(path);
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
