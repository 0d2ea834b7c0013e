#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "base/library.hpp"

namespace weft::cuda {

/// NVIDIA's run-time compiler. It needs no GPU, and any thread may use it.
class Nvrtc {
 public:
  /// Finds the library that `WEFT_NVRTC` names, or else the newest whose major version is at most
  /// `newest`: a driver cannot load a later one's code. Throws `unsupported` if there is none.
  explicit Nvrtc(int newest = 13);

  /// The version and the file.
  const std::string& identity() const { return identity_; }
  /// A cubin for `architecture` (90 for sm_90), or PTX if the device is newer than this compiler.
  std::string compile(const std::string& source, int architecture, bool fast_math) const;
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

  std::vector<std::string> options_for(const std::string& target, bool fast_math) const;

  Library library_;
  int version_ = 0;  ///< 1204 for 12.4.
  std::string identity_;
  std::vector<int> architectures_;
  int (*create_)(Unit* unit, const char* source, const char* name, int header_count,
                 const char* const* headers, const char* const* header_names) = nullptr;
  int (*destroy_)(Unit* unit) = nullptr;
  int (*compile_)(Unit unit, int option_count, const char* const* options) = nullptr;
  Output log_{}, cubin_{}, ptx_{};
};

}  // namespace weft::cuda
