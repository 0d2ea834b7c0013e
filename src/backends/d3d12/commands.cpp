#include "backends/d3d12/commands.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "base/rounding.hpp"
#include "compiler/wgsl/front_end.hpp"

namespace weft::d3d12 {
namespace {

using Kind = emit::HlslArgument::Kind;

constexpr std::uint64_t slot_bytes = 16;
constexpr std::uint64_t scratch_bytes = 4 << 20;
// More than any driver needs of a root descriptor. The kernel skips the bytes before a slice.
constexpr std::uint64_t descriptor_alignment = 256;

void write_arguments(const Program& program, const hal::Dispatch& dispatch, std::byte* slots) {
  const std::array grid = {dispatch.groups[0], dispatch.groups[1], dispatch.groups[2], 0U};
  std::memcpy(slots, grid.data(), sizeof grid);
  for (std::size_t index = 0; index < dispatch.arguments.size(); ++index) {
    const hal::Argument& given = dispatch.arguments[index];
    std::byte* const slot = slots + slot_bytes * program.arguments[index].slot;
    if (given.value != nullptr) {
      std::memcpy(slot, given.value, given.buffer.size);
      continue;
    }
    const std::array extent = {
        static_cast<std::uint32_t>(given.buffer.offset % descriptor_alignment),
        static_cast<std::uint32_t>(given.length)};
    std::memcpy(slot, extent.data(), sizeof extent);
  }
}

// A resource has one state. Where a kernel reads one slice and writes another, writing decides.
D3D12_RESOURCE_STATES state_for(std::uint64_t handle, const Program& program,
                                const hal::Dispatch& dispatch) {
  for (std::size_t index = 0; index < dispatch.arguments.size(); ++index) {
    if (program.arguments[index].kind == Kind::read_write &&
        dispatch.arguments[index].buffer.handle == handle) {
      return D3D12_RESOURCE_STATE_UNORDERED_ACCESS;
    }
  }
  return D3D12_RESOURCE_STATE_NON_PIXEL_SHADER_RESOURCE;
}

}  // namespace

Resource& Commands::scratch() {
  if (scratch_ == nullptr) scratch_ = allocate(device_, Memory::device, scratch_bytes);
  return *scratch_;
}

void Commands::dispatch(const hal::Dispatch& dispatch) {
  const auto& program = static_cast<const Program&>(*dispatch.program);
  const CommandList::Room room = list_.reserve(slot_bytes * program.slots);
  write_arguments(program, dispatch, room.bytes.data());
  std::array<D3D12_GPU_VIRTUAL_ADDRESS, D3D12_MAX_ROOT_COST / 2> addresses{};
  std::size_t count = 0;
  for (const hal::Argument& given : dispatch.arguments) {
    if (given.value != nullptr) continue;
    // A root descriptor cannot be null, even where nothing is read through it.
    const hal::Range& range = given.buffer;
    const std::uint64_t start = range.offset / descriptor_alignment * descriptor_alignment;
    addresses[count++] =
        range.size == 0 ? scratch().address : resource_of(range.handle).address + start;
  }
  for (const hal::Argument& given : dispatch.arguments) {
    if (given.value != nullptr || given.buffer.size == 0) continue;
    list_.use(resource_of(given.buffer.handle), state_for(given.buffer.handle, program, dispatch));
  }

  ID3D12GraphicsCommandList& list = list_.begin();
  list.SetComputeRootSignature(program.signature.Get());
  list.SetPipelineState(program.pipeline.Get());
  list.SetComputeRootConstantBufferView(0, room.resource.address + room.offset);
  UINT position = 0;
  for (const emit::HlslArgument& argument : program.arguments) {
    if (argument.kind == Kind::value) continue;
    const D3D12_GPU_VIRTUAL_ADDRESS address = addresses[position++];
    argument.kind == Kind::read_only ? list.SetComputeRootShaderResourceView(position, address)
                                     : list.SetComputeRootUnorderedAccessView(position, address);
  }
  list.Dispatch(dispatch.groups[0], dispatch.groups[1], dispatch.groups[2]);
}

void Commands::copy_between(Resource& to, std::uint64_t to_offset, Resource& from,
                            std::uint64_t from_offset, std::uint64_t size) {
  list_.reserve(0);
  list_.use(to, D3D12_RESOURCE_STATE_COPY_DEST);
  list_.use(from, D3D12_RESOURCE_STATE_COPY_SOURCE);
  list_.begin().CopyBufferRegion(to.buffer.Get(), to_offset, from.buffer.Get(), from_offset, size);
}

void Commands::copy(const hal::Range& destination, const hal::Range& source) {
  Resource &to = resource_of(destination.handle), &from = resource_of(source.handle);
  if (&to != &from) return copy_between(to, destination.offset, from, source.offset, source.size);
  // A buffer cannot be in the states for both ends of a copy.
  for (std::uint64_t done = 0; done < source.size; done += scratch_bytes) {
    const std::uint64_t size = std::min(scratch_bytes, source.size - done);
    copy_between(scratch(), 0, from, source.offset + done, size);
    copy_between(to, destination.offset + done, scratch(), 0, size);
  }
}

void Commands::fill_by_copy(const hal::Range& destination, std::byte value) {
  if (destination.size == 0) return;
  const CommandList::Room room = list_.reserve(destination.size);
  std::ranges::fill(room.bytes, value);
  Resource& to = resource_of(destination.handle);
  list_.use(to, D3D12_RESOURCE_STATE_COPY_DEST);
  list_.begin().CopyBufferRegion(to.buffer.Get(), destination.offset, room.resource.buffer.Get(),
                                 room.offset, destination.size);
}

void Commands::fill(const hal::Range& destination, std::byte value) {
  if (destination.size <= CommandList::most_reserved) return fill_by_copy(destination, value);
  if (!filler_) {
    const Source source{"fill.wgsl", std::string(embedded_text(driver_kernels(), "fill.wgsl"))};
    filler_.emplace(device_, compile(adapter_, *wgsl::translate(source, "", {}), {}));
  }
  const std::uint64_t first = round_up(destination.offset, 4);
  const std::uint64_t end = destination.offset + destination.size;
  const std::uint64_t words = (end - first) / 4;
  fill_by_copy({destination.handle, destination.offset, first - destination.offset}, value);
  fill_by_copy({destination.handle, first + 4 * words, end % 4}, value);

  const std::array<std::byte, slot_bytes> word = {value, value, value, value};
  const std::array arguments = {
      hal::Argument{.buffer = {destination.handle, first, 4 * words}, .length = words},
      hal::Argument{.buffer = {.size = 4}, .value = word.data()}};
  const auto groups =
      std::min<std::uint64_t>(words / 1024, adapter_.info.limits.dispatch_groups[0]);
  dispatch({&*filler_, {static_cast<std::uint32_t>(groups), 1, 1}, arguments});
}

// A query in a list of its own comes after all that was submitted before.
std::unique_ptr<hal::Timestamp> Commands::timestamp() {
  if (clock_ == nullptr) clock_ = std::make_shared<Clock>(device_, list_.queue());
  list_.submit();
  list_.reserve(0);
  const Clock::Query query = clock_->take();
  list_.use(*query.results, D3D12_RESOURCE_STATE_COPY_DEST);
  ID3D12GraphicsCommandList& list = list_.begin();
  list.EndQuery(query.heap, D3D12_QUERY_TYPE_TIMESTAMP, query.index);
  list.ResolveQueryData(query.heap, D3D12_QUERY_TYPE_TIMESTAMP, query.index, 1,
                        query.results->buffer.Get(), sizeof(UINT64) * query.index);
  return clock_->moment(query, list_.fence(), list_.submit());
}

}  // namespace weft::d3d12
