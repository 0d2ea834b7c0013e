#include "array/codegen/source.hpp"

#include <type_traits>

#include "array/codegen/accesses.hpp"
#include "array/codegen/expression.hpp"
#include "array/codegen/kernel_files.hpp"
#include "array/graph/types.hpp"
#include "base/format.hpp"

namespace weft::arrays {
namespace {

template <class T>
void append_bytes(std::string& key, std::span<const T> values) {
  static_assert(std::has_unique_object_representations_v<T>, "padding would spoil the key");
  key.append(reinterpret_cast<const char*>(values.data()), values.size_bytes());
}

std::string_view skeleton_file(Skeleton skeleton) {
  constexpr std::string_view names[] = {"map.wgsl", "reduce_rows.wgsl", "reduce_columns.wgsl",
                                        "reduce_partials.wgsl"};
  return kernel_file(names[static_cast<std::size_t>(skeleton)]);
}

Function combining_function(Fold fold) {
  switch (fold) {
    case Fold::prod: return Function::multiply;
    case Fold::min: return Function::minimum;
    case Fold::max: return Function::maximum;
    default: return Function::add;
  }
}

std::string fold_definitions(const KernelForm& form, ExpressionWriter& writer) {
  const Function function = combining_function(form.fold);
  const std::string arguments[] = {"a", "b"};
  std::string text = formatted("fn combine(a: Value, b: Value) -> Value {{\n  return {};\n}}\n",
                               writer.call(function, form.value, arguments));
  text += kernel_file("trees.wgsl");
  if (function != Function::add || !is_real(form.value)) {
    return text.append(kernel_file("fold_plain.wgsl"));
  }
  text += formatted("const LARGEST: Value = {};\n", largest_literal(form.value));
  text += kernel_file("pair.wgsl");
  return text.append(
      kernel_file(form.fold == Fold::logsumexp ? "fold_logsumexp.wgsl" : "fold_sum.wgsl"));
}

bool uses_f16(const KernelSpec& spec) {
  bool found = spec.output.dtype == DType::f16;
  for (const Step& step : spec.steps) {
    found = found || step.takes == DType::f16 || step.gives == DType::f16;
  }
  return found;
}

std::string file_name(const KernelSpec& spec) {
  constexpr int most_named = 8;
  std::string functions;
  int count = 0;
  for (const Step& step : spec.steps) {
    if (step.source != Step::Source::function || ++count > most_named) continue;
    functions += formatted("{}{}", count > 1 ? "," : "", info_of(step.function).name);
  }
  if (count > most_named) functions += formatted(",+{}", count - most_named);
  const std::string_view type = name_of(spec.output.dtype);
  if (spec.form.skeleton == Skeleton::map) {
    return formatted("{}.{}", count > 0 ? functions : "copy", type);
  }
  if (count == 0) return formatted("{}.{}", name_of(spec.form.fold), type);
  return formatted("{}({}).{}", name_of(spec.form.fold), functions, type);
}

}  // namespace

std::string KernelSpec::key() const {
  std::string key;
  key.reserve(32 + inputs.size_bytes() + steps.size_bytes());
  append_bytes(key, std::span(&form, 1));
  append_bytes(key, std::span(&output, 1));
  key += static_cast<char>(inputs.size());
  append_bytes(key, inputs);
  append_bytes(key, steps);
  return key;
}

KernelSource generate(const KernelSpec& spec, const Parameters& parameters) {
  const KernelForm& form = spec.form;
  ExpressionWriter writer;
  std::string text = uses_f16(spec) ? "enable f16;\n" : "";
  text += formatted("alias Index = {};\nalias Value = {};\n", form.wide ? "u64" : "u32",
                    register_name(form.value));
  text += formatted("const GROUP = {}u;\nconst RUN = {};\nconst LOADS = {};\n", form.group,
                    int{form.run}, int{form.loads});
  text += parameters.declaration() + unravel_functions(form);
  if (form.skeleton != Skeleton::reduce_partials) {
    text += writer.element_function(spec.steps, form.value);
    text += input_functions(form, spec.inputs);
  }
  if (form.skeleton == Skeleton::map) {
    text += store_function(form, spec.output);
  } else {
    text += deliver_function(form, spec.output);
    text += fold_definitions(form, writer);
  }
  text += writer.definitions();
  text += skeleton_file(form.skeleton);
  return {file_name(spec), std::move(text)};
}

}  // namespace weft::arrays
