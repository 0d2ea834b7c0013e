#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <memory_resource>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "graphics/pass/indirect_draws.hpp"
#include "graphics/pass/resources.hpp"
#include "graphics/pass/targets.hpp"
#include "graphics/pipeline/pipeline_state.hpp"

namespace weft::detail {

/// Where a pass keeps the values of its arguments. It is a base, to be made before `Bindings`.
struct PassMemory {
  std::pmr::unsynchronized_pool_resource memory{{.largest_required_pool_block = 1 << 16}};
};

/// One render pass, on its way from named arguments to the driver. It is used again for later
/// passes, and so allocates nothing once it has seen their like. arguments.cpp takes arguments in,
/// and draws.cpp checks and records draws.
class PassState : PassMemory, Bindings {
 public:
  /// A pass on these targets, which must be given to `finish`.
  static PassState* begin(std::span<const ColorTarget> colors, const DepthTarget& depth);
  /// Queues the pass or drops it, and keeps its state for another, whether or not this throws.
  static void finish(PassState* pass, bool queues);
  /// Whether an exception has been thrown since `begin`, and is not yet caught.
  bool is_unwinding() const;

  void use(const Pipeline& pipeline, Arguments arguments);
  void draw(const Draw& draw, Arguments arguments);
  void draw_indexed(const Indices& indices, const IndexedDraw& draw, Arguments arguments);
  /// `indices` is null for `Draw`s.
  void draw_indirect(const Indices* indices, const RawBuffer& draws, Arguments arguments);

  const PassTargets& targets() const { return targets_; }
  hal::Pass& native() const { return *native_; }

 private:
  /// Undoes what a call has changed, unless that comes to its end.
  class Attempt {
   public:
    Attempt(PassState& pass, std::string_view operation);
    Attempt(const Attempt&) = delete;
    Attempt& operator=(const Attempt&) = delete;
    ~Attempt();
    void keep() { is_kept_ = true; }

   private:
    PassState& pass_;
    Resources::Mark mark_;
    std::size_t written_;
    bool is_kept_ = false;
  };

  /// The buffer of a draw's indices, and their type.
  struct IndexBuffer {
    Slice slice;
    DType type = DType::u32;

    bool operator==(const IndexBuffer&) const = default;
    std::uint64_t count() const { return slice.size >> (type == DType::u16 ? 1 : 2); }
  };

  /// The one value that the draw before was given, as the next is likely to be given it too.
  struct Repeat {
    std::string_view name;
    const HostType* type = nullptr;
    std::size_t size = ~std::size_t{0};  ///< As it starts, no argument has it.
    std::size_t index = 0;
    std::byte* bytes = nullptr;        ///< In the slot.
    std::span<const std::byte> value;  ///< All of the slot's.
  };

  /// An array that draws write, and the memory that it gave for their variable.
  struct WrittenArray {
    std::unique_ptr<Bindable> array;
    const BindingInfo* variable = nullptr;
    RawBuffer bound;
  };

  static constexpr std::size_t most_values = 8;

  explicit PassState(DeviceState& device);
  void queue();
  void forget();

  void assign(Arguments arguments);
  const Place* find_place(std::size_t position, std::string_view name);
  void rename(const Argument& argument, const Place& place);
  void assign_unknown(const Argument& argument);
  void save(std::size_t index);
  void adopt(std::size_t index);
  void note(const Touch& touch, std::string_view name);
  bool repeats(Arguments arguments) const;
  void copy_repeat(const Argument& argument);
  bool set_values(Arguments arguments);

  void draw_checked(const Draw& draw, Arguments arguments);
  void draw_indexed_checked(const Indices& indices, IndexedDraw draw, Arguments arguments);
  IndexBuffer take_indices(const Indices& indices);
  Slice take_buffer(const RawBuffer& buffer, std::string_view what, std::uint32_t alignment,
                    std::uint32_t size);
  void prepare();
  void require_unaliased(std::size_t index) const;
  void require_elements(bool per_instance, std::uint64_t first, std::uint64_t count) const;
  void flush();
  void flush(const IndexBuffer& indices);

  // What the usual draw needs comes first.
  std::unique_ptr<hal::Pass> native_;
  bool is_flushed_ = false;  ///< Whether the driver has drawn with all that the slots hold.
  DrawLimits limits_;        ///< Of the vertex buffers.
  Repeat repeat_;
  IndexBuffer indices_;  ///< As the driver has them.

  DeviceState& device_;
  PassTargets targets_;
  Resources resources_;
  IndirectDraws indirect_;
  std::vector<WrittenArray> written_;
  int exceptions_ = 0;

  PipelineState* pipeline_ = nullptr;
  const hal::Pipeline* chosen_ = nullptr;  ///< Its variant for the slots.
  const hal::Pipeline* bound_ = nullptr;   ///< The one that the driver has.
  /// What the last call had at each position.
  std::array<const Place*, most_values> guesses_{};

  // Of the call in progress.
  std::string_view operation_;
  std::vector<Argument> renamed_;
  std::vector<const Place*> places_;  ///< For each of those.
  std::vector<std::size_t> given_;    ///< The slots that it changes.
  std::vector<Slot> saved_;           ///< What each of those held, and then spare ones.
};

/// The error for a `RenderPass` that has no state.
[[noreturn]] void refuse_ended(std::string_view operation);

}  // namespace weft::detail
