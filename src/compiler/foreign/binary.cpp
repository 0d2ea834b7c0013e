#include "compiler/foreign/binary.hpp"

#if WEFT_WITH_SPIRV_TOOLS
#include <spirv-tools/libspirv.h>
#endif

#include <memory>
#include <utility>

#include "base/format.hpp"

namespace weft::foreign {
namespace {

#if WEFT_WITH_SPIRV_TOOLS

spv_result_t append(void* list, const spv_parsed_instruction_t* parsed) {
  const int skipped = 1 + (parsed->type_id != 0 ? 1 : 0) + (parsed->result_id != 0 ? 1 : 0);
  Instruction instruction{static_cast<spv::Op>(parsed->opcode), parsed->type_id, parsed->result_id,
                          Words(parsed->words + skipped, parsed->words + parsed->num_words)};
  for (const spv_parsed_operand_t& operand : std::span(parsed->operands, parsed->num_operands)) {
    if (operand.type == SPV_OPERAND_TYPE_ID) instruction.ids.push_back(operand.offset - skipped);
  }
  static_cast<Instructions*>(list)->push_back(std::move(instruction));
  return SPV_SUCCESS;
}

Instructions parse(const Words& words, const std::string& file) {
  const std::unique_ptr<spv_context_t, void (*)(spv_context)> context(
      spvContextCreate(SPV_ENV_VULKAN_1_3), spvContextDestroy);
  Instructions all;
  if (spvBinaryParse(context.get(), &all, words.data(), words.size(), nullptr, append, nullptr) !=
      SPV_SUCCESS) {
    fail(ErrorCode::invalid_source, "'{}' is not valid SPIR-V", file);
  }
  return all;
}

#else

Instructions parse(const Words& /*words*/, const std::string& file) { refuse_without_tools(file); }

#endif

bool is_annotation(spv::Op op) {
  return (op >= spv::OpDecorate && op <= spv::OpGroupMemberDecorate) || op == spv::OpDecorateId ||
         op == spv::OpDecorateString || op == spv::OpMemberDecorateString;
}

bool is_in_preamble(spv::Op op) {
  return (op <= spv::OpCapability && op != spv::OpUndef && op != spv::OpLine &&
          op != spv::OpExtInst) ||
         op == spv::OpExecutionModeId || op == spv::OpModuleProcessed;
}

}  // namespace

std::string Instruction::text(std::size_t first) const {
  std::string result;
  for (std::size_t byte = 4 * first; byte < 4 * operands.size(); ++byte) {
    const auto character = static_cast<char>(operands[byte / 4] >> byte % 4 * 8);
    if (character == '\0') break;
    result += character;
  }
  return result;
}

Binary::Binary(const Words& words, std::string name)
    : file(std::move(name)), version(words.at(1)), generator_(words.at(2)), bound_(words.at(3)) {
  for (Instruction& instruction : parse(words, file)) take(std::move(instruction));
}

void Binary::take(Instruction instruction) {
  const spv::Op op = instruction.op;
  Instructions& section = op == spv::OpFunction || !code.empty()  ? code
                          : is_annotation(op)                     ? annotations
                          : is_in_preamble(op) && globals.empty() ? preamble
                                                                  : globals;
  const Instruction& added = section.emplace_back(std::move(instruction));
  const Words& words = added.operands;
  if (added.result != 0) definitions_[added.result] = &added;
  if (op == spv::OpName) names_[{words[0], whole}] = added.text(1);
  if (op == spv::OpMemberName) names_[{words[0], words[1]}] = added.text(2);
  if (op == spv::OpDecorate) {
    decorations_[{words[0], whole, words[1]}] = words.size() > 2 ? words[2] : 0;
  } else if (op == spv::OpMemberDecorate) {
    decorations_[{words[0], words[1], words[2]}] = words.size() > 3 ? words[3] : 0;
  }
}

Words Binary::words() const {
  Words words = {spv::MagicNumber, version, generator_, bound_, 0};
  for (const Instructions* section : {&preamble, &annotations, &globals, &code}) {
    for (const Instruction& instruction : *section) {
      const std::size_t start = words.size();
      words.push_back(instruction.op);
      if (instruction.type != 0) words.push_back(instruction.type);
      if (instruction.result != 0) words.push_back(instruction.result);
      words.insert(words.end(), instruction.operands.begin(), instruction.operands.end());
      words[start] |= (words.size() - start) << spv::WordCountShift;
    }
  }
  return words;
}

const Instruction& Binary::operator[](Id id) const {
  const auto found = definitions_.find(id);
  if (found != definitions_.end()) return *found->second;
  fail(ErrorCode::invalid_source, "'{}' is not valid SPIR-V: nothing defines %{}", file, id);
}

std::string Binary::name_of(Id id, std::uint32_t member) const {
  const auto found = names_.find({id, member});
  return found == names_.end() ? "" : found->second;
}

std::optional<std::uint32_t> Binary::decoration(Id id, spv::Decoration which,
                                                std::uint32_t member) const {
  const auto found = decorations_.find({id, member, which});
  return found == decorations_.end() ? std::nullopt : std::optional(found->second);
}

std::uint64_t Binary::value_of(Id id) const {
  const Instruction& constant = (*this)[id];
  if (constant.op == spv::OpConstantNull) return 0;
  if (constant.op != spv::OpConstant && constant.op != spv::OpSpecConstant) {
    unsupported("this way of computing a size");
  }
  const Words& words = constant.operands;
  return words.at(0) | (words.size() > 1 ? std::uint64_t{words[1]} << 32 : 0);
}

void Binary::unsupported(std::string_view what) const {
  fail(ErrorCode::unsupported, "'{}': Weft does not support {}", file, what);
}

Id Binary::add(spv::Op op, Id type, Words operands) {
  const Instruction& added =
      globals.emplace_back(Instruction{op, type, new_id(), std::move(operands)});
  definitions_[added.result] = &added;
  return added.result;
}

Id Binary::find_or_add(spv::Op op, Id type, const Words& operands) {
  for (const Instruction& known : globals) {
    if (known.op == op && known.type == type && known.operands == operands) return known.result;
  }
  return add(op, type, operands);
}

}  // namespace weft::foreign
