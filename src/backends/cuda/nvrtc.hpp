#pragma once

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "base/library.hpp"

namespace weft::cuda {

/// NVIDIA's run-time compiler. It needs no GPU, and any thread may use it.
class Nvrtc {
 public:
  /// A user's source, and how to compile it.
  struct Request {
    std::string file, text;
    bool fast_math = false;
    std::vector<std::string> options;
    std::vector<std::pair<const char*, const char*>> headers;  ///< Names and texts.
    std::vector<std::string>
        expressions;  ///< Kernels, or addresses, whose mangled names are wanted.
  };
  /// What became of it.
  struct Product {
    bool succeeded = false;
    std::string image, ptx, log;
    std::vector<std::string> names;  ///< One for each expression.
  };

  /// Finds the library that `WEFT_NVRTC` names, or else the newest whose major version is at most
  /// `newest`: a driver cannot load a later one's code. Throws `unsupported` if there is none.
  explicit Nvrtc(int newest = 13);

  /// The version and the file.
  const std::string& identity() const { return identity_; }
  /// A cubin for `architecture` (90 for sm_90), or PTX if the device is newer than this compiler.
  std::string compile(const std::string& source, int architecture, bool fast_math) const;
  /// `compile`, for a source that may be at fault and may use all of CUDA.
  Product build(const Request& request, int architecture) const;
  /// Compiles nothing of use, so that the first real kernel does not pay for starting up.
  void warm_up() const noexcept;

 private:
  using Unit = struct OpaqueUnit*;
  /// A result of compiling, which is fetched in two steps.
  struct Output {
    int (*size)(Unit unit, std::size_t* size);
    int (*get)(Unit unit, char* bytes);

    std::string of(Unit unit) const;
  };

  Product run(const Request& request, int architecture, bool is_generated) const;

  Library library_;
  int version_ = 0;  ///< 1204 for 12.4.
  std::string identity_;
  std::vector<int> architectures_;
  int (*create_)(Unit* unit, const char* source, const char* name, int header_count,
                 const char* const* headers, const char* const* header_names) = nullptr;
  int (*destroy_)(Unit* unit) = nullptr;
  int (*compile_)(Unit unit, int option_count, const char* const* options) = nullptr;
  int (*add_expression_)(Unit unit, const char* expression) = nullptr;
  int (*mangled_name_)(Unit unit, const char* expression, const char** name) = nullptr;
  Output log_{}, cubin_{}, ptx_{};
};

}  // namespace weft::cuda
