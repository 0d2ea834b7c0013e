#include "backends/vulkan/listed_value.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "compiler/foreign/binary.hpp"

namespace weft::vulkan {
namespace {

using foreign::Id;
using foreign::Instruction;
using foreign::Words;

/// Changes one stage. The emitter declares push constants as one array of words, and loads them one
/// by one.
class Editor {
 public:
  Editor(const Words& words, const ListedValue& value) : binary_(words, "a stage"), value_(value) {
    const auto found = std::ranges::find_if(binary_.globals, [](const Instruction& one) {
      return one.op == spv::OpVariable && one.operands[0] == spv::StorageClassPushConstant;
    });
    if (found != binary_.globals.end()) constants_ = found->result;
  }

  Words words() const { return binary_.words(); }

  /// Makes the loads of the value read the list, and says whether there were any.
  bool redirect_loads() {
    std::unordered_map<Id, std::uint32_t> pointers;  // To a word of the value, and its number.
    for (place_ = binary_.code.begin(); place_ != binary_.code.end(); ++place_) {
      const Words& operands = place_->operands;
      if (place_->op == spv::OpAccessChain && operands[0] == constants_) {
        const std::uint64_t byte = 4 * binary_.value_of(operands.back());
        if (byte < value_.offset || byte >= value_.offset + value_.size) continue;
        pointers[place_->result] = (byte - value_.offset) / 4;
      } else if (place_->op == spv::OpLoad && pointers.contains(operands[0])) {
        const std::uint32_t word = pointers[operands[0]];
        *place_ = {spv::OpCompositeExtract, u32_, place_->result, {load_quad(word / 4), word % 4}};
      }
    }
    return !pointers.empty();
  }

  /// Makes a vertex stage tell the fragment stage which draw this is.
  void pass_number_on() {
    const Id output = add_variable(spv::StorageClassOutput);
    decorate({output, spv::DecorationLocation, value_.location});
    place_ = std::ranges::find(binary_.code, entry().operands[1], &Instruction::result);
    while (place_->op == spv::OpFunction || place_->op == spv::OpLabel ||
           place_->op == spv::OpVariable) {
      ++place_;
    }
    const Id number = load_number();
    binary_.code.insert(place_, {.op = spv::OpStore, .operands = {output, number}});
  }

 private:
  Instruction& entry() {
    return *std::ranges::find(binary_.preamble, spv::OpEntryPoint, &Instruction::op);
  }

  void decorate(Words operands, spv::Op op = spv::OpDecorate) {
    binary_.annotations.push_back({.op = op, .operands = std::move(operands)});
  }

  void require(spv::Capability capability) {
    const auto declares = [&](const Instruction& one) {
      return one.op == spv::OpCapability && one.operands[0] == capability;
    };
    if (std::ranges::any_of(binary_.preamble, declares)) return;
    binary_.preamble.push_front({.op = spv::OpCapability, .operands = {capability}});
  }

  Id pointer(spv::StorageClass storage, Id type) {
    return binary_.find_or_add(spv::OpTypePointer, 0, {storage, type});
  }

  Id add_variable(spv::StorageClass storage) {
    return entry().operands.emplace_back(
        binary_.add(spv::OpVariable, pointer(storage, u32_), {storage}));
  }

  /// Puts an instruction before the one at `place_`.
  Id add(spv::Op op, Id type, Words operands) {
    return binary_.code.insert(place_, {op, type, binary_.new_id(), std::move(operands)})->result;
  }

  Id load_number() {
    if (number_ != 0) return add(spv::OpLoad, u32_, {number_});
    number_ = add_variable(spv::StorageClassInput);
    if (entry().operands[0] == spv::ExecutionModelVertex) {
      require(spv::CapabilityDrawParameters);
      decorate({number_, spv::DecorationBuiltIn, spv::BuiltInDrawIndex});
    } else {
      decorate({number_, spv::DecorationLocation, value_.location});
      decorate({number_, spv::DecorationFlat});
    }
    return add(spv::OpLoad, u32_, {number_});
  }

  Id load_constant(std::uint32_t offset) {
    const Id word = add(spv::OpAccessChain, pointer(spv::StorageClassPushConstant, u32_),
                        {constants_, binary_.u32(0), binary_.u32(offset / 4)});
    return add(spv::OpLoad, u32_, {word});
  }

  /// Four words of this draw's value. The driver merges the loads that repeat.
  Id load_quad(std::uint32_t index) {
    constexpr spv::StorageClass memory = spv::StorageClassPhysicalStorageBuffer;
    const Id pair = binary_.find_or_add(spv::OpTypeVector, 0, {u32_, 2});
    const Id quad = binary_.find_or_add(spv::OpTypeVector, 0, {u32_, 4});
    const Id u64 = binary_.find_or_add(spv::OpTypeInt, 0, {64, 0});
    if (block_ == 0) {
      require(spv::CapabilityInt64);
      block_ = binary_.add(spv::OpTypeStruct, 0, {quad});
      decorate({block_, spv::DecorationBlock});
      decorate({block_, 0, spv::DecorationOffset, 0}, spv::OpMemberDecorate);
      decorate({block_, 0, spv::DecorationNonWritable}, spv::OpMemberDecorate);
    }
    const Id halves =
        add(spv::OpCompositeConstruct, pair,
            {load_constant(value_.address_offset), load_constant(value_.address_offset + 4)});
    const Id start = add(spv::OpIMul, u32_, {load_number(), binary_.u32(value_.stride)});
    const Id offset = add(spv::OpIAdd, u32_, {start, binary_.u32(16 * index)});
    const Id address =
        add(spv::OpIAdd, u64,
            {add(spv::OpBitcast, u64, {halves}), add(spv::OpUConvert, u64, {offset})});
    const Id whole = add(spv::OpConvertUToPtr, pointer(memory, block_), {address});
    const Id member = add(spv::OpAccessChain, pointer(memory, quad), {whole, binary_.u32(0)});
    return add(spv::OpLoad, quad, {member, spv::MemoryAccessAlignedMask, 16});
  }

  foreign::Binary binary_;
  const ListedValue& value_;
  foreign::Instructions::iterator place_;
  Id u32_ = binary_.u32_type();
  Id constants_ = 0, number_ = 0, block_ = 0;
};

}  // namespace

std::vector<Words> read_from_list(const std::vector<Words>& stages, const ListedValue& value) {
  Editor vertex(stages.front(), value);
  vertex.redirect_loads();
  if (stages.size() == 1) return {vertex.words()};
  Editor fragment(stages.back(), value);
  if (fragment.redirect_loads()) vertex.pass_number_on();
  return {vertex.words(), fragment.words()};
}

}  // namespace weft::vulkan
