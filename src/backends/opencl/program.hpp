#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "backends/opencl/adapter.hpp"
#include "compiler/ir/module.hpp"
#include "hal/program.hpp"

namespace weft::opencl {

/// A kernel as it is saved.
struct Code {
  std::array<std::uint32_t, 3> workgroup_size{};
  bool long_arrays = false;
  bool fast_math = false;
  bool is_binary = false;  ///< Whether `image` is the driver's binary, and not OpenCL C.
  std::string written;     ///< For each binding, whether the kernel may write it.
  std::string entry;
  std::string image;

  std::string to_bytes() const;
  static Code from_bytes(std::string_view bytes);
};

/// A module as OpenCL C for a device.
Code translate(ir::Module& module, const hal::ProgramOptions& options, const Adapter& adapter);

/// A kernel that the driver has built.
class Program final : public hal::Program {
 public:
  Program(const Context& context, Code code);

  /// Its arguments belong to whoever holds the device's lock.
  cl_kernel kernel() const { return kernel_.get(); }
  const Code& code() const { return code_; }
  /// What builds the same program soonest.
  Code saved() const;

 private:
  void build();

  const Context& context_;
  Code code_;
  Owned<cl_program> program_;
  Owned<cl_kernel> kernel_;
};

}  // namespace weft::opencl
