#include "compiler/emit/llvm/barriers.hpp"

#include <map>
#include <utility>
#include <vector>

#include "base/format.hpp"

namespace weft::simd {
namespace {

using Exit = BasicBlock::Exit;
using Kind = Instruction::Kind;

// The blocks that write a slot or a result, and those that read what an earlier block left in it.
struct Traffic {
  std::vector<Label> writers;
  std::vector<Label> readers;

  void read(Label block) {
    const auto ends_in_it = [&](const auto& list) { return !list.empty() && list.back() == block; };
    if (!ends_in_it(writers) && !ends_in_it(readers)) readers.push_back(block);
  }
};

class Saver {
 public:
  Saver(Code& code, Workspace& workspace)
      : code_(code),
        workspace_(workspace),
        predecessors_(code.blocks.size()),
        live_(code.blocks.size()),
        written_(code.blocks.size()),
        changed_(code.blocks.size()),
        saves_(code.blocks.size()),
        restores_(code.blocks.size()) {}

  void run() {
    std::vector<Traffic> slots(code_.slots.size()), results(code_.results);
    std::vector<Form> forms(code_.results);
    for (Label label = 0; label < code_.blocks.size(); ++label) {
      const BasicBlock& block = code_.blocks[label];
      for (const Label successor : block.successors) predecessors_[successor].push_back(label);
      for (const Instruction& instruction : block.instructions) {
        for_each_use(instruction.text, [&](std::uint32_t used, std::size_t, std::size_t) {
          results[used].read(label);
        });
        if (instruction.kind == Kind::load) slots[instruction.slot].read(label);
        if (instruction.kind == Kind::store) slots[instruction.slot].writers.push_back(label);
        if (instruction.result != 0) results[instruction.result].writers.push_back(label);
        forms[instruction.result] = instruction.form;
      }
    }
    for (Slot slot = 0; slot < slots.size(); ++slot) {
      if (const auto barriers = barriers_within(slots[slot]); !barriers.empty()) {
        save(slot, slots[slot], barriers);
      }
    }
    for (std::uint32_t result = 1; result < results.size(); ++result) {
      if (const auto barriers = barriers_within(results[result]); !barriers.empty()) {
        save(demoted_[result] = code_.slot(forms[result]), results[result], barriers);
      }
    }
    for (Label label = 0; label < code_.blocks.size(); ++label) rebuild(label);
  }

 private:
  // The blocks that end in a barrier which the value must outlive.
  std::vector<Label> barriers_within(const Traffic& traffic) {
    ++stamp_;
    for (const Label writer : traffic.writers) written_[writer] = stamp_;
    std::vector<Label> barriers, pending = traffic.readers;
    for (const Label reader : pending) live_[reader] = stamp_;
    while (!pending.empty()) {
      const Label label = pending.back();
      pending.pop_back();
      for (const Label before : predecessors_[label]) {
        if (code_.blocks[before].exit == Exit::barrier) barriers.push_back(before);
        if (written_[before] != stamp_ && std::exchange(live_[before], stamp_) != stamp_) {
          pending.push_back(before);
        }
      }
    }
    return barriers;
  }

  // Only a barrier that a write can reach directly need save the value.
  void save(Slot slot, const Traffic& traffic, const std::vector<Label>& barriers) {
    for (std::vector<Label> pending = traffic.writers; !pending.empty();) {
      const Label label = pending.back();
      pending.pop_back();
      const BasicBlock& block = code_.blocks[label];
      if (std::exchange(changed_[label], stamp_) == stamp_ || block.exit == Exit::barrier) continue;
      pending.insert(pending.end(), block.successors.begin(), block.successors.end());
    }
    const std::uint64_t offset = workspace_.reserve(code_.slots[slot].bytes());
    for (const Label barrier : barriers) {
      if (changed_[barrier] == stamp_) saves_[barrier].emplace_back(slot, offset);
      restores_[code_.blocks[barrier].successors[0]].emplace_back(slot, offset);
    }
  }

  void rebuild(Label label) {
    BasicBlock& block = code_.blocks[label];
    if (!block.reached) return;
    const Exit exit = std::exchange(block.exit, Exit::open);
    std::vector<Instruction> instructions = std::exchange(block.instructions, {});
    code_.start(label);
    for (const auto& [slot, offset] : restores_[label]) {
      code_.store(slot, code_.read(code_.slots[slot], code_.offset(Workspace::own(), offset)));
    }
    for (Instruction& instruction : instructions) {
      instruction.text = with_uses(instruction.text, [&](std::uint32_t used) {
        const auto found = demoted_.find(used);
        if (found == demoted_.end()) return used;
        code_.load(found->second);
        return block.instructions.back().result;
      });
      const auto found = demoted_.find(instruction.result);
      block.instructions.push_back(std::move(instruction));
      if (found == demoted_.end()) continue;
      code_.store(found->second, {code_.slots[found->second], formatted("%v{}", found->first)});
    }
    for (const auto& [slot, offset] : saves_[label]) {
      code_.write(code_.offset(Workspace::own(), offset), code_.load(slot));
    }
    block.exit = exit;
  }

  using Moves = std::vector<std::pair<Slot, std::uint64_t>>;

  Code& code_;
  Workspace& workspace_;
  std::vector<std::vector<Label>> predecessors_;
  // For each block, the stamp of the last value that is live at its start, that it writes, and that
  // may differ from its saved copy at its end.
  std::vector<std::uint32_t> live_, written_, changed_;
  std::uint32_t stamp_ = 0;
  std::vector<Moves> saves_, restores_;
  std::map<std::uint32_t, Slot> demoted_;  // The results that go through a slot.
};

}  // namespace

void save_across_barriers(Code& code, Workspace& workspace) {
  Saver(code, workspace).run();
  code.prune();
}

}  // namespace weft::simd
