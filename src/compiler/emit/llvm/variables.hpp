#pragma once

#include <map>
#include <memory>
#include <optional>
#include <tuple>
#include <vector>

#include "compiler/emit/llvm/gang.hpp"

namespace weft::simd {

/// How the values of one scalar of a variable are kept. It only ever gets more general.
struct Shape {
  enum class Kind : std::uint8_t { unset, exact, likely, varying };

  Kind kind = Kind::unset;
  std::uint64_t stride = 0;

  bool operator==(const Shape&) const = default;
};

/// What a translation finds out too late to use, about one variable, call or loop.
struct Finding {
  std::vector<Shape> shapes;  ///< Of each scalar of a variable or of a call's result.
  bool in_memory = false;     ///< Whether a variable is given an index that is not constant.
  bool rolled = false;        ///< Whether a loop is too long to unroll.
  bool some_break = false;    ///< Whether some lanes may leave a loop before others.
  bool some_return = false;   ///< Whether some lanes may return from inside a loop, and not all.
};

/// A kernel is first translated on the best assumptions, and then again until none is found wrong.
class Findings {
 public:
  bool changed = false;
  bool gives_up = false;  ///< Whether to keep every variable as a vector, which needs no search.

  /// The finding for a node, as inlined at one place.
  Finding& of(std::uint32_t context, const ir::Node& node) { return all_[{context, node.id}]; }
  /// The context of a callee's nodes. That of the entry point's is 0.
  std::uint32_t inside(std::uint32_t context, const ir::Node& call);
  /// Sets one of a finding's flags.
  void note(bool& flag) {
    changed |= !flag;
    flag = true;
  }

 private:
  using Key = std::pair<std::uint32_t, std::uint32_t>;
  std::map<Key, Finding> all_;
  std::map<Key, std::uint32_t> contexts_;
};

/// The scalars of the variables that live in registers, and what each is known to hold. Branches
/// between statements go through here, so that this knowledge follows them.
class Cells {
 public:
  Cells(Gang& gang, Findings& findings) : gang_(gang), findings_(findings) {}

  std::size_t count() const { return cells_.size(); }
  /// Adds a cell, which must be stored before it is loaded.
  void add(ir::Scalar scalar, Shape& shape);
  /// Ends the scope of all but the first `count` cells.
  void keep(std::size_t count);

  Value load(std::size_t cell);
  /// Stores in every lane.
  void store(std::size_t cell, const Value& value);
  std::optional<ir::Bits> constant(std::size_t cell) const;
  /// For a cell that the loop which starts here will change.
  void forget(std::size_t cell) { known_[cell] = nullptr; }

  void jump(Label target);
  void branch(const Operand& condition, Label yes, Label no, bool expected = false);
  /// Goes on at a label, with what is known on all the ways to it so far.
  void start(Label label);

 private:
  struct Cell {
    ir::Scalar scalar;
    Shape* shape;
    Slot base;
    Slot holds;
    Slot lanes;
  };
  using Known = std::vector<std::shared_ptr<const Value>>;

  void leave_for(Label target);

  Gang& gang_;
  Findings& findings_;
  std::vector<Cell> cells_;
  Known known_;
  std::map<Label, Known> arriving_;
};

}  // namespace weft::simd
