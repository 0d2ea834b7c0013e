#pragma once

#include <functional>
#include <vector>

#include "compiler/emit/llvm/variables.hpp"

namespace weft::simd {

/// A place in the kernel as inlined: the depth of calls, and a position in that function.
struct Point {
  std::uint32_t depth = 0;
  std::uint32_t position = 0;
};

/// Control flow under a mask of lanes. Code runs only while some lane is active, except where it
/// is marked as harmless.
///
/// Each construct is a frame that ends at one label. Lanes that get there early are parked, while
/// the rest run on; when none is left running, the innermost frame with parked lanes resumes.
class Flow {
 public:
  /// What a frame is the target of. A `side` is one block of an `if`.
  enum class Target : std::uint8_t { side, break_, continue_, return_ };

  /// One block of an `if`.
  struct Side {
    std::function<void()> emit;  ///< Empty if there is nothing in it.
    bool harmless = false;       ///< Whether it is quicker to run it than to test for lanes.
    Point end;
  };

  Flow(Gang& gang, Cells& cells) : gang_(gang), cells_(cells) {}

  /// The lanes that are running.
  Value mask = Gang::boolean(true);

  /// Opens a frame, whose lanes resume at `end`.
  void open(Target target, Point end);
  /// Ends the innermost frame, and goes on with all the lanes that reached its end.
  void close();
  /// Ends the outermost frame, and with it the gang's work.
  void finish();
  /// Sends the running lanes to the end of the innermost frame for `target`.
  void jump(Target target);
  void conditional(const Value& condition, const Side& yes, const Side& no);

  /// Whether lanes may be parked in the innermost frame for `target`.
  bool is_parked(Target target) const { return frames_[find(target)].parked; }
  /// Says so ahead of time, at the start of a loop in which it happens.
  void park(Target target) { frames_[find(target)].parked = true; }
  /// Whether lanes of the innermost frame have left for an outer one while others stayed.
  bool has_leaked() const { return frames_.back().leaked; }
  std::size_t depth() const { return frames_.size(); }
  /// Whether a store must spare the lanes that are not running, because some that were running at
  /// `depth` will resume before a variable's last use.
  bool must_blend(std::size_t depth, Point last_use) const;

 private:
  struct Frame {
    Target target;
    Point end;
    Label resume;
    Slot arrived;
    Value entered;
    bool parked = false;
    bool leaked = false;
    int arrivals = 0;
    Value last_arrival;
  };

  std::size_t find(Target target) const;
  std::size_t innermost_parked(std::size_t outermost) const;
  void arrive(Frame& frame);
  Frame end_frame();
  Value arrivals(const Frame& frame);
  void branch_if_any(const Value& lanes, Label yes, Label no);
  void go_on_if_any();
  void uniform_conditional(const Operand& condition, const Side& yes, const Side& no);
  Value run_side(const Value& lanes, const Side& side, bool& leaked);

  Gang& gang_;
  Cells& cells_;
  std::vector<Frame> frames_;
};

}  // namespace weft::simd
