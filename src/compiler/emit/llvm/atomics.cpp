#include "compiler/emit/llvm/atomics.hpp"

#include <array>

#include "base/format.hpp"
#include "compiler/emit/llvm/subgroups.hpp"
#include "compiler/ir/atomics.hpp"
#include "compiler/ir/ordering.hpp"

namespace weft::simd {
namespace {

using ir::Op;
using ir::Scalar;
using Kind = Instruction::Kind;
using Operands = std::vector<Operand>;
using Spot = Workspace::Spot;

std::string_view llvm_name(Op op, Scalar scalar) {
  switch (op) {
    case Op::atomic_add: return is_float(scalar) ? "fadd" : "add";
    case Op::atomic_sub: return is_float(scalar) ? "fsub" : "sub";
    case Op::atomic_max: return is_signed(scalar) ? "max" : "umax";
    case Op::atomic_min: return is_signed(scalar) ? "min" : "umin";
    case Op::atomic_and: return "and";
    case Op::atomic_or: return "or";
    case Op::atomic_xor: return "xor";
    default: return "xchg";
  }
}

class Atomic {
 public:
  Atomic(Gang& gang, Workspace& workspace, const ir::Node& node, bool contended)
      : gang_(gang),
        code_(gang.code),
        workspace_(workspace),
        op_(node.op),
        ordering_(ir::ordering_of(node)),
        scalar_(node.operands[0]->type->element->scalar),
        form_{element_of(scalar_)},
        contended_(contended) {}

  // Gives the old values.
  Value run(const Address& address, const std::vector<Value>& in, const Takers& takers,
            bool is_used) {
    const Value active = gang_.both(takers.mask, takers.guard);
    const Progression progression = progression_of(gang_, address);
    const bool combines = arithmetic_of(op_) != Op::constant && is_integer(scalar_) &&
                          (!is_used || op_ == Op::atomic_add);
    if (progression.is_uniform() && (gang_.width == 1 || op_ == Op::atomic_load || combines)) {
      return for_all_lanes(progression.first, in, takers.guard, active);
    }
    const Operand base = code_.offset(address.base, address.offset);
    const auto some = [&] { return Operands{in_loop(base, address, in, active)}; };
    const auto all = [&] { return Operands{in_line(base, address, in)}; };
    return {.scalar = scalar_,
            .lanes = (contended_ ? some() : either(code_, gang_.surely(active), all, some))[0]};
  }

 private:
  std::string_view order(bool reads, bool writes) const {
    const bool acquire = reads && acquires(ordering_), release = writes && releases(ordering_);
    if (acquire && release) return "acq_rel";
    return acquire ? "acquire" : release ? "release" : "monotonic";
  }

  Operand plain(const Operand& pointer, const Operands& in) {
    Operand old = code_.read(form_, pointer);
    if (op_ == Op::atomic_compare_exchange) {
      code_.write(pointer, code_.select(code_.compare("icmp eq", old, in[0]), in[1], old));
    } else if (const Op op = arithmetic_of(op_); op != Op::constant) {
      code_.write(pointer, compute(code_, op, scalar_, std::array{old, in[0]}));
    } else if (op_ != Op::atomic_load) {
      code_.write(pointer, in[0]);
    }
    return old;
  }

  Operand one(const Operand& pointer, const Operands& in) {
    if (!contended_) return plain(pointer, in);
    const std::string place = pointer.typed(), align = formatted("align {}", form_.bytes());
    if (op_ == Op::atomic_load) {
      return code_.add(Kind::effect, form_,
                       formatted("load atomic volatile {}, {} {}, {}", form_.text(), place,
                                 order(true, false), align));
    }
    if (op_ == Op::atomic_store) {
      code_.statement(
          formatted("store atomic {}, {} {}, {}", in[0].typed(), place, order(false, true), align));
      return in[0];
    }
    if (op_ != Op::atomic_compare_exchange) {
      return code_.add(Kind::effect, form_,
                       formatted("atomicrmw {} {}, {} {}, {}", llvm_name(op_, scalar_), place,
                                 in[0].typed(), order(true, true), align));
    }
    const Operand pair =
        code_.add(Kind::effect, form_,
                  formatted("cmpxchg {}, {}, {} {} {}, {}", place, in[0].typed(), in[1].typed(),
                            order(true, true), order(true, false), align));
    return code_.add(Kind::pure, form_,
                     formatted("extractvalue {{{}, i1}} {}, 0", form_.text(), pair.name));
  }

  // One operation stands for those of all the lanes.
  Value for_all_lanes(Operand pointer, const std::vector<Value>& in, const Value& guard,
                      const Value& active) {
    if (!guard.is(1))
      pointer = code_.select(gang_.any(active), pointer, workspace_.spot(Spot::sink));
    const Op op = op_ == Op::atomic_sub ? Op::add : arithmetic_of(op_);
    Operands operands;
    for (const Value& value : in) {
      operands.push_back(reduce_lanes(gang_, op, value, active).pattern.base);
    }
    Value old = Gang::uniform(scalar_, one(pointer, operands));
    if (op_ == Op::atomic_add && gang_.width > 1) {
      old = gang_.apply(Op::add, {old, scan_lanes(gang_, Op::add, in[0], active, false)});
    }
    return gang_.choose(guard, old, Gang::constant(scalar_, 0));
  }

  Operand in_line(const Operand& base, const Address& address, const std::vector<Value>& in) {
    const Operand offsets = distances(gang_, address, form_.bytes());
    Operands vectors;
    for (const Value& value : in) vectors.push_back(gang_.vector(value));
    Operand old = literal({form_.element, gang_.width}, 0);
    for (std::uint32_t lane = 0; lane < gang_.width; ++lane) {
      Operands operands;
      for (const Operand& vector : vectors)
        operands.push_back(code_.extract(vector, literal32(lane)));
      const Operand offset = code_.extract(offsets, literal32(lane));
      old = code_.insert(old, one(code_.offset(base, offset, form_.element), operands), lane);
    }
    return old;
  }

  Operand in_loop(const Operand& base, const Address& address, const std::vector<Value>& in,
                  const Value& active) {
    const Form vector{form_.element, gang_.width};
    const Operand offsets = workspace_.spot(Spot::offsets), results = workspace_.spot(Spot::sink);
    const std::array inputs = {workspace_.spot(Spot::values), workspace_.spot(Spot::other_values)};
    code_.write(offsets,
                code_.cast("sext", distances(gang_, address, form_.bytes()), Element::i64));
    code_.write(results, literal(vector, 0));
    for (std::size_t i = 0; i < in.size(); ++i) code_.write(inputs[i], gang_.vector(in[i]));
    const Slot waiting = code_.slot({Element::i64});
    code_.store(waiting, gang_.ballot(active));

    const Label head = code_.label(), body = code_.label(), end = code_.label();
    code_.jump(head);
    code_.start(head);
    const Operand lanes = code_.load(waiting);
    code_.branch(code_.compare("icmp ne", lanes, 0), body, end);
    code_.start(body);
    const Operand lane = code_.intrinsic("cttz", lanes.form, {lanes, literal({Element::i1}, 1)});
    const auto entry = [&](const Operand& list, Form form) {
      return code_.read(form, code_.offset(list, lane, form.element));
    };
    Operands operands;
    for (std::size_t i = 0; i < in.size(); ++i) operands.push_back(entry(inputs[i], form_));
    const Operand old =
        one(code_.offset(base, entry(offsets, {Element::i64}), form_.element), operands);
    code_.write(code_.offset(results, lane, form_.element), old);
    code_.store(waiting, code_.binary("and", lanes, code_.binary("sub", lanes, 1)));
    code_.jump(head);
    code_.start(end);
    return code_.read(vector, results);
  }

  Gang& gang_;
  Code& code_;
  Workspace& workspace_;
  Op op_;
  ir::Ordering ordering_;
  Scalar scalar_;
  Form form_;
  bool contended_;
};

}  // namespace

std::vector<Value> atomic_operation(Gang& gang, Workspace& workspace, const ir::Node& node,
                                    const Address& address, const std::vector<Value>& in,
                                    const Takers& takers, bool contended, bool is_used) {
  const Value old = Atomic(gang, workspace, node, contended).run(address, in, takers, is_used);
  if (node.op != Op::atomic_compare_exchange) return {old};
  return {old, gang.both(takers.guard, gang.apply(Op::equal, {old, in[0]}))};
}

}  // namespace weft::simd
