#include "array/codegen/source.hpp"

#include <algorithm>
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
  constexpr std::string_view names[] = {
      "map.wgsl",          "map_tiles.wgsl",       "reduce_rows.wgsl", "reduce_columns.wgsl",
      "reduce_short.wgsl", "reduce_partials.wgsl", "softmax.wgsl",     "scatter.wgsl",
      "tally.wgsl",        "epilogue.wgsl",        "prologue.wgsl"};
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

// The function `merge_across`, and the type in which a Value goes from lane to lane.
std::string lane_tree(const KernelForm& form) {
  std::string text = formatted("alias Widened = {};\n", register_name(wide_type(form.value)));
  if (form.team != 0) {
    const bool merges = form.skeleton == Skeleton::reduce_rows || form.team == 1;
    text += formatted("const MERGED = {}u;\n", merges ? form.group : 1);
    return text.append(kernel_file("lane_tree_scalar.wgsl"));
  }
  text += formatted("const NEIGHBOURS = {}u;\n", form.neighbours);
  text += form.neighbours > 1
              ? kernel_file("lane_shuffles.wgsl")
              : "fn merge_neighbours(own: State, low: u32, high: u32) -> State { return own; }\n";
  return text.append(kernel_file("lane_tree.wgsl"));
}

std::string fold_definitions(const KernelForm& form, ExpressionWriter& writer) {
  if (finds_place(form.fold)) {
    return formatted("fn reaches(a: Value, b: Value) -> bool {{\n  return a {}= b;\n}}\n{}{}",
                     form.fold == Fold::argmin ? '<' : '>', kernel_file("fold_place.wgsl"),
                     lane_tree(form));
  }
  const Function function = combining_function(form.fold);
  const std::string arguments[] = {"a", "b"};
  std::string text = formatted("fn combine(a: Value, b: Value) -> Value {{\n  return {};\n}}\n",
                               writer.call(function, form.value, arguments));
  text.append(kernel_file("tile_tree.wgsl")).append(lane_tree(form));
  if (function != Function::add || !is_inexact(form.value)) {
    return text.append(kernel_file("fold_plain.wgsl"));
  }
  text += formatted("const LARGEST = Value({});\n", largest_literal(part_type(form.value)));
  if (is_complex(form.value)) return text.append(kernel_file("fold_complex_sum.wgsl"));
  text += kernel_file("pair.wgsl");
  return text.append(
      kernel_file(form.fold == Fold::logsumexp ? "fold_logsumexp.wgsl" : "fold_sum.wgsl"));
}

// A user's function may never end on a value that it does not expect.
bool calls_user(const KernelSpec& spec) {
  return std::ranges::any_of(
      spec.steps, [](const Step& step) { return info_of(step.function).definition != nullptr; });
}

std::string share_definitions(const KernelSpec& spec) {
  const KernelForm& form = spec.form;
  if (form.skeleton == Skeleton::reduce_short) {
    return formatted("const SHARE = {};\nconst ALONG_ROWS = {};\n", int{form.share},
                     form.along_rows);
  }
  if (form.team == 0) return std::string(kernel_file("shares_dealt.wgsl"));
  const bool takes_any = std::ranges::none_of(spec.inputs, &PortForm::table) && !calls_user(spec);
  return formatted("const TEAM = {}u;\nconst IN_ORDER = {};\nconst TAKES_ANY = {};\n{}", form.team,
                   finds_place(form.fold), takes_any, kernel_file("shares_blocked.wgsl"));
}

// What the skeleton needs to put its values away.
std::string output_definitions(const KernelSpec& spec, ExpressionWriter& writer) {
  const KernelForm& form = spec.form;
  if (scatters(form.skeleton)) {
    return formatted("const SLOTS = {}u;\n", tally_slots) +
           update_function(spec.steps.back().function, form.value);
  }
  const std::string value = formatted("alias Value = {};\n", register_name(form.value));
  switch (form.skeleton) {
    case Skeleton::map: return value + store_function(form, spec.output);
    case Skeleton::map_tiles:
      return formatted("{}const TEAM = {}u;\n{}", value, form.team,
                       store_function(form, spec.output));
    case Skeleton::softmax:
      return formatted("{}const TEAM = {}u;\nconst LOGARITHM = {};\n{}", value, form.team,
                       form.fold == Fold::log_softmax, store_function(form, spec.output));
    case Skeleton::epilogue: {
      const DType given = std::ranges::find(spec.inputs, true, &PortForm::given)->dtype;
      return formatted("{}alias Computed = {};\nalias Given = {};\nalias Stored = {};\n", value,
                       register_name(given), memory_name(given), memory_name(form.value));
    }
    case Skeleton::prologue:
      return formatted("{}alias Stored = {};\n", value, memory_name(form.value));
    default:
      return value + deliver_function(form, spec.output) + fold_definitions(form, writer) +
             share_definitions(spec);
  }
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
  const Skeleton skeleton = spec.form.skeleton;
  if (maps(skeleton) || is_inset(skeleton) || scatters(skeleton)) {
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
  std::string text = spec.output.dtype == DType::f16 || uses_f16(spec.steps) ? "enable f16;\n" : "";
  text += formatted("alias Index = {};\n", form.wide ? "u64" : "u32");
  text += formatted("const GROUP = {}u;\nconst RUN = {};\nconst LOADS = {};\n", form.group,
                    int{form.run}, int{form.loads});
  text += parameters.declaration() + unravel_functions(form);
  if (form.skeleton != Skeleton::reduce_partials) {
    text += writer.element_function(spec.steps, form.value);
    text += input_functions(form, spec.inputs, calls_user(spec));
  }
  text += output_definitions(spec, writer);
  text += writer.definitions();
  text += skeleton_file(form.skeleton);
  return {file_name(spec), std::move(text)};
}

}  // namespace weft::arrays
