#include <cstring>
#include <spirv-tools/libspirv.hpp>

#include "base/file.hpp"
#include "base/format.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"

namespace weft::cli {
namespace {

constexpr std::size_t header_bytes = 20;

std::vector<std::uint32_t> words_of(const std::string& file) {
  const std::string bytes = read_file(file);
  if (!bytes.starts_with("\x03\x02\x23\x07") && !bytes.starts_with("\x07\x23\x02\x03")) {
    fail(ErrorCode::invalid_argument,
         "'{}' is not SPIR-V: it does not start with the number 0x07230203", file);
  }
  if (bytes.size() < header_bytes || bytes.size() % 4 != 0) {
    fail(ErrorCode::invalid_argument,
         "'{}' is cut short: it has {} bytes, and SPIR-V has a multiple of 4, at least {}", file,
         bytes.size(), header_bytes);
  }
  std::vector<std::uint32_t> words(bytes.size() / 4);
  std::memcpy(words.data(), bytes.data(), bytes.size());
  return words;
}

}  // namespace

void disasm(const std::string& file) {
  const std::vector<std::uint32_t> words = words_of(file);
  spvtools::SpirvTools tools(SPV_ENV_VULKAN_1_3);
  std::string fault;
  tools.SetMessageConsumer(
      [&](spv_message_level_t level, const char*, const spv_position_t&, const char* message) {
        if (level > SPV_MSG_ERROR || !fault.empty()) return;
        fault = message;
        fault.erase(fault.find_last_not_of('\n') + 1);
      });
  std::string text;
  if (!tools.Disassemble(
          words, &text,
          SPV_BINARY_TO_TEXT_OPTION_INDENT | SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES)) {
    fail(ErrorCode::invalid_argument, "cannot disassemble '{}': {}", file, fault);
  }
  print(text);
  if (!tools.Validate(words)) {
    fail(ErrorCode::invalid_argument, "'{}' is not valid for Vulkan 1.3: {}", file, fault);
  }
}

}  // namespace weft::cli
