#include "base/windows/api.hpp"

#include <algorithm>
#include <array>

#include "base/format.hpp"
#include "base/process.hpp"

namespace weft::windows {
namespace {

constexpr DWORD longest_path = 32768;

}  // namespace

std::wstring widen(std::string_view text) {
  std::wstring wide(text.size(), L'\0');
  const auto size = static_cast<int>(text.size());
  wide.resize(::MultiByteToWideChar(CP_UTF8, 0, text.data(), size, wide.data(), size));
  return wide;
}

std::string narrow(std::wstring_view text) {
  std::string bytes(3 * text.size(), '\0');
  bytes.resize(::WideCharToMultiByte(CP_UTF8, 0, text.data(), static_cast<int>(text.size()),
                                     bytes.data(), static_cast<int>(bytes.size()), nullptr,
                                     nullptr));
  return bytes;
}

std::string portable_path(std::wstring_view path) {
  std::string text = narrow(path);
  std::ranges::replace(text, '\\', '/');
  return text;
}

std::string module_path(HMODULE module) {
  std::wstring path(longest_path, L'\0');
  path.resize(::GetModuleFileNameW(module, path.data(), longest_path));
  return portable_path(path);
}

std::string temporary_folder() {
  if (auto folder = environment("TMPDIR")) return *folder;
  std::wstring path(longest_path, L'\0');
  path.resize(::GetTempPathW(longest_path, path.data()));
  if (path.empty()) return ".";
  path.pop_back();
  return portable_path(path);
}

std::string message_of(DWORD code) {
  std::array<wchar_t, 512> words{};
  const DWORD length = ::FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS,
                                        nullptr, code, 0, words.data(), words.size(), nullptr);
  std::string text = narrow({words.data(), length});
  text.erase(text.find_last_not_of(". \r\n") + 1);
  return text.empty() ? formatted("error {:#x}", code) : text;
}

}  // namespace weft::windows
