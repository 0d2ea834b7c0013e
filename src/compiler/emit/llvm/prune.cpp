#include <algorithm>
#include <unordered_map>
#include <utility>

#include "compiler/emit/llvm/code.hpp"

// The translator adds whatever might be wanted, such as both the scalar and the vector form of an
// index. It is far quicker to drop the rest here than to have LLVM parse it.

namespace weft::simd {
namespace {

using Kind = Instruction::Kind;

// A rare block gets no longer chain of copies than this.
constexpr int most_sunk_depth = 12;

std::vector<const Instruction*> definitions_in(const Code& code) {
  std::vector<const Instruction*> definitions(code.results);
  for (const BasicBlock& block : code.blocks) {
    for (const Instruction& instruction : block.instructions) {
      definitions[instruction.result] = &instruction;
    }
  }
  return definitions;
}

// Which results and slots some instructions depend on.
class Needs {
 public:
  explicit Needs(const Code& code)
      : results(code.results),
        slots(code.slots.size()),
        definitions_(definitions_in(code)),
        stores_(code.slots.size()) {
    for (const BasicBlock& block : code.blocks) {
      for (const Instruction& instruction : block.instructions) {
        if (instruction.kind == Kind::store) stores_[instruction.slot].push_back(&instruction);
      }
    }
  }

  std::vector<bool> results;
  std::vector<bool> slots;

  void add(const Instruction& root) {
    for (pending_.push_back(&root); !pending_.empty();) {
      const Instruction& instruction = *pending_.back();
      pending_.pop_back();
      for_each_use(instruction.text, [&](std::uint32_t used, std::size_t, std::size_t) {
        if (!results[used]) pending_.push_back(definitions_[used]);
        results[used] = true;
      });
      if (instruction.kind != Kind::load || slots[instruction.slot]) continue;
      slots[instruction.slot] = true;
      const auto& stores = stores_[instruction.slot];
      pending_.insert(pending_.end(), stores.begin(), stores.end());
    }
  }

 private:
  std::vector<const Instruction*> definitions_;
  std::vector<std::vector<const Instruction*>> stores_;
  std::vector<const Instruction*> pending_;
};

// Rebuilds one rare block, with copies of the vector arithmetic that the usual way does not need.
class Sinker {
 public:
  Sinker(Code& code, const std::vector<const Instruction*>& definitions,
         const std::vector<bool>& usual)
      : code_(code), definitions_(definitions), usual_(usual) {}

  std::vector<Instruction> rebuild(const BasicBlock& block) {
    for (const Instruction& instruction : block.instructions) {
      copies_[instruction.result] = instruction.result;
      Instruction copy = instruction;
      copy.text = with_copies(instruction.text, 0);
      built_.push_back(std::move(copy));
    }
    return std::move(built_);
  }

 private:
  std::string with_copies(const std::string& text, int depth) {
    return with_uses(text, [&](std::uint32_t used) { return copy_of(used, depth); });
  }

  std::uint32_t copy_of(std::uint32_t result, int depth) {
    const Instruction& original = *definitions_[result];
    const bool stays = usual_[result] || original.kind != Kind::pure || original.form.lanes == 0;
    if (stays || depth == most_sunk_depth) return result;
    if (const auto found = copies_.find(result); found != copies_.end()) return found->second;
    Instruction copy = original;
    copy.text = with_copies(original.text, depth + 1);
    copy.result = code_.results++;
    built_.push_back(std::move(copy));
    return copies_[result] = built_.back().result;
  }

  Code& code_;
  const std::vector<const Instruction*>& definitions_;
  const std::vector<bool>& usual_;
  std::unordered_map<std::uint32_t, std::uint32_t> copies_;
  std::vector<Instruction> built_;
};

}  // namespace

void Code::prune() {
  Needs needs(*this);
  for (const BasicBlock& block : blocks) {
    for (const Instruction& instruction : block.instructions) {
      if (instruction.kind == Kind::effect) needs.add(instruction);
    }
  }
  for (BasicBlock& block : blocks) {
    std::erase_if(block.instructions, [&](const Instruction& instruction) {
      if (instruction.kind == Kind::store) return !needs.slots[instruction.slot];
      return instruction.kind != Kind::effect && !needs.results[instruction.result];
    });
  }
}

void Code::sink_into_rare_blocks() {
  const std::vector<const Instruction*> definitions = definitions_in(*this);
  std::vector<bool> usual(results);
  // Each use follows its definition, so a pass down the numbers finds all.
  const auto mark = [&](const Instruction& instruction) {
    for_each_use(instruction.text,
                 [&](std::uint32_t used, std::size_t, std::size_t) { usual[used] = true; });
  };
  for (const BasicBlock& block : blocks) {
    for (const Instruction& instruction : block.instructions) {
      if (!block.rare && instruction.kind != Kind::pure) mark(instruction);
    }
  }
  for (std::size_t result = usual.size() - 1; result > 0; --result) {
    if (usual[result] && definitions[result]->kind == Kind::pure) mark(*definitions[result]);
  }
  std::vector<std::pair<BasicBlock*, std::vector<Instruction>>> rebuilt;
  for (BasicBlock& block : blocks) {
    if (block.rare) rebuilt.emplace_back(&block, Sinker(*this, definitions, usual).rebuild(block));
  }
  for (auto& [block, instructions] : rebuilt) block->instructions = std::move(instructions);
  prune();
}

}  // namespace weft::simd
