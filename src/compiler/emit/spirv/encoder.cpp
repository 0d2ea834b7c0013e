#include "compiler/emit/spirv/encoder.hpp"

#include "base/format.hpp"

namespace weft::spirv {
namespace {

constexpr std::uint32_t version_1_5 = 0x10500;
constexpr std::size_t max_instruction_words = 0xffff;
constexpr Id max_bound = 0x3fffff;
// A name is only an aid, so one that is absurdly long is left out.
constexpr std::size_t max_name_bytes = 4096;

}  // namespace

void append(Words& to, spv::Op op, Operands first, Operands rest) {
  const std::size_t size = 1 + first.size() + rest.size();
  if (size > max_instruction_words) {
    fail(ErrorCode::limit_exceeded,
         "a list of {} values exceeds SPIR-V's limit of {} words in one instruction", size - 1,
         max_instruction_words);
  }
  to.push_back(static_cast<std::uint32_t>(size) << spv::WordCountShift | op);
  for (const std::uint32_t word : first) to.push_back(word);
  for (const std::uint32_t word : rest) to.push_back(word);
}

Words encode_string(std::string_view text) {
  Words words(text.size() / 4 + 1);
  for (std::size_t i = 0; i < text.size(); ++i) {
    words[i / 4] |= std::uint32_t{static_cast<unsigned char>(text[i])} << (i % 4 * 8);
  }
  return words;
}

Id Encoder::declare_once(spv::Op op, Id type, Operands operands) {
  key_.assign({static_cast<char32_t>(op), type});
  for (const std::uint32_t word : operands) key_.push_back(word);
  Id& id = declared_[key_];
  if (id != 0) return id;
  id = new_id();
  if (type == 0) {
    append(declarations_, op, {id}, operands);
  } else {
    append(declarations_, op, {type, id}, operands);
  }
  return id;
}

Id Encoder::distinct_type(spv::Op op, Operands operands) {
  const Id id = new_id();
  append(declarations_, op, {id}, operands);
  return id;
}

Id Encoder::variable(spv::StorageClass storage, Id type, Id initializer) {
  const Id id = new_id();
  Words operands{pointer(storage, type), id, storage};
  if (initializer != 0) operands.push_back(initializer);
  append(declarations_, spv::OpVariable, operands);
  interface_.push_back(id);
  return id;
}

void Encoder::name(Id target, std::string_view text) {
  if (text.empty() || text.size() > max_name_bytes) return;
  append(names_, spv::OpName, {target}, encode_string(text));
}

void Encoder::name_member(Id structure, std::uint32_t member, std::string_view text) {
  if (text.size() > max_name_bytes) return;
  append(names_, spv::OpMemberName, {structure, member}, encode_string(text));
}

void Encoder::decorate(Id target, spv::Decoration decoration, Operands values) {
  append(decorations_, spv::OpDecorate, {target, decoration}, values);
}

void Encoder::decorate_member(Id structure, std::uint32_t member, spv::Decoration decoration,
                              Operands values) {
  append(decorations_, spv::OpMemberDecorate, {structure, member, decoration}, values);
}

void Encoder::mode(spv::ExecutionMode mode, Operands values) {
  append(modes_, spv::OpExecutionMode, {entry, mode}, values);
}

Words Encoder::finish(spv::ExecutionModel model, std::string_view entry_name) const {
  if (bound_ > max_bound) {
    fail(ErrorCode::limit_exceeded, "{} needs {} values, and SPIR-V's limit is {}", entry_name,
         bound_, max_bound);
  }
  Words words{spv::MagicNumber, version_1_5, 0, bound_, 0};
  for (const spv::Capability capability : capabilities_) {
    append(words, spv::OpCapability, {capability});
  }
  for (const std::string_view extension : extensions_) {
    append(words, spv::OpExtension, encode_string(extension));
  }
  append(words, spv::OpExtInstImport, {glsl}, encode_string("GLSL.std.450"));
  const spv::AddressingModel addressing =
      capabilities_.contains(spv::CapabilityPhysicalStorageBufferAddresses)
          ? spv::AddressingModelPhysicalStorageBuffer64
          : spv::AddressingModelLogical;
  append(words, spv::OpMemoryModel,
         {addressing, has_vulkan_model() ? spv::MemoryModelVulkan : spv::MemoryModelGLSL450});
  Words entry_point = encode_string(entry_name);
  entry_point.insert(entry_point.end(), interface_.begin(), interface_.end());
  append(words, spv::OpEntryPoint, {model, entry}, entry_point);
  for (const Words* section : {&modes_, &names_, &decorations_, &declarations_, &functions}) {
    words.insert(words.end(), section->begin(), section->end());
  }
  return words;
}

}  // namespace weft::spirv
