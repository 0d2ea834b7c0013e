#include <map>
#include <unordered_set>
#include <utility>

#include "base/format.hpp"
#include "compiler/passes/passes.hpp"
#include "compiler/passes/rewrite.hpp"

namespace weft::passes {
namespace {

using namespace ir;

// Calls that pass pointers on can multiply the copies at each level.
constexpr std::size_t max_copied_nodes = 1 << 18;

// What tells one copy of a function from another: for each pointer, its global or its root's type,
// then each step's member number or index type.
using Shape = std::vector<std::pair<const void*, Bits>>;

// A descriptor that a constant chooses stays so, since any other index takes more of a device.
bool is_fixed_descriptor(const Node& pointer) {
  return pointer.op == Op::element && pointer.operands[1]->is_constant() &&
         pointer.operands[0]->type->element->is(Type::Kind::binding_array);
}

// Adds a pointer to the shape of a call, and its root and indices to the new arguments.
void take_apart(Node* pointer, Shape& shape, std::vector<Node*>& arguments) {
  if (pointer->op == Op::global) {
    shape.emplace_back(pointer, 0);
  } else if (pointer->op == Op::member) {
    take_apart(pointer->operands[0], shape, arguments);
    shape.emplace_back(nullptr, pointer->literals[0]);
  } else if (is_fixed_descriptor(*pointer)) {
    take_apart(pointer->operands[0], shape, arguments);
    shape.emplace_back(nullptr, pointer->operands[1]->bits());
  } else if (pointer->op == Op::element) {
    take_apart(pointer->operands[0], shape, arguments);
    shape.emplace_back(pointer->operands[1]->type, 0);
    shape.emplace_back(pointer->type, 0);  // which a view of a buffer chooses freely
    arguments.push_back(pointer->operands[1]);
  } else {
    shape.emplace_back(pointer->type, 0);
    arguments.push_back(pointer);
  }
}

class Specializer {
 public:
  explicit Specializer(Module& module) : module_(module), first_node_(module.node_count()) {}

  void run() {
    Function* entry = &module_.entry();
    module_.functions.clear();
    visit(entry);
  }

 private:
  // A function that takes pointers is only ever copied, so each copy starts from the original.
  void visit(Function* function) {
    if (!visited_.insert(function).second) return;
    std::vector<Function*> callees;
    walk(function->body, [&](Node& node) {
      if (node.op != Op::call) return;
      redirect(node);
      callees.push_back(node.callee);
    });
    for (Function* callee : callees) visit(callee);
    module_.functions.push_back(function);
  }

  void redirect(Node& call) {
    Shape shape;
    std::vector<Node*> arguments;
    for (Node* operand : call.operands) {
      if (operand->type->is_pointer()) {
        take_apart(operand, shape, arguments);
      } else {
        arguments.push_back(operand);
      }
    }
    if (shape.empty()) return;
    Function*& copy = copies_[{call.callee, shape}];
    if (copy == nullptr) copy = copy_for(call);
    call.callee = copy;
    call.operands = std::move(arguments);
  }

  Node* add_parameter(Function& function, const Node& like) {
    Node* parameter = module_.new_node(Op::parameter, like.type);
    parameter->name = like.name;
    function.parameters.push_back(parameter);
    return parameter;
  }

  // The inverse of `take_apart`, inside the callee.
  Node* put_together(Builder& builder, Function& function, Node* pointer) {
    if (pointer->op == Op::global) return pointer;
    if (pointer->op != Op::member && pointer->op != Op::element) {
      return add_parameter(function, *pointer);
    }
    Node* base = put_together(builder, function, pointer->operands[0]);
    if (is_fixed_descriptor(*pointer)) return builder.element(base, pointer->operands[1]);
    return pointer->op == Op::member
               ? builder.member(base, pointer->literals[0])
               : builder.append(Op::element, pointer->type,
                                {base, add_parameter(function, *pointer->operands[1])});
  }

  Function* copy_for(const Node& call) {
    if (module_.node_count() - first_node_ > max_copied_nodes) {
      fail_at(module_.source, call.location,
              formatted("functions that take pointers exceed the limit of {} instructions when "
                        "copied for each use",
                        max_copied_nodes),
              ErrorCode::limit_exceeded);
    }
    const Function& original = *call.callee;
    Function* function = module_.new_function();
    *function = {.name = original.name, .result = original.result, .location = original.location};
    Builder builder(module_, &function->body);
    builder.location = original.location;
    Copies copies;
    for (std::size_t i = 0; i < call.operands.size(); ++i) {
      const Node* parameter = original.parameters[i];
      copies[parameter] = parameter->type->is_pointer()
                              ? put_together(builder, *function, call.operands[i])
                              : add_parameter(*function, *parameter);
    }
    copy_block(module_, original.body, function->body, copies);
    return function;
  }

  Module& module_;
  std::size_t first_node_;
  std::unordered_set<const Function*> visited_;
  std::map<std::pair<const Function*, Shape>, Function*> copies_;
};

}  // namespace

void specialize_pointers(Module& module) { Specializer(module).run(); }

}  // namespace weft::passes
