#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "array/product/product.hpp"

// The preludes and the parameters of the kernels in kernels/product/.

namespace weft::arrays {

/// Gathers the source and the parameters of one dispatch.
class ProductDispatch {
 public:
  /// No position or count in it will reach `extent`.
  ProductDispatch(const Device& device, const Product& product, std::int64_t extent);

  /// Declares a constant.
  void define(std::string_view name, int value);
  void define(std::string_view name, bool value);
  /// Declares `Stored` and `finish`, which rounds a sum and applies `epilogue`, if there is one.
  void finish_with(const Epilogue* epilogue);
  /// The same, for sums that are stored as they are.
  void leave_unfinished();
  /// Lets the kernel use subgroup matrices, on tf32 if the product allows that.
  void enable_matrices() { matrices_ = true; }

  /// Appends members of type `Index` to `params`.
  void add(std::initializer_list<std::int64_t> values);
  void add(const std::vector<std::int64_t>& values);
  /// Appends a `Layout`, in units of `run` elements.
  void add(const Factor& factor, int run = 1);

  /// Compiles `files` after the prelude, and queues the kernel. The names are those of
  /// kernels/product/ without "product_" and the extension.
  void run(const std::vector<std::string_view>& files, std::int64_t groups,
           std::vector<Argument> arguments, std::vector<std::string> unchecked = {});

 private:
  const Device& device_;
  const Arithmetic& arithmetic_;
  bool wide_;
  bool matrices_ = false;
  const Epilogue* epilogue_ = nullptr;
  std::string prelude_;
  std::vector<std::byte> parameters_;
};

}  // namespace weft::arrays
