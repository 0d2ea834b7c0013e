#include "graphics/pipeline/pipeline_state.hpp"

#include "base/format.hpp"
#include "device/access.hpp"
#include "device/image.hpp"
#include "device/kernel_state.hpp"
#include "device/values.hpp"
#include "graphics/pipeline/fixed_state.hpp"

namespace weft {
namespace detail {

hal::Graphics& graphics_of(DeviceState& device, std::string_view operation) {
  device.queue.require_usable();
  if (hal::Graphics* graphics = device.queue.driver().graphics()) return *graphics;
  fail(ErrorCode::unsupported, "{}: {} has no graphics; it only computes", operation,
       device.info.id);
}

PipelineState::PipelineState(DeviceState& device, const StageSource& vertex,
                             const StageSource& fragment, PipelineOptions options)
    : device_(device), options_(std::move(options)) {
  graphics_of(device, "pipeline");
  options_.stencil.back = options_.stencil.back.value_or(options_.stencil.front);
  code_ = find_stages(vertex, fragment, options_);
  std::vector<hal::Stage> stages = translate_stages(code_, device.info);
  is_foreign_ = stages[0].module == nullptr;
  reflection_ = join_stages(stages, options_.compile.unchecked);
  require_fixed_state(options_, reflection_, textures_of(device), device.info.id);
  streams_ = add_vertex_input(options_.vertex_buffers, reflection_);
  add_parameters();
  add_places();
  common_ = compile(std::move(stages), std::span(reflection_.bindings).first(variables()), {});
}

PipelineState::~PipelineState() {
  device_.queue.retire(std::move(common_));
  for (auto& [variant, pipeline] : rare_) device_.queue.retire(std::move(pipeline));
}

void PipelineState::add_parameters() {
  parameters_ =
      is_foreign_ ? foreign_signature(reflection_) : signature_of(reflection_, ~std::uint64_t{0});
  for (std::size_t index = 0; index < parameters_.size(); ++index) {
    Parameter& parameter = parameters_[index];
    parameter.needs_buffer |=
        parameter.takes_buffer && parameter.fixed_bytes > hal::PipelineCode::most_value_bytes;
    // A vertex buffer may end inside an element, as a slice of interleaved attributes does.
    if (index >= variables()) parameter.stride = 0;
  }
}

void PipelineState::add_place(const std::string& name, const std::string& target, std::size_t index,
                              std::uint64_t offset, const Layout* layout) {
  if (named_.contains(name)) return;
  Place& place = places_.emplace_back();
  place.name = name;
  place.target = target;
  place.index = index;
  place.offset = offset;
  place.layout = layout;
  named_.emplace(place.name, &place);
  if (layout == nullptr) return;
  place.scalars = scalar_count(*layout);
  if (layout->kind != Layout::Kind::structure) return;
  for (const Layout& member : layout->parts) {
    add_place(name + "." + member.name, target + "." + member.name, index, offset + member.offset,
              &member);
  }
}

void PipelineState::add_places() {
  for (std::size_t index = 0; index < parameters_.size(); ++index) {
    const BindingInfo& binding = reflection_.bindings[index];
    add_place(binding.name, binding.name, index, 0, &binding.layout);
  }
  for (const auto& [name, target] : reflection_.aliases) {
    if (const Place* meant = place_of(target)) {
      add_place(name, target, meant->index, meant->offset, meant->layout);
    } else {
      add_place(name, target, 0, 0, nullptr);
    }
  }
  for (const std::string& name : reflection_.unused) add_place(name, name, 0, 0, nullptr);
}

const Place* PipelineState::place_of(std::string_view name) const {
  const auto found = named_.find(name);
  return found == named_.end() ? nullptr : found->second;
}

std::shared_ptr<hal::Pipeline> PipelineState::compile(std::vector<hal::Stage> stages,
                                                      std::span<BindingInfo> arguments,
                                                      const hal::Variant& variant) const {
  hal::Graphics& graphics = graphics_of(device_, "pipeline");
  return device_.queue.guarded([&] {
    return graphics.compile(
        {options_, arguments, std::move(stages), with_large_values(variant, parameters_)});
  });
}

const hal::Pipeline& PipelineState::rare(const hal::Variant& variant) {
  device_.queue.require_usable();
  const std::lock_guard lock(mutex_);
  for (const auto& [known, pipeline] : rare_) {
    if (known == variant) return *pipeline;
  }
  std::vector<hal::Stage> stages = translate_stages(code_, device_.info);
  Reflection again = join_stages(stages, options_.compile.unchecked);
  return *rare_.emplace_back(variant, compile(std::move(stages), again.bindings, variant)).second;
}

PipelineState& state_of(const Pipeline& pipeline, std::string_view operation) {
  if (!pipeline) {
    fail(ErrorCode::invalid_argument, "{}: the handle refers to no pipeline", operation);
  }
  return *Access::state(pipeline);
}

}  // namespace detail

const Reflection& Pipeline::reflection() const {
  return detail::state_of(*this, "reflection").reflection();
}

const PipelineOptions& Pipeline::options() const {
  return detail::state_of(*this, "options").options();
}

Device Pipeline::device() const {
  return detail::Access::handle<Device>(&detail::state_of(*this, "device").device());
}

Pipeline Device::pipeline(std::string_view source, const PipelineOptions& options) const {
  const StageSource both{source};
  return pipeline(both, both, options);
}

Pipeline Device::pipeline(const StageSource& vertex, const StageSource& fragment,
                          const PipelineOptions& options) const {
  return detail::Access::handle<Pipeline>(std::make_shared<detail::PipelineState>(
      detail::state_of(*this, "pipeline"), vertex, fragment, options));
}

}  // namespace weft
