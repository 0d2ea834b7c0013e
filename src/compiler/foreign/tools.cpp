#include "compiler/foreign/tools.hpp"

#include <algorithm>
#include <spirv/unified1/spirv.hpp>
#if WEFT_WITH_SPIRV_TOOLS
#include <spirv-tools/libspirv.hpp>
#include <spirv-tools/optimizer.hpp>
#endif

#include "base/format.hpp"
#include "base/isolation.hpp"

namespace weft::foreign {

std::string run_tool(std::string_view tool, const std::string& file, std::size_t bytes,
                     const std::function<std::string()>& work) {
  constexpr std::size_t least_seconds = 5, bytes_per_second = 32 << 10, most_seconds = 120;
  const std::size_t seconds = std::min(least_seconds + bytes / bytes_per_second, most_seconds);
  Isolated outcome = run_isolated(work, seconds);
  if (outcome.failure.empty()) return std::move(outcome.result);
  fail(ErrorCode::limit_exceeded, "{}:1:1: error: {} {} on this input{}", file, tool,
       outcome.failure,
       outcome.failure == "crashed" ? ", which is malformed or exceeds its limit on nesting" : "");
}

#if WEFT_WITH_SPIRV_TOOLS

namespace {

/// Keeps the first error in `fault`.
spvtools::MessageConsumer keep_first(std::string& fault) {
  return [&fault](spv_message_level_t level, const char*, const spv_position_t&, const char* text) {
    if (level > SPV_MSG_ERROR || !fault.empty()) return;
    fault = text;
    fault.erase(fault.find_last_not_of('\n') + 1);
  };
}

void validate_here(const Words& words, const std::string& file, int minor, std::string_view when) {
  spvtools::SpirvTools tools(minor == 2 ? SPV_ENV_VULKAN_1_2 : SPV_ENV_VULKAN_1_3);
  std::string fault;
  tools.SetMessageConsumer(keep_first(fault));
  spvtools::ValidatorOptions options;
  options.SetScalarBlockLayout(true);
  if (tools.Validate(words.data(), words.size(), options)) return;
  fail(ErrorCode::invalid_source, "'{}' is not valid for Vulkan 1.{}{}: {}", file, minor, when,
       fault);
}

}  // namespace

void validate(const Words& words, const std::string& file, int minor) {
  run_tool("SPIRV-Tools", file, 4 * words.size(), [&] {
    validate_here(words, file, minor, "");
    return std::string();
  });
}

Words freeze(const Words& words, const std::string& file) {
  const auto work = [&] {
    spvtools::Optimizer optimizer(SPV_ENV_VULKAN_1_3);
    std::string fault;
    optimizer.SetMessageConsumer(keep_first(fault));
    optimizer.RegisterPass(spvtools::CreateFlattenDecorationPass())
        .RegisterPass(spvtools::CreateStripNonSemanticInfoPass())
        .RegisterPass(spvtools::CreateFreezeSpecConstantValuePass())
        .RegisterPass(spvtools::CreateFoldSpecConstantOpAndCompositePass());
    spvtools::OptimizerOptions options;
    options.set_run_validator(false);
    Words frozen;
    if (!optimizer.Run(words.data(), words.size(), &frozen, options)) {
      fail(ErrorCode::invalid_source, "cannot specialize '{}': {}", file, fault);
    }
    validate_here(frozen, file, 3, " with these values of its constants");
    return std::string(bytes_of(frozen));
  };
  return words_of(run_tool("SPIRV-Tools", file, 4 * words.size(), work), file);
}

std::string disassemble(const Words& words, const std::string& file) {
  return run_tool("SPIRV-Tools", file, 4 * words.size(), [&] {
    spvtools::SpirvTools tools(SPV_ENV_VULKAN_1_3);
    std::string fault, text;
    tools.SetMessageConsumer(keep_first(fault));
    constexpr auto style =
        SPV_BINARY_TO_TEXT_OPTION_INDENT | SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES;
    if (tools.Disassemble(words, &text, style)) return text;
    fail(ErrorCode::invalid_source, "cannot disassemble '{}': {}", file, fault);
  });
}

std::string capability_name(std::uint32_t capability) {
  const Words module = {spv::MagicNumber, 0x10000, 0, 1, 0, 2U << 16 | spv::OpCapability,
                        capability};
  std::string text;
  spvtools::SpirvTools(SPV_ENV_VULKAN_1_3)
      .Disassemble(module, &text, SPV_BINARY_TO_TEXT_OPTION_NO_HEADER);
  if (text.empty()) return std::to_string(capability);
  text.pop_back();
  return text.substr(text.rfind(' ') + 1);
}

#else

void refuse_without_tools(const std::string& file) {
  fail(ErrorCode::unsupported, "cannot read '{}': this Weft was built without SPIRV-Tools", file);
}

void validate(const Words& /*words*/, const std::string& file, int /*minor*/) {
  refuse_without_tools(file);
}

Words freeze(const Words& /*words*/, const std::string& file) { refuse_without_tools(file); }

std::string disassemble(const Words& /*words*/, const std::string& file) {
  refuse_without_tools(file);
}

std::string capability_name(std::uint32_t capability) { return std::to_string(capability); }

#endif

}  // namespace weft::foreign
