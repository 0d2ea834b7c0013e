#include "compiler/emit/llvm/variables.hpp"

#include <algorithm>
#include <utility>

namespace weft::simd {
namespace {

using Kind = Shape::Kind;

Shape shape_of(const Value& value) {
  if (!value.pattern.base) return {Kind::varying};
  return {value.is_exact() ? Kind::exact : Kind::likely, value.pattern.stride};
}

Shape joined(const Shape& a, const Shape& b) {
  if (a.kind == Kind::unset || a == b) return b;
  if (a.kind == Kind::varying || b.kind == Kind::varying) return {Kind::varying};
  if (a.stride != b.stride && a.stride != 0 && b.stride != 0) return {Kind::varying};
  return {Kind::likely, std::max(a.stride, b.stride)};
}

}  // namespace

std::uint32_t Findings::inside(std::uint32_t context, const ir::Node& call) {
  const auto next = static_cast<std::uint32_t>(contexts_.size() + 1);
  return contexts_.try_emplace({context, call.id}, next).first->second;
}

void Cells::add(ir::Scalar scalar, Shape& shape) {
  Code& code = gang_.code;
  if (findings_.gives_up && gang_.width > 1) shape = {Kind::varying};
  cells_.push_back({scalar, &shape, code.slot({element_of(scalar)}), code.slot({Element::i1}),
                    code.slot(gang_.held_form(scalar))});
  known_.emplace_back();
}

void Cells::keep(std::size_t count) {
  cells_.resize(count);
  known_.resize(count);
}

Value Cells::load(std::size_t number) {
  if (known_[number] != nullptr) return *known_[number];
  const Cell& cell = cells_[number];
  const Kind kind = cell.shape->kind;
  Code& code = gang_.code;
  Value value{.scalar = cell.scalar};
  if (kind != Kind::varying) value.pattern = {code.load(cell.base), cell.shape->stride};
  if (kind == Kind::likely) value.pattern.holds = code.load(cell.holds);
  if (kind >= Kind::likely) value.lanes = code.load(cell.lanes);
  return value;
}

void Cells::store(std::size_t number, const Value& value) {
  const Cell& cell = cells_[number];
  const Shape shape = joined(*cell.shape, shape_of(value));
  findings_.changed |= cell.shape->kind != Kind::unset && *cell.shape != shape;
  *cell.shape = shape;
  Code& code = gang_.code;
  if (shape.kind != Kind::varying) code.store(cell.base, value.pattern.base);
  if (shape.kind == Kind::likely) {
    const bool fits = value.pattern.stride == shape.stride;
    code.store(cell.holds, fits && value.pattern.holds ? value.pattern.holds
                                                       : literal({Element::i1}, fits ? 1 : 0));
  }
  if (shape.kind >= Kind::likely) code.store(cell.lanes, gang_.held(value));
  known_[number] = std::make_shared<const Value>(value);
}

std::optional<ir::Bits> Cells::constant(std::size_t cell) const {
  return known_[cell] != nullptr ? known_[cell]->constant : std::nullopt;
}

void Cells::leave_for(Label target) {
  const auto [entry, is_first] = arriving_.try_emplace(target, known_);
  if (is_first) return;
  Known& common = entry->second;
  common.resize(std::min(common.size(), known_.size()));
  for (std::size_t i = 0; i < common.size(); ++i) {
    if (common[i] != known_[i]) common[i] = nullptr;
  }
}

void Cells::jump(Label target) {
  leave_for(target);
  gang_.code.jump(target);
}

void Cells::branch(const Operand& condition, Label yes, Label no, bool expected) {
  leave_for(yes);
  leave_for(no);
  gang_.code.branch(condition, yes, no, expected);
}

void Cells::start(Label label) {
  gang_.code.start(label);
  auto entry = arriving_.extract(label);
  if (entry.empty()) return;
  known_ = std::move(entry.mapped());
  known_.resize(cells_.size());
}

}  // namespace weft::simd
