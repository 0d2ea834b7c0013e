#include "backends/cuda/commands.hpp"

#include <bit>

#include "backends/cuda/program.hpp"
#include "base/format.hpp"

namespace weft::cuda {
namespace {

Address address_of(const hal::Range& range) { return range.handle + range.offset; }

}  // namespace

Stream::Stream(const Context& context) : context_(context) {
  const Current current(context);
  context.api.check(context.api.stream_create(&stream_, stream_non_blocking), "make a stream");
}

Launch Stream::launch_of(const hal::Dispatch& dispatch) {
  if (const std::size_t count = dispatch.arguments.size(); addresses_.size() < count) {
    parameters_.resize(2 * count);
    addresses_.resize(count);
  }
  const auto& program = *static_cast<const Program*>(dispatch.program);
  Address* address = addresses_.data();
  const void** parameter = parameters_.data();
  for (const hal::Argument& argument : dispatch.arguments) {
    if (argument.value != nullptr) {
      *parameter++ = argument.value;
      continue;
    }
    *address = address_of(argument.buffer);
    *parameter++ = address++;
    // The driver reads as many bytes as the kernel declares, so this serves u32 lengths too.
    static_assert(std::endian::native == std::endian::little);
    if (argument.runtime_sized && program.takes_lengths()) *parameter++ = &argument.length;
  }
  Launch launch = program.launch();
  launch.grid_x = dispatch.groups[0];
  launch.grid_y = dispatch.groups[1];
  launch.grid_z = dispatch.groups[2];
  launch.parameters = dispatch.arguments.empty() ? nullptr : const_cast<void**>(parameters_.data());
  return launch;
}

void Stream::dispatch(const hal::Dispatch& dispatch) {
  const Current current(context_);
  const Launch launch = launch_of(dispatch);
  context_.api.check(
      context_.api.launch(launch.function, launch.grid_x, launch.grid_y, launch.grid_z,
                          launch.block_x, launch.block_y, launch.block_z, launch.shared_bytes,
                          stream_, launch.parameters, nullptr),
      "launch a kernel");
}

void Stream::copy(const hal::Range& destination, const hal::Range& source) {
  const Current current(context_);
  const Api& api = context_.api;
  api.check(api.copy(address_of(destination), address_of(source), source.size, stream_), "copy");
}

void Stream::fill(const hal::Range& destination, std::byte value) {
  const Current current(context_);
  const Api& api = context_.api;
  const auto byte = std::to_integer<unsigned char>(value);
  api.check(api.fill(address_of(destination), byte, destination.size, stream_), "fill");
}

Recording::Recording(const Context& context, Stream& capture, StreamHandle queue)
    : context_(context), capture_(capture), queue_(queue) {
  const Current current(context);
  // Relaxed, so that other threads may go on calling CUDA.
  context.api.check(context.api.capture_begin(capture.handle(), capture_relaxed), "start a graph");
}

Recording::~Recording() {
  const Current current(context_);
  const Api& api = context_.api;
  if (capturing_) api.capture_end(capture_.handle(), &graph_);
  if (executable_ != nullptr) api.executable_destroy(executable_);
  if (graph_ != nullptr) api.graph_destroy(graph_);
}

void Recording::dispatch(const hal::Dispatch& dispatch) {
  const Current current(context_);
  const Api& api = context_.api;
  capture_.dispatch(dispatch);
  int status = 0;
  const NodeHandle* last = nullptr;
  std::size_t count = 0;
  api.check(api.capture_info(capture_.handle(), &status, nullptr, nullptr, &last, &count),
            "add to a graph");
  if (count != 1)
    fail(ErrorCode::internal, "a {} graph ends in {} nodes, not one", api.family, count);
  nodes_.push_back(*last);
}

void Recording::finish() {
  const Current current(context_);
  const Api& api = context_.api;
  capturing_ = false;
  api.check(api.capture_end(capture_.handle(), &graph_), "end a graph");
  api.check(api.graph_instantiate(&executable_, graph_, 0), "instantiate a graph");
}

void Recording::update(std::size_t index, const hal::Dispatch& dispatch) {
  const Current current(context_);
  const Api& api = context_.api;
  const Launch launch = capture_.launch_of(dispatch);
  api.check(api.executable_update(executable_, nodes_.at(index), &launch), "update a graph");
}

void Recording::replay() {
  const Current current(context_);
  context_.api.check(context_.api.executable_launch(executable_, queue_), "launch a graph");
}

}  // namespace weft::cuda
