#include "compiler/emit/llvm/flow.hpp"

#include <utility>

namespace weft::simd {

using ir::Op;
using ir::Scalar;

void Flow::open(Target target, Point end) {
  Code& code = gang_.code;
  const Slot arrived = code.slot(gang_.held_form(Scalar::boolean));
  code.store(arrived, gang_.held(Gang::boolean(false)));
  frames_.push_back({target, end, code.label(), arrived, mask});
}

std::size_t Flow::find(Target target) const {
  std::size_t index = frames_.size() - 1;
  while (frames_[index].target != target) --index;
  return index;
}

std::size_t Flow::innermost_parked(std::size_t outermost) const {
  std::size_t index = frames_.size() - 1;
  while (index > outermost && !frames_[index].parked) --index;
  return index;
}

void Flow::arrive(Frame& frame) {
  Code& code = gang_.code;
  const Operand earlier = code.load(frame.arrived);
  code.store(frame.arrived, code.binary("or", earlier, gang_.held(mask)));
  ++frame.arrivals;
  frame.last_arrival = mask;
}

void Flow::jump(Target target) {
  const std::size_t goal = find(target), next = innermost_parked(goal);
  arrive(frames_[goal]);
  frames_[goal].parked |= next != goal;
  for (std::size_t index = goal + 1; index <= next; ++index) frames_[index].leaked = true;
  cells_.jump(frames_[next].resume);
}

Flow::Frame Flow::end_frame() {
  if (gang_.code.is_open()) {
    arrive(frames_.back());
    cells_.jump(frames_.back().resume);
  }
  Frame frame = std::move(frames_.back());
  frames_.pop_back();
  cells_.start(frame.resume);
  return frame;
}

Value Flow::arrivals(const Frame& frame) {
  if (!frame.leaked) return frame.entered;
  if (frame.arrivals == 0) return Gang::boolean(false);
  if (frame.arrivals == 1 && !frame.parked) return frame.last_arrival;
  return {.scalar = Scalar::boolean, .lanes = gang_.code.load(frame.arrived)};
}

// Where the pattern holds, the vector is not needed.
void Flow::branch_if_any(const Value& lanes, Label yes, Label no) {
  if (const Pattern& pattern = lanes.pattern; pattern.base && pattern.holds) {
    const Label usual = gang_.code.label(), rare = gang_.code.label();
    cells_.branch(pattern.holds, usual, rare, true);
    cells_.start(usual);
    cells_.branch(pattern.base, yes, no);
    cells_.start(rare);
  }
  cells_.branch(gang_.any(lanes), yes, no);
}

void Flow::go_on_if_any() {
  const Label elsewhere = frames_[innermost_parked(0)].resume;
  if (mask.is(0)) return cells_.jump(elsewhere);
  const Label next = gang_.code.label();
  branch_if_any(mask, next, elsewhere);
  cells_.start(next);
}

void Flow::close() {
  const Frame frame = end_frame();
  if (!gang_.code.is_open()) return;
  mask = arrivals(frame);
  if (frame.leaked && frame.parked) go_on_if_any();
}

void Flow::finish() {
  end_frame();
  if (gang_.code.is_open()) gang_.code.finish();
}

void Flow::uniform_conditional(const Operand& condition, const Side& yes, const Side& no) {
  open(Target::side, no.end);
  const Value entered = mask;
  const Label first = gang_.code.label(), second = gang_.code.label();
  cells_.branch(condition, first, second);
  cells_.start(first);
  if (yes.emit) yes.emit();
  if (gang_.code.is_open()) {
    arrive(frames_.back());
    cells_.jump(frames_.back().resume);
  }
  cells_.start(second);
  mask = entered;
  if (no.emit) no.emit();
  close();
}

// Gives the lanes that reach the side's end.
Value Flow::run_side(const Value& lanes, const Side& side, bool& leaked) {
  if (!side.emit) return lanes;
  mask = lanes;
  open(Target::side, side.end);
  frames_.back().parked = true;
  if (!side.harmless) {
    const Label body = gang_.code.label();
    branch_if_any(lanes, body, frames_.back().resume);
    cells_.start(body);
  }
  side.emit();
  const Frame frame = end_frame();
  leaked |= frame.leaked;
  return arrivals(frame);
}

void Flow::conditional(const Value& condition, const Side& yes, const Side& no) {
  if (condition.constant) {
    if (const Side& side = condition.is(1) ? yes : no; side.emit) side.emit();
    return;
  }
  if (condition.is_uniform()) return uniform_conditional(condition.pattern.base, yes, no);
  const Value entered = mask;
  bool leaked = false;
  const Value first = run_side(gang_.both(entered, condition), yes, leaked);
  const Value second =
      run_side(gang_.both(entered, gang_.apply(Op::bit_not, {condition})), no, leaked);
  mask = leaked ? gang_.apply(Op::bit_or, {first, second}) : entered;
  if (leaked) go_on_if_any();
}

bool Flow::must_blend(std::size_t depth, Point last_use) const {
  // Lanes that return from the entry point, which is frame 0, never resume.
  for (std::size_t index = depth == 0 ? 1 : depth; index < frames_.size(); ++index) {
    const Frame& frame = frames_[index];
    const bool is_used_later =
        frame.end.depth != last_use.depth || frame.end.position < last_use.position;
    if (frame.parked && is_used_later) return true;
  }
  return false;
}

}  // namespace weft::simd
