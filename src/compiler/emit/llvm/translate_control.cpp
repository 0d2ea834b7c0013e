#include <limits>
#include <utility>

#include "base/format.hpp"
#include "compiler/emit/llvm/subgroups.hpp"
#include "compiler/emit/llvm/translator.hpp"
#include "compiler/emit/llvm/unrolling.hpp"

namespace weft::simd {
namespace {

using ir::Family;
using ir::Op;
using ir::Scalar;
using Target = Flow::Target;

constexpr std::uint32_t last_position = std::numeric_limits<std::uint32_t>::max();
// A side of an `if` that is no heavier than this runs without a test for lanes.
constexpr std::uint64_t light_weight = 16;
// The nodes that one loop may be unrolled to, and that a kernel may be inlined to.
constexpr std::uint64_t most_unrolled = 1 << 15;
constexpr std::uint64_t most_work = 1 << 20;

// The math library calls these only for huge or tiny numbers, so they get no say in the registers.
bool is_for_extremes(const ir::Function& function) {
  return function.name.starts_with("ldexp") || function.name.starts_with("reduce_large_angle");
}

}  // namespace

Translator::Translator(const Plan& plan, Findings& findings)
    : gang(plan.options.target, plan.width),
      plan_(plan),
      findings_(findings),
      items_(plan.module.node_count()) {
  gang.rounding = plan.options.fast_math ? Rounding::fast : Rounding::fused;
  if (const std::uint32_t count = plan.module.invocations(); count % plan.width != 0) {
    flow_.mask = gang.apply(Op::less, {invocation(), Gang::constant(Scalar::u32, count)});
  }
  declare_globals();
  flow_.open(Target::return_, at(last_position));
  scope(plan.module.entry().body);
  flow_.finish();
}

void Translator::translate(std::span<ir::Node* const> nodes) {
  for (const ir::Node* node : nodes) {
    if (code_.is_open()) translate(*node);
  }
}

void Translator::scope(const ir::Block& block) {
  const std::size_t outer = cells_.count();
  translate(block);
  cells_.keep(outer);
}

void Translator::translate(const ir::Node& node) {
  if (++work_ > most_work) {
    fail(ErrorCode::unsupported, "it has over {} instructions once inlined", most_work);
  }
  const Place& place = plan_.survey.place(node);
  switch (node.op) {
    case Op::if_:
      return flow_.conditional(Value(value(*node.operands[0])),
                               side(node.blocks[0], place.first_end),
                               side(node.blocks[1], place.end));
    case Op::loop: return loop(node);
    case Op::switch_: return switch_(node);
    case Op::break_: return flow_.jump(Target::break_);
    case Op::continue_: return flow_.jump(Target::continue_);
    case Op::return_: return return_(node);
    case Op::call: return call(node);
    default: break;
  }
  Values& result = items_[node.id].values;
  switch (family_of(node.op)) {
    case Family::memory:
    case Family::atomic: return access(node);
    case Family::composite: result = compose(node); break;
    case Family::componentwise: result = {gang.apply(node.op, scalars(node.operands))}; break;
    case Family::subgroup:
      result = subgroup_operation(gang, node.op, scalars(node.operands), flow_.mask);
      break;
    case Family::barrier:
      if (node.op > Op::texture_barrier)
        fail(ErrorCode::unsupported, "it uses {}", name_of(node.op));
      if (plan_.gangs() > 1) code_.barrier();
      break;
    default: fail(ErrorCode::unsupported, "it uses {}", name_of(node.op));
  }
}

Flow::Side Translator::side(const ir::Block& block, std::uint32_t end) {
  if (block.empty()) return {.end = at(end)};
  const Summary& summary = plan_.survey.summary(block);
  return {[this, &block] { scope(block); }, !summary.needs_lanes && summary.weight <= light_weight,
          at(end)};
}

// The cases exclude each other, so each is an `if` of its own.
void Translator::switch_(const ir::Node& node) {
  const Value selector = value(*node.operands[0]);
  const Place& place = plan_.survey.place(node);
  Values matches(node.blocks.size(), Gang::boolean(false));
  Value unmatched = Gang::boolean(true);
  for (std::size_t i = 0; i < node.literals.size(); i += 2) {
    const std::size_t number = node.literals[i + 1];
    if (number + 1 == matches.size()) continue;
    const Value is_it =
        gang.apply(Op::equal, {selector, Gang::constant(selector.scalar, node.literals[i])});
    matches[number] = gang.apply(Op::bit_or, {matches[number], is_it});
    unmatched = gang.both(unmatched, gang.apply(Op::bit_not, {is_it}));
  }
  matches.back() = unmatched;
  flow_.open(Target::break_, at(place.end));
  for (std::size_t i = 0; i < matches.size() && code_.is_open(); ++i) {
    flow_.conditional(matches[i], side(node.blocks[i], place.start), {.end = at(place.start)});
  }
  flow_.close();
}

void Translator::iterate(const ir::Node& loop) {
  flow_.open(Target::continue_, at(plan_.survey.place(loop).first_end));
  scope(loop.blocks[0]);
  flow_.close();
  scope(loop.blocks[1]);
}

void Translator::forget_what_changes_in(const ir::Node& loop) {
  const auto forget = [&](const Registers& variable) {
    for (std::size_t i = 0; i < variable.count; ++i) cells_.forget(variable.first + i);
  };
  const std::uint32_t start = plan_.survey.place(loop).start;
  for (const ir::Block& block : loop.blocks) {
    walk(block, [&](const ir::Node& node) {
      if (!writes_memory(node.op) && node.op != Op::call) return;
      for (ir::Node* operand : node.operands) {
        const ir::Node& root = *root_of(operand);
        if (root.type->is_pointer() && plan_.survey.place(root).start < start) {
          forget(items_[root.id].variable);
        }
      }
    });
    const Summary& summary = plan_.survey.summary(block);
    if (summary.returns != 0) forget(callee_.result);
    if (!summary.writes_private) continue;
    for (const ir::Global& global : plan_.module.globals)
      forget(items_[global.pointer->id].variable);
  }
}

void Translator::roll(const ir::Node& loop, Finding& finding) {
  has_loops = true;
  if (finding.some_return) flow_.park(Target::return_);
  const bool had_returned = flow_.is_parked(Target::return_), keeps_mask = finding.some_break;
  const std::size_t mask = cells_.count();
  if (keeps_mask) {
    flow_.park(Target::break_);
    finding.shapes.resize(1);
    cells_.add(Scalar::boolean, finding.shapes[0]);
    cells_.store(mask, flow_.mask);
    cells_.forget(mask);
  }
  forget_what_changes_in(loop);
  const Label head = code_.label();
  code_.jump(head);
  code_.start(head);
  if (keeps_mask) flow_.mask = cells_.load(mask);
  iterate(loop);
  if (code_.is_open()) {
    if (keeps_mask) cells_.store(mask, flow_.mask);
    code_.jump(head);
  }
  cells_.keep(mask);
  if (flow_.is_parked(Target::break_) || flow_.has_leaked()) findings_.note(finding.some_break);
  if (!had_returned && flow_.is_parked(Target::return_)) findings_.note(finding.some_return);
}

void Translator::loop(const ir::Node& node) {
  Finding& finding = findings_.of(callee_.context, node);
  const std::uint32_t start = plan_.survey.place(node).start;
  const auto constant = [&](const ir::Node& outer) -> std::optional<ir::Bits> {
    const Item& item = items_[outer.id];
    if (plan_.survey.place(outer).start > start) return std::nullopt;
    if (outer.type->is_scalar())
      return item.values.empty() ? std::nullopt : item.values[0].constant;
    const bool is_cell = item.variable.finding != nullptr && outer.type->is_pointer() &&
                         outer.type->element->is_scalar();
    return is_cell ? cells_.constant(item.cell) : std::nullopt;
  };
  const auto in_memory = [&](const ir::Node& root) {
    if (root.op == Op::variable) return findings_.of(callee_.context, root).in_memory;
    return root.type->is_pointer() && items_[root.id].variable.finding == nullptr;
  };
  const std::uint32_t copies =
      finding.rolled ? 0 : copies_to_unroll(node, plan_.survey, {constant, in_memory});
  flow_.open(Target::break_, at(plan_.survey.place(node).end));
  const std::uint64_t before = work_;
  for (std::uint32_t done = 1; done <= copies && code_.is_open() && !finding.rolled; ++done) {
    iterate(node);
    if (copies > 2 && (work_ - before) / done * (copies - 1) > most_unrolled) {
      findings_.note(finding.rolled);
    }
  }
  if (code_.is_open()) roll(node, finding);
  flow_.close();
}

void Translator::call(const ir::Node& node) {
  const ir::Function& function = *node.callee;
  for (std::size_t i = 0; i < node.operands.size(); ++i) {
    values(*node.operands[i]);
    items_[function.parameters[i]->id] = items_[node.operands[i]->id];
  }
  Finding& finding = findings_.of(callee_.context, node);
  const Callee caller =
      std::exchange(callee_, {findings_.inside(callee_.context, node), callee_.depth + 1});
  const Rounding rounding = gang.rounding;
  if (plan_.exact.contains(&function)) {
    const bool is_inner = std::exchange(gang.rounding, Rounding::exact) == Rounding::exact;
    if (is_inner && is_for_extremes(function)) code_.statement("call void @llvm.sideeffect() cold");
  }
  const std::size_t outer = cells_.count();
  const std::span<ir::Node* const> body = function.body;
  const bool ends_in_return = !body.empty() && body.back()->op == Op::return_;
  Values result;
  if (plan_.survey.summary(function.body).returns == (ends_in_return ? 1 : 0)) {
    translate(body.first(body.size() - (ends_in_return ? 1 : 0)));
    if (ends_in_return && code_.is_open()) result = scalars(body.back()->operands);
  } else {
    callee_.result = add_cells(finding, *function.result);
    std::size_t cell = outer;
    for_each_leaf(*function.result, 0, [&](std::uint64_t, Scalar scalar) {
      cells_.store(cell++, Gang::constant(scalar, 0));
    });
    flow_.open(Target::return_, at(last_position));
    scope(function.body);
    flow_.close();
    for (cell = outer; cell < cells_.count() && code_.is_open(); ++cell) {
      result.push_back(cells_.load(cell));
    }
  }
  cells_.keep(outer);
  gang.rounding = rounding;
  callee_ = caller;
  items_[node.id].values = std::move(result);
}

// Only lanes that have returned already have a result to lose.
void Translator::return_(const ir::Node& node) {
  const Value changes = flow_.is_parked(Target::return_) ? flow_.mask : Gang::boolean(true);
  std::size_t cell = callee_.result.first;
  for (const Value& part : scalars(node.operands)) {
    cells_.store(cell, changes.is(1) ? part : gang.choose(changes, part, cells_.load(cell)));
    ++cell;
  }
  flow_.jump(Target::return_);
}

}  // namespace weft::simd
