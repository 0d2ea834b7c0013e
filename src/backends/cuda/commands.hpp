#pragma once

#include <vector>

#include "backends/cuda/api.hpp"
#include "hal/commands.hpp"

namespace weft::cuda {

/// Puts commands on a stream, which runs them one after another.
class Stream final : public hal::Encoder {
 public:
  /// Makes a stream, which lasts as long as the context.
  explicit Stream(const Context& context);

  void dispatch(const hal::Dispatch& dispatch) override;
  void copy(const hal::Range& destination, const hal::Range& source) override;
  void fill(const hal::Range& destination, std::byte value) override;

  StreamHandle handle() const { return stream_; }
  /// The driver's form of `dispatch`, good while that is and until the next call.
  Launch launch_of(const hal::Dispatch& dispatch);

 private:
  const Context& context_;
  StreamHandle stream_ = nullptr;
  std::vector<Address> addresses_;
  std::vector<const void*> parameters_;
};

/// A CUDA graph, captured from a stream that is used for nothing else.
class Recording final : public hal::Recording {
 public:
  Recording(const Context& context, Stream& capture, StreamHandle queue);
  Recording(const Recording&) = delete;
  Recording& operator=(const Recording&) = delete;
  ~Recording() override;

  void dispatch(const hal::Dispatch& dispatch) override;
  void copy(const hal::Range& destination, const hal::Range& source) override {
    capture_.copy(destination, source);
  }
  void fill(const hal::Range& destination, std::byte value) override {
    capture_.fill(destination, value);
  }
  void finish() override;
  void update(std::size_t index, const hal::Dispatch& dispatch) override;
  void replay() override;

 private:
  const Context& context_;
  Stream& capture_;
  StreamHandle queue_;
  bool capturing_ = true;
  GraphHandle graph_ = nullptr;  ///< Kept because it owns `nodes_`.
  ExecutableHandle executable_ = nullptr;
  std::vector<NodeHandle> nodes_;
};

}  // namespace weft::cuda
