#include <algorithm>
#include <spirv/unified1/spirv.hpp>

#include "base/format.hpp"
#include "compiler/foreign/tools.hpp"
#include "compiler/language.hpp"

namespace weft::foreign {
namespace {

constexpr std::size_t header_bytes = 20;
constexpr std::size_t most_bytes = std::size_t{1} << 26;

}  // namespace

Words words_of(std::string_view bytes, const std::string& file) {
  if (!starts_as_spirv(bytes)) {
    fail(ErrorCode::invalid_source,
         "'{}' is not SPIR-V: it does not start with the number 0x07230203", file);
  }
  if (bytes.size() < header_bytes || bytes.size() % 4 != 0) {
    fail(ErrorCode::invalid_source,
         "'{}' is cut short: it has {} bytes, and SPIR-V has a multiple of 4, at least {}", file,
         bytes.size(), header_bytes);
  }
  if (bytes.size() > most_bytes) {
    fail(ErrorCode::limit_exceeded, "'{}': the limit on SPIR-V's size in bytes ({}) is exceeded",
         file, most_bytes);
  }
  Words words(bytes.size() / 4);
  char* const first = reinterpret_cast<char*>(words.data());
  bytes.copy(first, bytes.size());
  if (words[0] == spv::MagicNumber) return words;
  for (char* word = first; word != first + bytes.size(); word += 4) std::reverse(word, word + 4);
  return words;
}

}  // namespace weft::foreign
