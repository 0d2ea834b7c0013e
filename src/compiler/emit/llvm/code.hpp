#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// LLVM's textual IR, as blocks of instructions that can still be pruned and split.

namespace weft::simd {

/// The types of LLVM that a register's lanes can have.
enum class Element : std::uint8_t { i1, i8, i16, i32, i64, half, f32, f64, pointer };

/// The integer type of `bytes` bytes.
Element integer_element(std::uint64_t bytes);

/// A type of LLVM.
struct Form {
  Element element = Element::i1;
  std::uint32_t lanes = 0;  ///< 0 for a scalar.

  bool operator==(const Form&) const = default;
  Form with(Element other) const { return {other, lanes}; }
  bool is_float() const { return element >= Element::half && element <= Element::f64; }
  std::uint64_t element_bytes() const;
  std::uint64_t bytes() const { return element_bytes() * (lanes == 0 ? 1 : lanes); }
  std::string text() const;
};

/// A register or a constant; false if it is neither.
struct Operand {
  Form form;
  std::string name;

  explicit operator bool() const { return !name.empty(); }
  bool is_literal() const { return name[0] != '%'; }
  /// The type and the name, as an instruction takes them.
  std::string typed() const { return form.text() + " " + name; }
};

/// The constant with `bits` in each lane.
Operand literal(Form form, std::uint64_t bits);
inline Operand literal32(std::uint64_t bits) { return literal({Element::i32}, bits); }
inline Operand literal64(std::uint64_t bits) { return literal({Element::i64}, bits); }
/// The vector of `count` integers that starts at 0 and rises by `step`.
Operand staircase(Element element, std::uint32_t count, std::uint64_t step);

/// The number of a block.
using Label = std::uint32_t;
/// The number of a variable that becomes a register.
using Slot = std::uint32_t;

/// One line of a block. Its result is `%v` and a number; nothing else in its text looks like that.
struct Instruction {
  /// `read` may be dropped but not moved. `load` and `store` are of slots.
  enum class Kind : std::uint8_t { pure, read, effect, load, store };

  Kind kind = Kind::effect;
  std::uint32_t result = 0;  ///< 0 if there is none.
  Slot slot = 0;
  Form form;  ///< Of the result.
  std::string text;
};

/// A basic block.
struct BasicBlock {
  /// After a `barrier`, the one successor is where the gang resumes.
  enum class Exit : std::uint8_t { open, branch, barrier, finish };

  std::vector<Instruction> instructions;  ///< With the branch, if the exit is one.
  std::vector<Label> successors;
  Exit exit = Exit::open;
  bool reached = false;
  bool rare = false;  ///< Whether it is the slow way round an access.
};

/// Calls `visit(number, start, end)` for each result that `text` names.
template <class Visit>
void for_each_use(std::string_view text, const Visit& visit) {
  for (std::size_t start = text.find("%v"); start != text.npos;) {
    std::size_t end = start + 2;
    std::uint32_t number = 0;
    for (; end < text.size() && text[end] >= '0' && text[end] <= '9'; ++end) {
      number = number * 10 + (text[end] - '0');
    }
    visit(number, start, end);
    start = text.find("%v", end);
  }
}

/// `text`, with each result's number replaced by what `rename` gives for it.
template <class Rename>
std::string with_uses(std::string_view text, const Rename& rename) {
  std::string result;
  std::size_t done = 0;
  for_each_use(text, [&](std::uint32_t used, std::size_t start, std::size_t end) {
    result.append(text.substr(done, start - done)).append("%v" + std::to_string(rename(used)));
    done = end;
  });
  return result.append(text.substr(done));
}

/// What one gang of invocations runs. It starts in block 0.
class Code {
 public:
  Code();

  std::vector<BasicBlock> blocks;
  std::vector<Form> slots;
  bool converts_halves = true;  ///< Whether the processor converts between f16 and f32.
  bool fuses = true;            ///< Whether it has a fused multiply-add.
  std::uint32_t results = 1;    ///< More than the number of any result.

  /// A block that nothing leads to yet.
  Label label();
  /// Goes on in `block`, unless nothing leads to it.
  void start(Label block);
  /// Whether there is a block to append to.
  bool is_open() const { return blocks[current_].exit == BasicBlock::Exit::open; }
  void jump(Label target);
  /// With `expected`, `no` is laid out as a rare case.
  void branch(const Operand& condition, Label yes, Label no, bool expected = false);
  /// Lets the workgroup's other gangs catch up.
  void barrier();
  /// Ends the gang's work.
  void finish() { blocks[current_].exit = BasicBlock::Exit::finish; }

  Operand add(Instruction::Kind kind, Form form, std::string text);
  void statement(std::string text);

  Slot slot(Form form);
  Operand load(Slot slot);
  void store(Slot slot, const Operand& value);

  Operand binary(std::string_view name, const Operand& a, const Operand& b);
  /// `binary`, with a constant.
  Operand binary(std::string_view name, const Operand& a, std::uint64_t b);
  /// `test` is such as "icmp ult".
  Operand compare(std::string_view test, const Operand& a, const Operand& b);
  Operand compare(std::string_view test, const Operand& a, std::uint64_t b);
  Operand select(const Operand& condition, const Operand& yes, const Operand& no);
  /// Converts each lane; nothing is added if it has that type already.
  Operand cast(std::string_view name, const Operand& value, Element to);
  /// An integer at another width.
  Operand resize(const Operand& value, Element to, bool is_signed);
  /// Calls `llvm.name`, which has no effect.
  Operand intrinsic(std::string_view name, Form result, std::initializer_list<Operand> arguments);
  Operand splat(const Operand& scalar, std::uint32_t lanes);
  Operand extract(const Operand& vector, const Operand& lane);
  Operand insert(const Operand& vector, const Operand& scalar, std::uint32_t lane);
  /// The lanes of `a` and then `b` that `picks` names.
  Operand shuffle(const Operand& a, const Operand& b, std::span<const std::uint32_t> picks);
  /// The conjunction of two scalar conditions, where no operand stands for true.
  Operand both(const Operand& a, const Operand& b);

  /// `base` plus `count` of `unit`; a vector of addresses if `count` is one.
  Operand offset(const Operand& base, const Operand& count, Element unit = Element::i8);
  Operand offset(const Operand& base, std::uint64_t bytes);
  /// A load at any alignment. An `invariant` one gives the same throughout a dispatch.
  Operand read(Form form, const Operand& address, bool invariant = false);
  void write(const Operand& address, const Operand& value);

  /// Drops the instructions whose results have no effect.
  void prune();
  /// Moves to the rare blocks, by copying it, the arithmetic that only they need.
  void sink_into_rare_blocks();
  /// The instructions in all blocks.
  std::size_t size() const;

 private:
  void append(Instruction instruction);
  void end_with(std::string text, std::vector<Label> successors);

  Label current_ = 0;
};

/// Emits `usual` for when `condition` holds, as it does if there is none, and otherwise `rare`.
/// Gives the operands of the one that ran.
std::vector<Operand> either(Code& code, const Operand& condition,
                            const std::function<std::vector<Operand>()>& usual,
                            const std::function<std::vector<Operand>()>& rare);

}  // namespace weft::simd
