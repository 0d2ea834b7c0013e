#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "weft/job.hpp"

namespace weft {

/// A kernel with one invocation for each element. It sees one batch at a time, indexed from 0.
struct MapKernel {
  std::string source;
  std::vector<Override> values{};  ///< Numbers for its uniforms.
  KernelOptions options{};
  std::string input = "input";    ///< The array that it reads.
  std::string output = "output";  ///< The array that it writes.
  std::string first{};  ///< If not empty, a uniform for the index of the batch's first element.
};

namespace detail {
/// An error unless a map can write `count` elements to `output` while it reads `input`.
void require_mappable(std::span<const std::byte> input, std::uint64_t input_count,
                      std::span<const std::byte> output, std::uint64_t output_count);

/// A map's items and inputs, whatever becomes of its outputs.
template <class In, class Out, class Output>
class MapBase : public Job<Output> {
 public:
  std::string label() const override { return "map"; }
  std::uint64_t size() const override { return input_.size(); }
  ItemBytes item_bytes(std::uint64_t /*index*/) const override { return {sizeof(In), sizeof(Out)}; }
  bool uniform() const override { return true; }

 protected:
  MapBase(MapKernel kernel, std::span<const In> input, std::uint64_t first)
      : kernel_(std::move(kernel)), input_(input), first_(first) {}

  const std::string& output_name() const { return kernel_.output; }
  void encode_input(Batch& batch) const {
    const BatchSpan span = batch.span();
    batch.dispatch(kernel_.source, {.threads = span.count}, kernel_.options);
    batch.input_view(kernel_.input, input_.subspan(span.first, span.count));
    for (const auto& [name, value] : kernel_.values) batch.value(name, value);
    if (!kernel_.first.empty()) batch.value(kernel_.first, first_ + span.first);
  }

 private:
  MapKernel kernel_;
  std::span<const In> input_;
  std::uint64_t first_;
};
}  // namespace detail

/// A kernel mapped over elements that outlive the job, with their results as the job's outputs.
template <class In, class Out>
class MapJob : public detail::MapBase<In, Out, Out> {
 public:
  /// `first` is the index of `input[0]`, for `MapKernel::first`.
  MapJob(MapKernel kernel, std::span<const In> input, std::uint64_t first = 0)
      : detail::MapBase<In, Out, Out>(std::move(kernel), input, first) {}

  void encode(Batch& batch) const override {
    this->encode_input(batch);
    batch.output<Out>(this->output_name(), batch.span().count);
  }
  std::vector<Out> decode(const BatchResult& result) const override {
    return result.read<Out>(this->output_name());
  }
};

/// A kernel mapped from one span into another, or into the same one. Both outlive the job.
template <class In, class Out>
class MapIntoJob : public detail::MapBase<In, Out, void> {
 public:
  MapIntoJob(MapKernel kernel, std::span<const In> input, std::span<Out> output)
      : detail::MapBase<In, Out, void>(std::move(kernel), input, 0), output_(output) {
    detail::require_mappable(std::as_bytes(input), input.size(), std::as_bytes(output),
                             output.size());
  }

  void encode(Batch& batch) const override {
    this->encode_input(batch);
    batch.output_into(this->output_name(), output_.subspan(batch.span().first, batch.span().count));
  }

 private:
  std::span<Out> output_;
};

}  // namespace weft
