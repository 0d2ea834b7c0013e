#pragma once

#ifndef NOMINMAX
#define NOMINMAX
#endif
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <memory>
#include <string>
#include <string_view>

// Weft's strings are UTF-8 on every system, and Windows takes UTF-16.

namespace weft::windows {

std::wstring widen(std::string_view text);
std::string narrow(std::wstring_view text);

/// A path from the system, with the forward slashes that the rest of Weft looks for.
std::string portable_path(std::wstring_view path);

/// The file of a library, or of the program if `module` is null; empty if the system does not say.
std::string module_path(HMODULE module);

/// `TMPDIR`, or else the user's folder for temporary files.
std::string temporary_folder();

/// The system's words for an error code or an `HRESULT`.
std::string message_of(DWORD code = ::GetLastError());

struct HandleCloser {
  void operator()(HANDLE handle) const { ::CloseHandle(handle); }
};
using Handle = std::unique_ptr<void, HandleCloser>;

/// Takes what a call returned. Either of the two values that mean failure becomes null.
inline Handle own(HANDLE handle) {
  return Handle(handle == INVALID_HANDLE_VALUE ? nullptr : handle);
}

}  // namespace weft::windows
