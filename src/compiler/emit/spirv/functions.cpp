#include "compiler/emit/spirv/functions.hpp"

#include "base/format.hpp"
#include "compiler/emit/spirv/collectives.hpp"
#include "compiler/emit/spirv/flow.hpp"
#include "compiler/emit/spirv/matrices.hpp"
#include "compiler/emit/spirv/scalars.hpp"
#include "compiler/emit/spirv/textures.hpp"
#include "compiler/ir/tiles.hpp"

namespace weft::spirv {
namespace {

using namespace ir;

class FunctionWriter final : Flow {
 public:
  FunctionWriter(const Module& module, const emit::SpirvOptions& options, const Writers& writers)
      : Flow(writers.code),
        module_(module),
        options_(options),
        types_(writers.code.types),
        memory_(writers.memory),
        globals_(writers.globals),
        stage_(writers.stage),
        values_(module.node_count()),
        is_indexed_(module.node_count()) {
    walk(module, [&](const Node& node) {
      if (node.op == Op::index && !node.operands[0]->type->is_vector()) {
        is_indexed_[node.operands[0]->id] = true;
      }
    });
  }

  void write_function(const Function& function) {
    const bool is_entry = &function == &module_.entry();
    const Id id = functions_[&function] = is_entry ? Encoder::entry : code_.encoder.new_id();
    code_.encoder.name(id, function.name);
    Words types;
    for (const Node* parameter : function.parameters) {
      types.push_back(types_.plain(*parameter->type));
    }
    const Words parameters = code_.begin_function(id, types_.plain(*function.result), types);
    places_.clear();
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      const Node& parameter = *function.parameters[i];
      code_.encoder.name(parameters[i], parameter.name);
      define(parameter, parameters[i]);
      if (parameter.type->is_pointer()) {
        places_[&parameter] = {.type = parameter.type->element, .variable = parameters[i]};
      }
    }
    if (is_entry) {
      globals_.initialize();
      stage_.initialize();
    }
    find_globals(function);
    write(function.body);
    if (code_.block() != 0) {
      code_.end_block(function.result->is(Type::Kind::none) ? spv::OpReturn : spv::OpUnreachable);
    }
    code_.end_function();
  }

 private:
  // At the start of a function, so that each address is read once and is seen everywhere.
  void find_globals(const Function& function) {
    walk(function.body, [&](const Node& node) {
      for (const Node* operand : node.operands) {
        if (operand->op == Op::global && !places_.contains(operand)) {
          places_[operand] = globals_.place_of(*operand);
        }
      }
    });
  }

  Id value_of(const Node& node) override {
    Id& id = values_[node.id];
    if (id == 0 && node.is_constant()) id = types_.constant(node);
    return id;
  }

  Words values_of(const Node& node, std::size_t first = 0) {
    Words ids;
    ids.reserve(node.operands.size());
    for (std::size_t i = first; i < node.operands.size(); ++i) {
      ids.push_back(value_of(*node.operands[i]));
    }
    return ids;
  }

  Index index_of(const Node& node) {
    return {value_of(*node.operands[1]), node.operands[1]->type->scalar};
  }

  // Only memory can be indexed, so a value that will be is put there once, where it is made.
  void define(const Node& node, Id value) {
    values_[node.id] = value;
    if (!is_indexed_[node.id] || places_.contains(&node)) return;
    memory_.store(places_[&node] = memory_.variable(*node.type), value);
  }

  Place table_of(const Node& node) {
    if (!node.is_constant()) return places_.at(&node);
    const Id contents = value_of(node);
    Id& table = tables_[contents];
    if (table == 0) {
      table = code_.encoder.variable(spv::StorageClassPrivate, types_.plain(*node.type), contents);
      code_.encoder.name(table, node.name);
      code_.encoder.decorate(table, spv::DecorationNonWritable);
    }
    return {.type = node.type, .storage = spv::StorageClassPrivate, .variable = table};
  }

  Id write_index(const Node& node) {
    const Node& base = *node.operands[0];
    const Index index = index_of(node);
    if (!base.type->is_vector()) {
      return memory_.load(places_[&node] = memory_.element(table_of(base), index));
    }
    return code_.value(spv::OpVectorExtractDynamic, node.type->scalar,
                       {value_of(base), code_.resize(index.id, index.scalar, Scalar::u32)});
  }

  Place element_of(const Node& node) {
    const Place& base = places_.at(node.operands[0]);
    const Node& position = *node.operands[1];
    if (node.operands[0]->type->element->is(Type::Kind::binding_array)) {
      const Index index =
          position.is_constant() ? Index{types_.u32(position.bits()), Scalar::u32} : index_of(node);
      return globals_.descriptor_of(*node.operands[0], index, !position.is_constant());
    }
    return position.is_constant() ? memory_.part(base, position.bits())
                                  : memory_.element(base, index_of(node));
  }

  Id write_variable(const Node& node) {
    const Type& type = *node.type->element;
    const Place& place = places_[&node] = memory_.variable(type);
    code_.encoder.name(place.variable, node.name);
    memory_.store(place, node.operands.empty() ? types_.zero(type) : value_of(*node.operands[0]));
    return place.variable;
  }

  Id write_unguarded_access(const Node& node) {
    const Place& place = places_.at(node.operands[0]);
    switch (node.op) {
      case Op::load: return memory_.load(place);
      case Op::store: memory_.store(place, value_of(*node.operands[1])); return 0;
      case Op::load_run: return memory_.load_run(place, index_of(node), *node.type);
      case Op::store_run:
        memory_.store_run(place, index_of(node), *run_type_of(node), value_of(*node.operands[2]));
        return 0;
      case Op::subgroup_matrix_load:
      case Op::subgroup_matrix_store:
        return write_matrix_access(code_, memory_, node, place, values_of(node, 1));
      default: return write_atomic(code_, memory_, node, place, values_of(node, 1));
    }
  }

  Id write_access(const Node& node) {
    const Node* guard = node.guard;
    if (guard == nullptr) return write_unguarded_access(node);
    if (guard->is_constant()) {
      if (guard->bits() != 0) return write_unguarded_access(node);
      return node.type->is(Type::Kind::none) ? 0 : types_.zero(*node.type);
    }
    return code_.guarded(value_of(*guard), *node.type,
                         [&] { return write_unguarded_access(node); });
  }

  Id write_call(const Node& node) {
    Words operands = values_of(node);
    operands.insert(operands.begin(), functions_.at(node.callee));
    return code_.value(spv::OpFunctionCall, types_.plain(*node.type), operands);
  }

  Id write_texture_call(const Node& node) {
    Words operands;
    for (const Node* operand : node.operands) {
      operands.push_back(operand->type->is_handle() ? memory_.load(places_.at(operand))
                                                    : value_of(*operand));
    }
    return write_texture(code_, node, operands);
  }

  Id write_bitcast(const Node& node) {
    const Id type = types_.plain(*node.type);
    const Id value = value_of(*node.operands[0]);
    if (type == types_.plain(*node.operands[0]->type)) return value;
    return code_.value(spv::OpBitcast, type, {value});
  }

  Id write_value(const Node& node) {
    if (accesses_memory(node.op)) return write_access(node);
    if (is_subgroup_matrix_op(node.op)) return write_matrix_value(code_, node, values_of(node));
    switch (family_of(node.op)) {
      case Family::componentwise:
        return write_arithmetic(code_, node, values_of(node), !options_.fast_math);
      case Family::texture: return write_texture_call(node);
      case Family::derivative: return write_derivative(code_, node, value_of(*node.operands[0]));
      case Family::stage: return stage_.write(node, values_of(node));
      case Family::barrier: write_barrier(code_, node.op); return 0;
      case Family::subgroup: return write_subgroup(code_, node, values_of(node));
      default: break;
    }
    switch (node.op) {
      case Op::call: return write_call(node);
      case Op::variable: return write_variable(node);
      case Op::member:
        places_[&node] = memory_.part(places_.at(node.operands[0]), node.literals[0]);
        return 0;
      case Op::element: places_[&node] = element_of(node); return 0;
      case Op::array_length:
        return globals_.length_of(*root_of(node.operands[0]), places_.at(node.operands[0]),
                                  node.type->scalar);
      case Op::construct:
        return code_.value(spv::OpCompositeConstruct, types_.plain(*node.type), values_of(node));
      case Op::extract:
        return code_.value(
            spv::OpCompositeExtract, types_.plain(*node.type),
            {value_of(*node.operands[0]), static_cast<std::uint32_t>(node.literals[0])});
      case Op::index: return write_index(node);
      case Op::convert:
        return write_conversion(code_, node.operands[0]->type->scalar, node.type->scalar,
                                value_of(*node.operands[0]));
      case Op::bitcast: return write_bitcast(node);
      case Op::builtin_value: return stage_.read_builtin(node);
      default: fail(ErrorCode::internal, "{} was not lowered for SPIR-V", name_of(node.op));
    }
  }

  void write_instruction(const Node& node) override { define(node, write_value(node)); }

  const Module& module_;
  const emit::SpirvOptions& options_;
  TypeTable& types_;
  Memory& memory_;
  Globals& globals_;
  Stage& stage_;
  std::vector<Id> values_;
  std::vector<bool> is_indexed_;
  std::unordered_map<const Node*, Place> places_;  // of pointers, and of values that are indexed
  std::unordered_map<Id, Id> tables_;              // the variable that holds each constant
  std::unordered_map<const Function*, Id> functions_;
};

}  // namespace

void write_functions(const Module& module, const emit::SpirvOptions& options,
                     const Writers& writers) {
  FunctionWriter writer(module, options, writers);
  for (const Function* function : module.functions) writer.write_function(*function);
}

}  // namespace weft::spirv
