#pragma once

#include <cstddef>
#include <exception>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "kernel.hpp"
#include "weft/error.hpp"
#include "weft/job.hpp"

// The executor's jobs, made of Python's objects.

namespace weft::python {

/// One item's output: a place in the tuple that `decode` gave for its batch.
struct Item {
  std::shared_ptr<PyObject> batch;
  std::size_t index = 0;
};

/// Runs the methods of a `weft.Job`, each with the GIL. It must be made and destroyed with that.
class PythonJob final : public Job<Item> {
 public:
  explicit PythonJob(nb::handle job);

  std::string label() const override { return label_; }
  std::uint64_t size() const override { return size_; }
  bool uniform() const override { return uniform_; }
  std::uint64_t shared_bytes() const override { return shared_bytes_; }
  ItemBytes item_bytes(std::uint64_t index) const override;
  void encode(Batch& batch) const override;
  std::vector<Item> decode(const BatchResult& result) const override;
  std::optional<std::vector<Item>> cpu_fallback(BatchSpan span) const override;

  /// The exception of the job's own that `error` came from, if it did.
  std::exception_ptr cause_of(const Error& error) const;

 private:
  /// A buffer that `decode` gets.
  struct Download {
    std::string name;
    DType dtype;
    Shape shape;
  };

  template <class Work>
  auto in_python(Work work) const;
  std::optional<Download> add_buffer(Batch& batch, const KernelSource& kernel,
                                     const std::string& name, nb::handle object) const;

  nb::object job_;
  std::string label_;
  std::uint64_t size_, shared_bytes_;
  bool uniform_;
  // Guarded by the GIL.
  mutable std::map<std::pair<std::uint64_t, std::uint64_t>, std::vector<Download>> downloads_;
  mutable std::map<std::string, std::exception_ptr> raised_;  ///< By their messages.
};

/// `Executor.map`: `MapIntoJob`, for types that are known only at run time.
class ArrayMap final : public Job<void> {
 public:
  /// Each row along the first axis is an item. Both memories are in C order.
  ArrayMap(const KernelSource& kernel, HostMemory input, HostMemory output,
           std::optional<std::string> first, std::vector<Variable> values);

  std::string label() const override { return "map"; }
  std::uint64_t size() const override { return input_.shape[0]; }
  bool uniform() const override { return true; }
  ItemBytes item_bytes(std::uint64_t index) const override;
  void encode(Batch& batch) const override;

 private:
  const KernelSource& kernel_;
  HostMemory input_, output_;
  std::optional<std::string> first_;
  std::vector<Variable> values_;
  std::string input_name_, output_name_;
};

/// A span of items as Python's `range`.
nb::object range_of(BatchSpan span);

}  // namespace weft::python
