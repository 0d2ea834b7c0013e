#include "compiler/emit/c/cpp_printer.hpp"

#include "base/format.hpp"

namespace weft::emit {

using namespace ir;

CppPrinter::CppPrinter(const Module& module, PrinterOptions options, bool long_arrays)
    : Printer(module, options), long_arrays_(long_arrays) {
  walk(module, [&](const Node& node) {
    if (writes_memory(node.op)) note_written(node.operands[0]);
    const Family family = family_of(node.op);
    synchronizes_ |= family == Family::atomic || family == Family::barrier;
  });
}

void CppPrinter::name_global(const Global& global, bool is_pointer) {
  Variable variable{names_.claim(global.pointer->name), is_pointer};
  const bool dereferences = is_pointer && !global.type()->is_runtime_array();
  define(*global.pointer, dereferences ? formatted("(*{})", variable.name) : variable.name);
  variables_[global.pointer] = std::move(variable);
}

void CppPrinter::name_globals(const std::vector<bool>& in_buffer) {
  std::size_t binding = 0;
  for (const Global& global : module_.globals) {
    bool is_pointer = global.space() == Space::storage;
    if (global.is_binding() && binding < in_buffer.size()) is_pointer |= in_buffer[binding++];
    name_global(global, is_pointer);
  }
}

std::string CppPrinter::length_of(const Node* global) const {
  return variables_.at(global).name + "length";
}

std::string CppPrinter::declared_type(const Global& global) {
  const Type& type = *global.type();
  return type.is_runtime_array() ? types().slot(type) : type_name(type);
}

void CppPrinter::print_function(const Function& function, std::string_view specifiers,
                                std::string_view last) {
  std::vector<std::string> parameters;
  for (Node* parameter : function.parameters) {
    const bool is_pointer = parameter->type->is_pointer();
    const std::string name = identifier(*parameter);
    define(*parameter, is_pointer ? referent_of(name) : name);
    parameters.push_back(formatted("{}{} {}", is_pointer ? space_of(*parameter) : "",
                                   type_name(*parameter->type), name));
  }
  for (const Global* global : globals_of(function)) parameters.push_back(parameter_for(*global));
  if (!last.empty()) parameters.emplace_back(last);
  const std::string& name = functions_[&function] = names_.claim(function.name);
  line("");
  locate(function.location);
  open(formatted("{} {} {}({})", specifiers, type_name(*function.result), name,
                 comma_separated(parameters)));
  print(function.body);
  close();
}

void CppPrinter::declare_private(const Global& global) {
  const Node* initial = global.initializer;
  line(formatted("{} {} = {};", type_name(*global.type()), variable_of(global).name,
                 initial != nullptr ? text_of(*initial) : "{}"));
}

std::string CppPrinter::call(const Node& node, std::vector<std::string> arguments,
                             std::string_view last) {
  for (const Global* global : globals_of(*node.callee)) {
    arguments.push_back(argument_for(*global));
    if (ends_in_runtime_array(*global->type())) arguments.push_back(length_of(global->pointer));
  }
  if (!last.empty()) arguments.emplace_back(last);
  return formatted("{}({})", functions_.at(node.callee), comma_separated(arguments));
}

std::string CppPrinter::part(const Node& node, const std::vector<std::string>& operands) {
  Node& base = *node.operands[0];
  const Type& type = base.type->is_pointer() ? *base.type->element : *base.type;
  if (type.is(Type::Kind::structure)) {
    return types().member(type, operands[0], node.literals[0],
                          base.type->is_pointer() ? space_of(base) : "");
  }
  return CppTypes::element(type, operands[0],
                           operands.size() > 1 ? operands[1] : formatted("{}", node.literals[0]));
}

std::string CppPrinter::array_length(const Node& node) const {
  std::string length = length_of(root_of(node.operands[0]));
  const bool is_wide = node.type->scalar == Scalar::u64;
  if (is_wide == long_arrays_) return length;
  return is_wide ? formatted("u64({})", length)
                 : formatted("({0} >> 32 != 0 ? 0xffffffffu : u32({0}))", length);
}

// An array becomes a table in memory, so that indexing it does not first build it.
std::string CppPrinter::constant(const Node& node) {
  const Type& type = *node.type;
  if (node.literals.empty()) return types().constant(type, nullptr);
  if (!type.is(Type::Kind::array)) return types().constant(type, node.literals.data());
  std::string& name = table_names_[{&type, node.literals}];
  if (name.empty()) {
    name = formatted("table{}", table_names_.size());
    const std::string value = types().initializer(type, node.literals.data());
    tables_ += formatted("{} {} = {};\n", table_head(type), name, value);
  }
  return name;
}

}  // namespace weft::emit
