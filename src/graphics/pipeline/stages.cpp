#include "graphics/pipeline/stages.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <functional>
#include <map>
#include <set>
#include <utility>

#include "base/format.hpp"
#include "compiler/foreign/front_end.hpp"
#include "compiler/language.hpp"
#include "compiler/messages/record.hpp"
#include "compiler/reflect.hpp"
#include "compiler/sources.hpp"
#include "compiler/wgsl/front_end.hpp"
#include "device/features.hpp"
#include "device/foreign_kernel.hpp"

namespace weft::detail {
namespace {

using Names = std::vector<std::string>;

bool has(const Names& names, std::string_view name) { return std::ranges::count(names, name) > 0; }

/// One source, with what it declares.
struct Inspected {
  StageCode code;
  Names vertex_entries, fragment_entries, overrides;
};

Inspected inspect(const StageSource& stage, KernelOptions options, std::string_view glsl_file) {
  const bool is_unnamed = stage.file.empty() && options.file == KernelOptions().file;
  if (!stage.file.empty()) options.file = stage.file;
  const Language language = options.language = language_of(stage.text, options);
  if (language == Language::cuda) {
    fail(ErrorCode::unsupported, "pipeline: CUDA has no vertex or fragment stage");
  }
  // GLSL takes its stage from the file's name.
  if (is_unnamed && language == Language::glsl) options.file = glsl_file;
  Source source = whole_source(stage.text, options);
  const auto with = [&](auto declared) {
    return Inspected{{std::move(source), std::move(options)},
                     std::move(declared.vertex_entries),
                     std::move(declared.fragment_entries),
                     std::move(declared.overrides)};
  };
  return is_foreign(language)
             ? with(foreign::inspect(source, language, options))
             : with(wgsl::check(source, options.overrides, options.types, language));
}

std::string choose_entry(const Source& source, const Names& entries, const std::string& wanted,
                         std::string_view stage) {
  if (has(entries, wanted)) return wanted;
  if (wanted.empty() && entries.size() == 1) return entries[0];
  std::string names;
  for (const std::string& name : entries) names += (names.empty() ? "" : ", ") + name;
  if (entries.empty()) {
    fail(ErrorCode::invalid_argument, "pipeline: {} has no {} entry point", source.file, stage);
  }
  if (wanted.empty()) {
    fail(ErrorCode::invalid_argument,
         "pipeline: {0} has several {1} entry points; set `{1}` to one of {2}", source.file, stage,
         names);
  }
  fail(ErrorCode::invalid_argument, "pipeline: {} has no {} entry point '{}'; it has {}",
       source.file, stage, wanted, names);
}

/// The stage of `own` called `entry`, without the overrides that only `other` declares.
StageCode stage_of(const Inspected& own, const Inspected& other, const std::string& entry) {
  StageCode code = own.code;
  code.options.entry = entry;
  std::erase_if(code.options.overrides, [&](const Override& given) {
    return !has(own.overrides, given.name) && has(other.overrides, given.name);
  });
  return code;
}

hal::Stage translate(const StageCode& code) {
  if (is_foreign(code.options.language)) {
    foreign::Module module = foreign::load_module(code.source, code.options.language, code.options);
    return {.spirv = std::move(module.words), .reflection = std::move(module.reflection)};
  }
  hal::Stage stage{.module = translate_source(code.source, code.options)};
  stage.reflection = reflect(*stage.module);
  if (messages::record_messages(*stage.module).log_words != 0) {
    fail(ErrorCode::unsupported, "pipeline: '{}' prints or asserts, which only a kernel can",
         stage.reflection.entry);
  }
  return stage;
}

bool has_colors(const Reflection& fragment) {
  return std::ranges::any_of(fragment.outputs,
                             [](const StageVariable& one) { return one.location.has_value(); });
}

/// Calls each input that has no name of its own by its location.
void name_inputs(std::vector<StageVariable>& inputs) {
  std::set<std::string> taken{""};
  for (StageVariable& input : inputs) {
    if (input.location && !taken.insert(input.name).second) {
      input.name = std::to_string(*input.location);
    }
  }
}

void require_linked(const hal::Stage& first, const Reflection& fragment) {
  const Reflection& vertex = first.reflection;
  // Reflection does not tell which locations a matrix, an array or a block of GLSL takes.
  const bool is_known = std::ranges::count(vertex.outputs, 0, &StageVariable::components) == 0;
  for (const StageVariable& input : fragment.inputs) {
    if (!input.location) continue;
    const auto output = std::ranges::find(vertex.outputs, input.location, &StageVariable::location);
    const auto refuse = [&](std::string_view fact) {
      fail(ErrorCode::invalid_argument, "pipeline: '{}' takes {}, but '{}' {}", fragment.entry,
           description_of(input), vertex.entry, fact);
    };
    if (output == vertex.outputs.end()) {
      if (is_known) refuse("has no output there");
    } else if (output->scalar != input.scalar || output->components != input.components) {
      refuse("gives " + description_of(*output));
    } else if (first.module != nullptr && (output->interpolation != input.interpolation ||
                                           output->sampling != input.sampling)) {
      refuse("gives it another @interpolate");
    }
  }
}

bool same_members(const Layout& a, const Layout& b) {
  return a.name == b.name && a.offset == b.offset && a.size == b.size && a.stride == b.stride &&
         a.scalar == b.scalar && std::ranges::equal(a.parts, b.parts, same_members);
}

void merge(BindingInfo& first, const BindingInfo& second) {
  if (first.kind != second.kind || first.texture != second.texture ||
      first.compares != second.compares || first.with_sampler != second.with_sampler ||
      !same_members(first.layout, second.layout)) {
    fail(ErrorCode::invalid_argument,
         "pipeline: the stages declare '{}' differently, as {} and as {}; make the two the same, "
         "or rename one",
         first.name, first.layout.type, second.layout.type);
  }
  first.reads |= second.reads;
  first.writes |= second.writes;
  first.alignment = std::max(first.alignment, second.alignment);
}

Features either(const Features& a, const Features& b) {
  using Flags = std::array<bool, sizeof(Features)>;
  Flags flags{};
  std::ranges::transform(std::bit_cast<Flags>(a), std::bit_cast<Flags>(b), flags.begin(),
                         std::logical_or());
  return std::bit_cast<Features>(flags);
}

/// Adds the stages' unused variables and aliases, but for those that could mean two things.
void add_other_names(const std::vector<hal::Stage>& stages, Reflection& whole) {
  const auto is_used = [&](std::string_view name) {
    return std::ranges::count(whole.bindings, name, &BindingInfo::name) > 0;
  };
  std::map<std::string, std::set<std::string>> meanings;
  for (const hal::Stage& stage : stages) {
    for (const std::string& name : stage.reflection.unused) {
      if (!is_used(name) && !has(whole.unused, name)) whole.unused.push_back(name);
    }
    for (const auto& [name, target] : stage.reflection.aliases) meanings[name].insert(target);
  }
  for (const auto& [name, targets] : meanings) {
    if (targets.size() == 1 && !is_used(name)) whole.aliases.push_back({name, *targets.begin()});
  }
}

}  // namespace

std::string description_of(const StageVariable& variable) {
  return formatted("{}{} at location {}", variable.name.empty() ? "" : "'" + variable.name + "', ",
                   variable.type, variable.location.value_or(0));
}

std::vector<StageCode> find_stages(const StageSource& vertex, const StageSource& fragment,
                                   PipelineOptions& options) {
  if (!options.compile.entry.empty()) {
    fail(ErrorCode::invalid_argument,
         "pipeline: name the entry points with `vertex` and `fragment`, not `compile.entry`");
  }
  const Inspected first = inspect(vertex, options.compile, "pipeline.vert");
  const bool is_apart = !fragment.text.empty() && &vertex != &fragment;
  const Inspected second = is_apart ? inspect(fragment, options.compile, "pipeline.frag") : first;
  options.vertex = choose_entry(first.code.source, first.vertex_entries, options.vertex, "vertex");
  std::vector stages{stage_of(first, second, options.vertex)};
  const bool is_needed = is_apart || !options.targets.empty() || !options.fragment.empty();
  if (!is_needed && second.fragment_entries.size() != 1) return stages;
  const std::string entry =
      choose_entry(second.code.source, second.fragment_entries, options.fragment, "fragment");
  StageCode last = stage_of(second, first, entry);
  // One that only discards or sets depths is for a pipeline like this; any other is not.
  if (!is_needed && has_colors(translate(last).reflection)) return stages;
  options.fragment = entry;
  stages.push_back(std::move(last));
  return stages;
}

std::vector<hal::Stage> translate_stages(const std::vector<StageCode>& code,
                                         const AdapterInfo& adapter) {
  std::vector<hal::Stage> stages;
  for (const StageCode& one : code) {
    require_language(adapter, one.source, one.options.language);
    if (is_foreign(one.options.language) != is_foreign(code[0].options.language)) {
      fail(ErrorCode::unsupported, "pipeline: a stage in {} cannot follow one in {}",
           name_of(one.options.language), name_of(code[0].options.language));
    }
    const Reflection& stage = stages.emplace_back(translate(one)).reflection;
    if (stage.stage != (stages.size() == 1 ? ShaderStage::vertex : ShaderStage::fragment)) {
      fail(ErrorCode::unsupported, "pipeline: {} has several entry points called '{}'",
           one.source.file, stage.entry);
    }
    if (const std::string missing = missing_features(stage.features, adapter.features);
        !missing.empty()) {
      fail(ErrorCode::unsupported, "pipeline: '{}' needs {}, which {} lacks", stage.entry, missing,
           adapter.id);
    }
    for (const BindingInfo& binding : stage.bindings) {
      if (!binding.array_count) continue;
      fail(ErrorCode::unsupported, "pipeline: '{}' uses '{}', an array of bindings", stage.entry,
           binding.name);
    }
  }
  name_inputs(stages[0].reflection.inputs);
  if (stages.size() > 1) require_linked(stages[0], stages[1].reflection);
  return stages;
}

Reflection join_stages(std::vector<hal::Stage>& stages, const Names& unchecked) {
  const Reflection& vertex = stages[0].reflection;
  Reflection whole{.entry = vertex.entry, .stage = ShaderStage::vertex, .inputs = vertex.inputs};
  if (stages.size() > 1) {
    whole.entry += "+" + stages[1].reflection.entry;
    whole.outputs = stages[1].reflection.outputs;
  }
  for (hal::Stage& stage : stages) {
    whole.features = either(whole.features, stage.reflection.features);
    for (const BindingInfo& binding : stage.reflection.bindings) {
      const auto same = std::ranges::find(whole.bindings, binding.name, &BindingInfo::name);
      stage.arguments.push_back(same - whole.bindings.begin());
      same == whole.bindings.end() ? whole.bindings.push_back(binding) : merge(*same, binding);
      if (has(unchecked, binding.name)) stage.unchecked.push_back(binding.name);
    }
  }
  add_other_names(stages, whole);
  for (const std::string& name : unchecked) {
    if (has(whole.unused, name) ||
        std::ranges::count(whole.bindings, name, &BindingInfo::name) > 0) {
      continue;
    }
    fail(ErrorCode::invalid_argument,
         "pipeline '{}': '{}' is listed as unchecked, but there is no such variable", whole.entry,
         name);
  }
  return whole;
}

}  // namespace weft::detail
