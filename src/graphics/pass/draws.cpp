#include <algorithm>
#include <cstring>

#include "base/misuse.hpp"
#include "compiler/untyped.hpp"
#include "device/access.hpp"
#include "device/same_name.hpp"
#include "graphics/pass/pass_state.hpp"

// Checks draws and records them. One that only changes values goes straight to the driver; any
// other, and every mistake, takes the long way.

namespace weft {
namespace detail {
namespace {

/// Whether there is something to draw, and it ends by `limit`.
bool fits(std::uint32_t first, std::uint32_t count, std::uint64_t limit) {
  return count != 0 && std::uint64_t{first} + count <= limit;
}

/// What an array of indices is asked to fit.
const BindingInfo& index_binding(std::uint32_t size) {
  static const std::array<BindingInfo, 2> bindings{
      BindingInfo{.name = "indices", .layout = untyped_layout(0), .reads = true, .alignment = 2},
      BindingInfo{.name = "indices", .layout = untyped_layout(0), .reads = true, .alignment = 4}};
  return bindings[size / 4];
}

}  // namespace

inline bool PassState::repeats(Arguments arguments) const {
  if (arguments.size() != 1) return false;
  const Argument& argument = arguments[0];
  return argument.kind_ == Argument::Kind::bytes && argument.type_ == repeat_.type &&
         argument.count_ == repeat_.size && same_name(argument.name_, repeat_.name);
}

inline void PassState::copy_repeat(const Argument& argument) {
  constexpr std::size_t step = 16;
  const auto* from = static_cast<const std::byte*>(argument.data_);
  std::byte* const to = repeat_.bytes;
  const std::size_t size = repeat_.size;
  // For a small value, a call to memcpy costs more than the copy.
  if (size < step || size > 4 * step) {
    std::memcpy(to, from, size);
    return;
  }
  std::memcpy(to, from, step);
  if (size > 2 * step) std::memcpy(to + step, from + step, step);
  if (size > 3 * step) std::memcpy(to + 2 * step, from + 2 * step, step);
  std::memcpy(to + size - step, from + size - step, step);
}

inline void PassState::draw(const Draw& draw, Arguments arguments) {
  if (is_flushed_ && fits(draw.first_vertex, draw.vertices, limits_.elements) &&
      fits(draw.first_instance, draw.instances, limits_.instances)) [[likely]] {
    if (repeats(arguments)) {
      copy_repeat(arguments[0]);
      return native_->draw_with(draw, repeat_.index, repeat_.value);
    }
    if (arguments.empty() || set_values(arguments)) return native_->draw(draw);
  }
  draw_checked(draw, arguments);
}

inline void PassState::draw_indexed(const Indices& indices, const IndexedDraw& draw,
                                    Arguments arguments) {
  if (is_flushed_ && indices.buffer_ != nullptr && indices_.slice.block != nullptr &&
      IndexBuffer{Access::slice(*indices.buffer_), indices.type_} == indices_ &&
      limits_.elements != 0 && fits(draw.first_instance, draw.instances, limits_.instances)) {
    IndexedDraw counted = draw;
    if (draw.indices == IndexedDraw::all && indices_.count() < IndexedDraw::all) {
      counted.indices = static_cast<std::uint32_t>(indices_.count()) - draw.first_index;
    }
    if (fits(draw.first_index, counted.indices, indices_.count())) {
      if (repeats(arguments)) {
        copy_repeat(arguments[0]);
        return native_->draw_indexed_with(counted, repeat_.index, repeat_.value);
      }
      if (arguments.empty() || set_values(arguments)) return native_->draw_indexed(counted);
    }
  }
  draw_indexed_checked(indices, draw, arguments);
}

void PassState::draw_checked(const Draw& draw, Arguments arguments) {
  Attempt attempt(*this, "draw");
  assign(arguments);
  prepare();
  if (draw.vertices == 0 || draw.instances == 0) return attempt.keep();
  require_elements(false, draw.first_vertex, draw.vertices);
  require_elements(true, draw.first_instance, draw.instances);
  attempt.keep();
  flush();
  native_->draw(draw);
  is_flushed_ = true;
}

void PassState::draw_indexed_checked(const Indices& indices, IndexedDraw draw,
                                     Arguments arguments) {
  Attempt attempt(*this, "draw_indexed");
  assign(arguments);
  const IndexBuffer buffer = take_indices(indices);
  prepare();
  const std::uint64_t first = draw.first_index;
  const std::uint64_t end =
      draw.indices == IndexedDraw::all ? std::max(buffer.count(), first) : first + draw.indices;
  if (end > buffer.count()) {
    fail(ErrorCode::invalid_argument,
         "draw_indexed: the indices from {} up to {} go past the end of {}, which has {}", first,
         end, buffer.slice.block->description(), buffer.count());
  }
  if (end - first >= IndexedDraw::all) {
    fail(ErrorCode::limit_exceeded, "draw_indexed: {} indices are too many for one draw",
         end - first);
  }
  draw.indices = static_cast<std::uint32_t>(end - first);
  if (draw.indices == 0 || draw.instances == 0) return attempt.keep();
  require_elements(false, 0, 1);
  require_elements(true, draw.first_instance, draw.instances);
  attempt.keep();
  flush();
  flush(buffer);
  native_->draw_indexed(draw);
  is_flushed_ = true;
}

void PassState::draw_indirect(const Indices* indices, const RawBuffer& draws, Arguments arguments) {
  const bool is_indexed = indices != nullptr;
  Attempt attempt(*this, is_indexed ? "draw_indexed_indirect" : "draw_indirect");
  assign(arguments);
  const IndexBuffer buffer = is_indexed ? take_indices(*indices) : IndexBuffer();
  const std::uint32_t size = is_indexed ? sizeof(IndexedDraw) : sizeof(Draw);
  Slice slice = take_buffer(draws, "draws", 4, size);
  prepare();
  const DrawLimits limits{is_indexed ? buffer.count() : limits_.elements, limits_.instances};
  if (std::min({slice.size, limits.elements, limits.instances, limits_.elements}) == 0) {
    return attempt.keep();
  }
  if (limits.elements != DrawLimits::none || limits.instances != DrawLimits::none) {
    const std::uint32_t shift =
        is_indexed ? native_->indirect_index_shift(buffer.slice.range(), size_of(buffer.type)) : 0;
    slice = indirect_.add(draws, size, limits, shift);
    note({slice}, "draws");
  }
  attempt.keep();
  flush();
  if (is_indexed) flush(buffer);
  native_->draw_indirect(slice.range(), is_indexed);
}

PassState::IndexBuffer PassState::take_indices(const Indices& indices) {
  const DType type = indices.type_;
  if (type != DType::u16 && type != DType::u32 && type != DType::i32) {
    fail(Misuse::type, "{}: the indices are {}, and must be u16, u32 or i32", operation_,
         weft::name_of(type));
  }
  const std::uint32_t size = size_of(type);
  if (indices.buffer_ != nullptr)
    return {take_buffer(*indices.buffer_, "indices", size, size), type};
  const RawBuffer bound =
      indices.bindable_->bind(Access::handle<Device>(&device_), index_binding(size));
  return {take_buffer(bound, "indices", size, size), type};
}

/// Checks and holds a buffer of `what`, which are read and have `size` bytes each.
Slice PassState::take_buffer(const RawBuffer& buffer, std::string_view what,
                             std::uint32_t alignment, std::uint32_t size) {
  const Slice slice = slice_of(buffer, operation_);
  const Block& block = *slice.block;
  if (&block.device != &device_) {
    fail(ErrorCode::invalid_argument, "{}: {} of {} is on {}, and the pass on {}", operation_,
         block.description(), what, block.device.info.id, device_.info.id);
  }
  block.require_live(operation_);
  if (slice.offset % alignment != 0 || slice.size % size != 0) {
    fail(ErrorCode::invalid_argument,
         "{}: {} of {} has {} bytes from byte {}, and needs {} for each, from a multiple of {}",
         operation_, block.description(), what, slice.size, slice.offset, size, alignment);
  }
  note({slice}, what);
  return slice;
}

/// Checks the slots as a whole, and finds the pipeline's variant and the limits for them.
void PassState::prepare() {
  require_all();
  const std::size_t variables = pipeline_->variables();
  hal::Variant variant;
  limits_ = {};
  for (std::size_t index = 0; index < slots_.size(); ++index) {
    const Slot& slot = slots_[index];
    if (slot.slice.block == nullptr) continue;
    require_live(index);
    const Parameter& parameter = this->parameter(index);
    if (index >= variables) {
      const VertexStream& stream = pipeline_->streams()[index - variables];
      std::uint64_t& limit = stream.per_instance ? limits_.instances : limits_.elements;
      limit = std::min(limit, stream.elements(slot.slice.size));
      continue;
    }
    if (parameter.info->writes) require_unaliased(index);
    if (!parameter.needs_buffer && slot.view == nullptr) {
      variant.buffer_mask |= std::uint64_t{1} << index;
    }
    variant.long_arrays |= parameter.stride != 0 && parameter.length(slot.slice.size) >> 31 != 0;
  }
  chosen_ = &pipeline_->native(variant);
}

void PassState::require_unaliased(std::size_t index) const {
  const Touch written{slots_[index].slice, slots_[index].view};
  for (std::size_t other = 0; other < slots_.size(); ++other) {
    const Slot& slot = slots_[other];
    if (other == index || slot.slice.block == nullptr) continue;
    if (!written.overlaps({slot.slice, slot.view})) continue;
    refuse(parameter(index).name, formatted("{} is written here, and is also bound to '{}'",
                                            written.description(), parameter(other).name));
  }
}

void PassState::require_elements(bool per_instance, std::uint64_t first,
                                 std::uint64_t count) const {
  if (first + count <= (per_instance ? limits_.instances : limits_.elements)) return;
  std::size_t index = pipeline_->variables();
  for (const VertexStream& stream : pipeline_->streams()) {
    const Slice& slice = slots_[index].slice;
    const std::uint64_t elements = stream.elements(slice.size);
    if (stream.per_instance == per_instance && first + count > elements) {
      refuse(parameter(index).name,
             formatted("the {} from {} up to {} go past the end of {}, which has {}",
                       per_instance ? "instances" : "vertices", first, first + count,
                       slice.block->description(), elements));
    }
    ++index;
  }
}

/// Gives the driver what has changed.
void PassState::flush() {
  const bool is_new = chosen_ != bound_;
  if (is_new) native_->set_pipeline(*chosen_);
  bound_ = chosen_;
  const std::size_t variables = pipeline_->variables();
  for (std::size_t index = 0; index < slots_.size(); ++index) {
    if (!std::exchange(slots_[index].changed, false) && !is_new) continue;
    if (index < variables) {
      native_->set_argument(index, lower(index));
    } else {
      native_->set_vertex_buffer(index - variables, slots_[index].slice.range());
    }
  }
}

void PassState::flush(const IndexBuffer& indices) {
  if (indices == indices_) return;
  native_->set_index_buffer(indices.slice.range(), size_of(indices.type));
  indices_ = indices;
}

}  // namespace detail

RenderPass& RenderPass::draw(const Draw& draw, Arguments arguments) {
  if (state_ == nullptr) detail::refuse_ended("draw");
  state_->draw(draw, arguments);
  return *this;
}

RenderPass& RenderPass::draw_indexed(const Indices& indices, const IndexedDraw& draw,
                                     Arguments arguments) {
  if (state_ == nullptr) detail::refuse_ended("draw_indexed");
  state_->draw_indexed(indices, draw, arguments);
  return *this;
}

RenderPass& RenderPass::draw_indirect(const RawBuffer& draws, Arguments arguments) {
  if (state_ == nullptr) detail::refuse_ended("draw_indirect");
  state_->draw_indirect(nullptr, draws, arguments);
  return *this;
}

RenderPass& RenderPass::draw_indexed_indirect(const Indices& indices, const RawBuffer& draws,
                                              Arguments arguments) {
  if (state_ == nullptr) detail::refuse_ended("draw_indexed_indirect");
  state_->draw_indirect(&indices, draws, arguments);
  return *this;
}

}  // namespace weft
