#include <algorithm>
#include <filesystem>

#include "base/file.hpp"
#include "base/format.hpp"
#include "cli/commands.hpp"
#include "cli/embed/header.hpp"
#include "cli/embed/structures.hpp"
#include "cli/kernel_file.hpp"
#include "cli/outputs.hpp"
#include "cli/status.hpp"
#include "compiler/language.hpp"
#include "compiler/sources.hpp"
#include "device/prepared.hpp"

namespace weft::cli {
namespace {

bool is_architecture(std::string_view target) {
  return target.size() > 4 && target.size() < 7 && target.starts_with("sm_") &&
         target.find_first_not_of("0123456789", 3) == std::string_view::npos;
}

/// Architectures come first, since a device takes the first form that it can.
std::vector<std::string> targets_of(const EmbedOptions& options, Language language) {
  std::vector<std::string> targets;
  for (const std::string& target : options.targets) {
    if (target != "spirv" && target != "cuda" && !is_architecture(target)) {
      throw UsageError(formatted("--to takes spirv, cuda and such as sm_90, not '{}'", target));
    }
    if (std::ranges::count(targets, target) == 0) targets.push_back(target);
  }
  std::ranges::stable_partition(targets, is_architecture);
  if (!is_foreign(language)) return targets;
  if (language != Language::cuda && std::ranges::count(targets, "spirv") > 0) return {"spirv"};
  fail(ErrorCode::unsupported,
       "cannot embed '{}': WGSL and ZSL compile to every target, and GLSL and SPIR-V to spirv",
       options.file);
}

std::string scope_of(const EmbedOptions& options, const std::string& name) {
  for (std::string_view rest = options.scope;; rest.remove_prefix(rest.find("::") + 2)) {
    const std::string_view part = rest.substr(0, rest.find("::"));
    if (identifier_of(part) != part) {
      throw UsageError(formatted("--namespace: '{}' cannot name a namespace", part));
    }
    if (part.size() == rest.size()) return formatted("{}::{}", options.scope, identifier_of(name));
  }
}

/// `source`, named from its own folder, so that the header is the same wherever it is made.
Source without_folder(Source source) {
  const std::size_t length = source.file.rfind('/') + 1;
  source.file.erase(0, length);
  for (Source& module : source.imports) module.file.erase(0, length);
  return source;
}

void add_entry(Embedding& embedding, const KernelFile& file, const KernelOptions& options,
               const std::vector<std::string>& targets) {
  const Reflection reflection = reflect_source(file.text(), options);
  for (const BindingInfo& binding : reflection.bindings)
    embedding.layouts.push_back(binding.layout);
  const bool is_kernel = reflection.stage == ShaderStage::compute;
  for (const std::string& name : targets) {
    const Target target = name == "spirv" ? Target::spirv : Target::cuda;
    if (!is_kernel && target != Target::spirv) continue;
    if (!is_architecture(name)) {
      embedding.forms.push_back({target, options.entry,
                                 is_foreign(embedding.language)
                                     ? compile_source(file.text(), target, options)
                                     : compile_whole(embedding.source, target, options)});
    }
    if (!is_kernel || is_foreign(embedding.language)) continue;
    for (auto& [profile, bytes] : detail::prepare_kernel(embedding.source, options, name)) {
      embedding.prepared.push_back({options.entry, std::move(profile), std::move(bytes)});
    }
  }
}

std::string make_rule(const EmbedOptions& options, const SourceInfo& info) {
  const auto escaped = [](const std::string& path) {
    std::string text;
    for (const char c : std::filesystem::absolute(path).string()) {
      if (c == ' ' || c == '#' || c == '$') text += c == '$' ? '$' : '\\';
      text += c;
    }
    return text;
  };
  std::string rule = formatted("{}: {}", escaped(options.output), escaped(options.file));
  for (const std::string& path : info.imports) rule += " " + escaped(path);
  return rule + "\n";
}

}  // namespace

void embed(const EmbedOptions& options) {
  const std::vector<Assignment> assignments = parse_assignments(options.overrides);
  if (same_file(options.output, options.file) ||
      (options.rule && same_file(*options.rule, options.file))) {
    throw UsageError(formatted("an output would replace the source '{}'", options.file));
  }
  if (options.rule && same_file(*options.rule, options.output)) {
    throw UsageError(formatted("-o and --depfile both name '{}'", options.output));
  }
  const KernelFile file(options.file, options.defines);
  file.require_not_imported(options.output);
  file.require_not_imported(options.rule.value_or(""));
  file.require_overrides(assignments);
  const SourceInfo& info = file.info();
  KernelOptions how = file.options("", assignments);
  Embedding embedding{.language = language_of(file.text(), how)};
  const std::vector<std::string> targets = targets_of(options, embedding.language);
  embedding.source = without_folder(whole_source(file.text(), how));
  embedding.scope = scope_of(options, embedding.source.file);
  if (is_foreign(embedding.language)) {
    embedding.source = {embedding.source.file};
  } else {
    embedding.constants = how.overrides;
  }

  std::vector<std::string> entries = info.entries;
  entries.insert(entries.end(), info.vertex_entries.begin(), info.vertex_entries.end());
  entries.insert(entries.end(), info.fragment_entries.begin(), info.fragment_entries.end());
  if (entries.empty()) fail_at(embedding.source, {1, 1}, "there is no entry point to embed");
  if (entries.size() == 1 || info.entries.size() == 1) embedding.default_entry = entries[0];
  for (const std::string& entry : entries) {
    how.entry = entry;
    add_entry(embedding, file, how, targets);
  }

  // A header that has not changed keeps its time, so that nothing is built again.
  const std::string header = header_of(embedding);
  if (options.rule) write_file(*options.rule, make_rule(options, info));
  std::error_code absent;
  if (std::filesystem::file_size(options.output, absent) != header.size() ||
      read_file(options.output) != header) {
    write_file(options.output, header);
  }
}

}  // namespace weft::cli
