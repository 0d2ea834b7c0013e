#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "device/bindings.hpp"
#include "graphics/pipeline/stages.hpp"
#include "graphics/pipeline/vertex_input.hpp"

namespace weft::detail {

/// The device's rasteriser; an `unsupported` error that starts with `operation` if it has none.
hal::Graphics& graphics_of(DeviceState& device, std::string_view operation);

/// What an argument of one name sets: a variable, a member of one, or a vertex buffer.
struct Place {
  std::string name;
  std::string target;     ///< The same, with no alias.
  std::size_t index = 0;  ///< Of the parameter.
  std::uint64_t offset = 0;
  const Layout* layout = nullptr;  ///< Null if the variable is not used.
  std::uint64_t scalars = 0;       ///< In the layout.
  /// The last host type found to fit as a value.
  mutable std::atomic<const HostType*> value_type = nullptr;
};

/// A render pipeline on one device, with the variants of it that have been needed.
class PipelineState : public std::enable_shared_from_this<PipelineState> {
 public:
  /// One source for both stages is given as the same object twice.
  PipelineState(DeviceState& device, const StageSource& vertex, const StageSource& fragment,
                PipelineOptions options);
  PipelineState(const PipelineState&) = delete;
  PipelineState& operator=(const PipelineState&) = delete;
  ~PipelineState();

  DeviceState& device() const { return device_; }
  const PipelineOptions& options() const { return options_; }
  const Reflection& reflection() const { return reflection_; }
  Signature signature() const {
    return {&device_, "pipeline", &reflection_, parameters_, is_foreign_};
  }
  /// The parameters that the stages take. One for each of `streams` follows them.
  std::size_t variables() const { return parameters_.size() - streams_.size(); }
  std::span<const VertexStream> streams() const { return streams_; }
  /// Null for a name that means nothing.
  const Place* place_of(std::string_view name) const;

  /// The pipeline for `variant`, whose mask leaves out the parameters that always need a buffer.
  const hal::Pipeline& native(const hal::Variant& variant) {
    return is_foreign_ || variant == hal::Variant{} ? *common_ : rare(variant);
  }

 private:
  void add_parameters();
  void add_places();
  void add_place(const std::string& name, const std::string& target, std::size_t index,
                 std::uint64_t offset, const Layout* layout);
  std::shared_ptr<hal::Pipeline> compile(std::vector<hal::Stage> stages,
                                         std::span<BindingInfo> arguments,
                                         const hal::Variant& variant) const;
  const hal::Pipeline& rare(const hal::Variant& variant);

  DeviceState& device_;
  PipelineOptions options_;
  std::vector<StageCode> code_;
  bool is_foreign_ = false;
  Reflection reflection_;
  std::vector<VertexStream> streams_;
  std::vector<Parameter> parameters_;
  std::deque<Place> places_;
  std::unordered_map<std::string_view, const Place*> named_;
  std::shared_ptr<hal::Pipeline> common_;
  std::mutex mutex_;
  std::vector<std::pair<hal::Variant, std::shared_ptr<hal::Pipeline>>> rare_;
};

/// What `pipeline` refers to; an error that starts with `operation` if it is empty.
PipelineState& state_of(const Pipeline& pipeline, std::string_view operation);

}  // namespace weft::detail
