#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <iterator>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "weft/device.hpp"

// Work for an `Executor` (weft/executor.hpp): many items, which it takes in batches.

namespace weft {

/// Consecutive items of a job.
struct BatchSpan {
  std::uint64_t first = 0;
  std::uint64_t count = 0;

  /// The item after the last.
  std::uint64_t end() const { return first + count; }
  bool operator==(const BatchSpan&) const = default;
};

/// The device memory that one item needs.
struct ItemBytes {
  std::uint64_t in = 0;
  std::uint64_t out = 0;  ///< With any scratch memory.
};

/// What happens to one buffer of a batch.
enum class BufferRole : std::uint8_t {
  input,    ///< Uploaded.
  output,   ///< Starts as zeros, and is downloaded.
  in_out,   ///< Uploaded and downloaded.
  scratch,  ///< Starts as zeros, and stays on the device.
};

namespace detail {

struct BatchState;

/// Makes the argument for a buffer, and leaves in `kept` what that refers to.
using BufferBinder = Argument (*)(std::string_view name, const RawBuffer& buffer,
                                  std::shared_ptr<void>& kept);

template <class T>
Argument bind_buffer(std::string_view name, const RawBuffer& buffer, std::shared_ptr<void>& kept) {
  const auto typed = std::make_shared<Buffer<T>>(buffer);
  kept = typed;
  return {name, *typed};
}

/// One buffer that a job asks for.
struct BufferRequest {
  std::string_view name;
  BufferRole role;
  std::uint64_t count;
  std::uint64_t element_size;
  BufferBinder bind;
  const void* source = nullptr;  ///< What an uploaded one starts with.
  bool lasting = false;          ///< Whether `source` outlives the batch.
  void* destination = nullptr;   ///< Where a downloaded one ends up.
};

}  // namespace detail

/// A batch's buffers on the device that runs it.
class DeviceBatch {
 public:
  explicit DeviceBatch(const detail::BatchState& state) : state_(state) {}

  /// Where the work must be queued.
  const Device& device() const;
  /// The buffer of that name, which must not be kept past the call.
  const RawBuffer& buffer(std::string_view name) const;

 private:
  const detail::BatchState& state_;
};

/// What `Job::encode` fills in: a kernel, its buffers and values by name, and a dispatch size.
class Batch {
 public:
  explicit Batch(detail::BatchState& state) : state_(state) {}

  /// The items to encode.
  BatchSpan span() const;
  /// Names the kernel, and how much of it to run.
  void dispatch(std::string_view source, const Grid& grid, KernelOptions options = {});
  /// In place of `dispatch`, for several kernels: `work` queues them, and need not wait.
  void compute(std::function<void(const DeviceBatch&)> work);

  /// A number, a vector of `Number`s or a structure, for a uniform.
  template <class T>
  void value(std::string_view name, T value) {
    add_value(name, std::make_shared<T>(std::move(value)), [](std::string_view as, const void* at) {
      return Argument(as, *static_cast<const T*>(at));
    });
  }
  /// An input with a copy of a vector, span or array.
  template <class Range>
  void input(std::string_view name, const Range& values) {
    add(holding(name, BufferRole::input, values));
  }
  /// The same, for a buffer that the kernel changes and `decode` reads.
  template <class Range>
  void in_out(std::string_view name, const Range& values) {
    add(holding(name, BufferRole::in_out, values));
  }
  /// `input`, for values that stay as they are while the job runs. The CPU reads them in place.
  template <class T>
  void input_view(std::string_view name, std::span<T> values) {
    detail::BufferRequest request = holding(name, BufferRole::input, values);
    request.lasting = true;
    add(request);
  }
  /// The zero-copy form: pinned memory with arbitrary contents, for `encode` to fill. `role` is
  /// `input` or `in_out`.
  template <class T>
  std::span<T> stage(std::string_view name, std::uint64_t count,
                     BufferRole role = BufferRole::input) {
    return {reinterpret_cast<T*>(add_staged(sized<T>(name, role, count))), count};
  }
  /// An output of `count` elements.
  template <class T>
  void output(std::string_view name, std::uint64_t count) {
    add(sized<T>(name, BufferRole::output, count));
  }
  /// An output that ends up in `destination`, which may be the memory of this batch's inputs.
  template <class T>
  void output_into(std::string_view name, std::span<T> destination) {
    detail::BufferRequest request = sized<T>(name, BufferRole::output, destination.size());
    request.destination = destination.data();
    add(request);
  }
  /// Working memory of `count` elements.
  template <class T>
  void scratch(std::string_view name, std::uint64_t count) {
    add(sized<T>(name, BufferRole::scratch, count));
  }

 private:
  template <class T>
  static detail::BufferRequest sized(std::string_view name, BufferRole role, std::uint64_t count) {
    return {name, role, count, sizeof(T), &detail::bind_buffer<T>};
  }
  template <class Range>
  static detail::BufferRequest holding(std::string_view name, BufferRole role, const Range& all) {
    auto request =
        sized<std::remove_cvref_t<decltype(*std::data(all))>>(name, role, std::size(all));
    request.source = std::data(all);
    return request;
  }
  std::byte* add(const detail::BufferRequest& request);
  std::byte* add_staged(const detail::BufferRequest& request);
  void add_value(std::string_view name, std::shared_ptr<const void> value,
                 Argument (*bind)(std::string_view, const void*));

  detail::BatchState& state_;
};

/// What `Job::decode` reads: the downloaded buffers, in pinned memory that lasts for the call.
class BatchResult {
 public:
  explicit BatchResult(const detail::BatchState& state) : state_(state) {}

  /// The items to decode.
  BatchSpan span() const;
  /// The contents of an `output` or `in_out` buffer.
  template <class T>
  std::span<const T> view(std::string_view name) const {
    const std::span<const std::byte> all = bytes(name, sizeof(T));
    return {reinterpret_cast<const T*>(all.data()), all.size() / sizeof(T)};
  }
  /// A copy of them.
  template <class T>
  std::vector<T> read(std::string_view name) const {
    const std::span<const T> values = view<T>(name);
    return {values.begin(), values.end()};
  }

 private:
  std::span<const std::byte> bytes(std::string_view name, std::size_t element_size) const;

  const detail::BatchState& state_;
};

namespace detail {
/// The outputs of one batch.
struct Decoded {
  std::shared_ptr<void> outputs;  ///< A vector of them; null for a `Job<void>`.
  std::uint64_t count = 0;
};
struct JobAccess;
}  // namespace detail

/// The part of a `Job` that does not depend on its outputs. A job's functions are called from
/// several threads at once, for different items, and again for the items of a batch that failed.
/// They fail by throwing.
class JobBase {
 public:
  virtual ~JobBase() = default;

  /// The job's name in messages and telemetry.
  virtual std::string label() const = 0;
  /// The number of items.
  virtual std::uint64_t size() const = 0;
  /// What item number `index` adds to a batch.
  virtual ItemBytes item_bytes(std::uint64_t index) const = 0;
  /// Whether all items have the same bytes, so that planning asks for one only.
  virtual bool uniform() const { return false; }
  /// What each batch needs whatever its items are, such as a table.
  virtual std::uint64_t shared_bytes() const { return 0; }
  /// Describes the work for the items of `batch.span()`.
  virtual void encode(Batch& batch) const = 0;

 private:
  friend struct detail::JobAccess;
  virtual detail::Decoded decoded(const BatchResult& result) const = 0;
  virtual std::optional<detail::Decoded> computed(BatchSpan span) const = 0;
};

/// A job with one `Output` for each item.
template <class Output>
class Job : public JobBase {
 public:
  using output_type = Output;

  /// The outputs of the items of `result.span()`.
  virtual std::vector<Output> decode(const BatchResult& result) const = 0;
  /// The same outputs, computed in C++. Nothing, as by default, runs the kernel on the CPU device.
  virtual std::optional<std::vector<Output>> cpu_fallback(BatchSpan /*span*/) const {
    return std::nullopt;
  }

 private:
  static detail::Decoded boxed(std::vector<Output> outputs) {
    const std::uint64_t count = outputs.size();
    return {std::make_shared<std::vector<Output>>(std::move(outputs)), count};
  }
  detail::Decoded decoded(const BatchResult& result) const final { return boxed(decode(result)); }
  std::optional<detail::Decoded> computed(BatchSpan span) const final {
    std::optional<std::vector<Output>> outputs = cpu_fallback(span);
    if (!outputs) return std::nullopt;
    return boxed(std::move(*outputs));
  }
};

/// A job that puts its results in place itself, in `decode` or by `Batch::output_into`.
template <>
class Job<void> : public JobBase {
 public:
  using output_type = void;

  /// Stores the results of the items of `result.span()`.
  virtual void decode(const BatchResult& /*result*/) const {}
  /// Computes and stores them in C++. False, as by default, runs the kernel on the CPU device.
  virtual bool cpu_fallback(BatchSpan /*span*/) const { return false; }

 private:
  detail::Decoded decoded(const BatchResult& result) const final {
    decode(result);
    return {nullptr, result.span().count};
  }
  std::optional<detail::Decoded> computed(BatchSpan span) const final {
    if (!cpu_fallback(span)) return std::nullopt;
    return detail::Decoded{nullptr, span.count};
  }
};

}  // namespace weft
