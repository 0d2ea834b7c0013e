#include "compiler/wgsl/front_end.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "base/suggest.hpp"
#include "compiler/ir/subgroup_size.hpp"
#include "compiler/passes/expand_buffer_views.hpp"
#include "compiler/wgsl/analysis/aliasing.hpp"
#include "compiler/wgsl/analysis/stages.hpp"
#include "compiler/wgsl/analysis/uniformity.hpp"
#include "compiler/wgsl/semantics/attributes.hpp"
#include "compiler/wgsl/semantics/declaration.hpp"
#include "compiler/wgsl/semantics/function.hpp"
#include "compiler/wgsl/semantics/kernel_inputs.hpp"
#include "compiler/wgsl/semantics/overrides.hpp"
#include "compiler/wgsl/syntax/imports.hpp"
#include "compiler/wgsl/syntax/parameters.hpp"
#include "compiler/wgsl/syntax/resolve.hpp"
#include "compiler/zsl/zsl.hpp"

// A program is first checked whole, with its overrides unknown. That builds the IR of everything,
// and an entry point that uses no override takes its share of it. For one that does, the
// declarations that it uses are built again with the values.

namespace weft::wgsl {
namespace {

using Kind = Declaration::Kind;

bool is_kernel(const Declaration* entry) { return stage_of(*entry) == ShaderStage::compute; }

// Where there is no texture to order, any barrier will do, and every device has this one.
void widen_idle_texture_barriers(ir::Module& module) {
  if (std::ranges::count(module.globals, ir::Space::handle, &ir::Global::space) != 0) return;
  ir::walk(module, [](Node& node) {
    if (node.op == Op::texture_barrier) node.op = Op::workgroup_barrier;
  });
}

class Compilation {
 public:
  Compilation(const Source& source, std::span<const Override> values,
              std::span<const TypeOverride> types, Language language)
      : reporter_(source) {
    const bool is_zsl = language == Language::zsl;
    is_zsl ? zsl::parse(reporter_, program_) : parse_with_imports(reporter_, program_);
    assign_parameters(reporter_, program_, types, values);
    order_ = is_zsl
                 ? std::vector<const Declaration*>(program_.globals.begin(), program_.globals.end())
                 : resolve(reporter_, program_);
    start_module();
    for (const Declaration* global : order_) lower_global(*global);
    overrides_ = override_slots(*context_);
    for (const Declaration* global : program_.globals) {
      if (is_entry_point(*global) && global->location.file == 0) entries_.push_back(global);
      reporter_.require_within(limits::entry_points, entries_.size(), global->location);
    }
    check_bindings();
    const std::vector<ir::Function*> all = functions(everything());
    check_stages(*context_, order_);
    check_aliasing(reporter_, all, context_->unreachable);
    check_uniformity(reporter_, *module_, all, context_->collectives);
  }

  Summary summary() const {
    Summary summary{.warnings = reporter_.warnings};
    const std::array lists{&summary.entries, &summary.vertex_entries, &summary.fragment_entries};
    for (const Declaration* entry : entries_) {
      lists[static_cast<std::size_t>(*stage_of(*entry))]->emplace_back(entry->name);
    }
    for (const OverrideSlot& slot : overrides_) {
      summary.overrides.emplace_back(slot.declaration->name);
    }
    for (const Declaration* global : program_.globals) {
      if (global->is_parameter && global->kind == Kind::alias)
        summary.types.emplace_back(global->name);
    }
    return summary;
  }

  std::unique_ptr<ir::Module> take_module(std::string_view name, std::span<const Override> values) {
    const Declaration& entry = find_entry(name);
    assign_overrides(reporter_.source, overrides_, values);
    std::vector<bool> given(program_.declarations.size());
    for (const OverrideSlot& slot : overrides_) {
      given[slot.declaration->number] = slot.given.has_value();
    }
    const std::vector<bool> used = reachable_from(program_, entry, given);
    if (needs_values(used)) specialize(used);
    module_->stage = *stage_of(entry);
    if (is_kernel(&entry)) module_->workgroup_size = workgroup_size_of(*context_, entry);
    module_->inputs = std::move(context_->entity(entry).inputs);
    module_->outputs = std::move(context_->entity(entry).outputs);
    collect(used);
    widen_idle_texture_barriers(*module_);
    if (const auto width = ir::required_subgroup_size(*module_);
        width && module_->workgroup_size[0] % *width != 0) {
      reporter_.fail(entry.location,
                     "the workgroup's width {} is not a multiple of @subgroup_size({})",
                     module_->workgroup_size[0], *width);
    }
    return std::move(module_);
  }

 private:
  std::vector<bool> everything() const { return std::vector(program_.declarations.size(), true); }

  // Callees first.
  std::vector<ir::Function*> functions(const std::vector<bool>& used) const {
    std::vector<ir::Function*> result;
    for (const Declaration* global : order_) {
      if (used[global->number] && global->kind == Kind::function) {
        result.push_back(context_->entity(*global).function);
      }
    }
    return result;
  }

  void start_module() {
    module_ = std::make_unique<ir::Module>();
    module_->uniform_subgroups = true;  // until a call is excused from the analysis
    context_ = std::make_unique<Context>(reporter_, program_, *module_);
    apply_directives(*context_);
  }

  void lower_global(const Declaration& global) {
    context_->global = &global;
    lower_declaration(*context_, global);
  }

  // Two variables that one entry point uses cannot have the same group and binding.
  void check_bindings() const {
    const auto first_clash = [&](const std::vector<bool>& used) {
      std::map<std::pair<std::uint32_t, std::uint32_t>, const Declaration*> owners;
      for (const Declaration* declaration : program_.globals) {
        const ir::Global& global = context_->entity(*declaration).global;
        if (!used[declaration->number] || !global.group || !global.binding) continue;
        const auto [owner, is_new] =
            owners.try_emplace({*global.group, *global.binding}, declaration);
        if (!is_new) return std::pair(owner->second, declaration);
      }
      return std::pair<const Declaration*, const Declaration*>();
    };
    if (first_clash(everything()).first == nullptr) return;
    for (const Declaration* entry : entries_) {
      const auto [first, second] = first_clash(reachable_from(program_, *entry));
      if (first == nullptr) continue;
      reporter_.fail(second->location, "'{}' uses '{}' and '{}', which share @group and @binding",
                     entry->name, first->name, second->name);
    }
  }

  const Declaration& find_entry(std::string_view name) const {
    const std::string& file = reporter_.source.file;
    if (entries_.empty()) {
      reporter_.fail({1, 1},
                     "there is no entry point: mark one with @compute @workgroup_size(...)");
    }
    if (name.empty() && entries_.size() == 1) return *entries_[0];
    if (name.empty() && std::ranges::count_if(entries_, is_kernel) == 1) {
      return **std::ranges::find_if(entries_, is_kernel);
    }
    std::string names;
    std::vector<std::string_view> known;
    for (const Declaration* entry : entries_) {
      if (entry->name == name) return *entry;
      known.emplace_back(entry->name);
      names += formatted("{}{}", names.empty() ? "" : ", ", entry->name);
    }
    if (name.empty()) {
      fail(ErrorCode::invalid_argument, "{} has several entry points; name one of {}", file, names);
    }
    fail(ErrorCode::invalid_argument, "{} has no entry point '{}'; it has {}{}", file, name, names,
         did_you_mean(name, known));
  }

  // Whether any override is used; refuses one that is and has no value.
  bool needs_values(const std::vector<bool>& used) const {
    bool any = false;
    for (const OverrideSlot& slot : overrides_) {
      const Declaration& declaration = *slot.declaration;
      if (!used[declaration.number] || declaration.is_parameter) continue;
      any = true;
      if (slot.given || declaration.value != nullptr) continue;
      fail_at(reporter_.source, declaration.location,
              formatted("the override '{}' has no default, so it needs a value", declaration.name),
              ErrorCode::invalid_argument);
    }
    return any;
  }

  void specialize(const std::vector<bool>& used) {
    start_module();
    context_->overrides_known = true;
    for (const OverrideSlot& slot : overrides_) {
      if (!slot.given) continue;
      Node* value = context_->at(slot.declaration->location)
                        .constant(module_->types.scalar(slot.scalar), {*slot.given});
      context_->entity(*slot.declaration).value = {value, Stage::override_};
    }
    for (const Declaration* global : order_) {
      const bool is_given = context_->entity(*global).value.node != nullptr;
      if (used[global->number] && !is_given) lower_global(*global);
    }
  }

  void collect(const std::vector<bool>& used) {
    module_->functions = functions(used);
    for (const Declaration* global : program_.globals) {
      if (global->kind != Kind::var) continue;
      const std::vector<Expression*>& memory = global->template_arguments;
      const std::string_view space = memory.empty() ? "handle" : memory[0]->name;
      if (used[global->number]) {
        module_->globals.push_back(context_->entity(*global).global);
      } else if (space == "private" || space == "workgroup") {
        module_->unused_variables.emplace_back(global->name);
      } else {
        module_->unused_bindings.emplace_back(global->name);
      }
    }
  }

  Reporter reporter_;
  Program program_;
  std::vector<const Declaration*> order_;
  std::vector<const Declaration*> entries_;
  std::vector<OverrideSlot> overrides_;
  std::unique_ptr<ir::Module> module_;
  std::unique_ptr<Context> context_;
};

}  // namespace

Summary check(const Source& source, std::span<const Override> overrides,
              std::span<const TypeOverride> types, Language language) {
  return Compilation(source, overrides, types, language).summary();
}

std::unique_ptr<ir::Module> translate(Source source, std::string_view entry,
                                      std::span<const Override> overrides,
                                      std::span<const TypeOverride> types, Language language) {
  std::unique_ptr<ir::Module> module =
      Compilation(source, overrides, types, language).take_module(entry, overrides);
  module->source = std::move(source);
  passes::expand_buffer_views(*module);
  return module;
}

}  // namespace weft::wgsl
