#include "backends/cuda/channel.hpp"

#include <chrono>
#include <thread>

namespace weft::cuda {

Channel::Channel(const Context& context, StreamHandle queue) : context_(context), queue_(queue) {
  const Current current(context);
  const Api& api = context.api;
  api.check(api.event_create(&event_, event_without_timing | event_sleeps), "make an event");
  const Result result = api.stream_create(&stream_, stream_non_blocking);
  if (result != success) api.event_destroy(event_);
  api.check(result, "make a stream");
}

Channel::~Channel() {
  const Current current(context_);
  context_.api.stream_destroy(stream_);
  context_.api.event_destroy(event_);
}

void Channel::copy(const hal::Range& destination, const hal::Range& source) {
  const Current current(context_);
  const Api& api = context_.api;
  api.check(api.copy(destination.handle + destination.offset, source.handle + source.offset,
                     source.size, stream_),
            "copy");
}

void Channel::wait_for(StreamHandle stream) {
  const Current current(context_);
  const Api& api = context_.api;
  api.check(api.event_record(event_, stream), "record an event");
  // Waking a thread takes as long as moving a batch does, so a short wait polls instead.
  const auto until = std::chrono::steady_clock::now() + std::chrono::milliseconds(2);
  Result result = api.event_query(event_);
  for (; result == error_not_ready && std::chrono::steady_clock::now() < until;
       result = api.event_query(event_)) {
    std::this_thread::yield();
  }
  api.check(result == error_not_ready ? api.event_wait(event_) : result, "finish queued work");
}

}  // namespace weft::cuda
