#pragma once

#include <unordered_map>

#include "compiler/emit/spirv/memory.hpp"

namespace weft::spirv {

/// Declares a module's variables, decides how its arguments arrive, and finds them again.
class Globals {
 public:
  /// Fills in all that `result` says about arguments.
  Globals(ir::Module& module, const emit::SpirvOptions& options, Code& code, Memory& memory,
          emit::SpirvModule& result);

  /// Writes what the entry point must do before anything else.
  void initialize();
  /// Writes what it takes to reach an `Op::global` from the current function.
  Place place_of(const ir::Node& global);
  /// One element of the binding array `global`. Only a constant index is known not to vary.
  Place descriptor_of(const ir::Node& global, Index index, bool varies);
  /// The length of the runtime-sized `array` that ends a global, as a u32 or a u64.
  Id length_of(const ir::Node& global, const Place& array, ir::Scalar type);

 private:
  struct Variable {
    bool is_written = false;
    bool is_indexed = false;  // with a value that is not constant
    std::uint64_t align = 1;
    emit::SpirvArgument argument;
    Id block = 0;    // the type of one descriptor
    Place place;     // for one at an address, all but the address
    Place original;  // if `place` is a private copy
  };

  void find_uses();
  void declare_unshared(const ir::Global& global);
  void lay_out_block(emit::SpirvModule& result);
  void number_descriptors();
  void join_immediates();
  void declare_descriptor(const ir::Global& global);
  void describe_access(const ir::Global& global, const Place& place);
  Id words_block(spv::StorageClass storage, std::uint64_t bytes);
  Id declare_words(spv::StorageClass storage, std::uint64_t bytes);
  Place in_block(const ir::Type& type, std::uint64_t offset);

  ir::Module& module_;
  const emit::SpirvOptions& options_;
  Code& code_;
  Memory& memory_;
  std::unordered_map<const ir::Node*, Variable> variables_;
  bool orders_storage_ = false;
  Id push_constants_ = 0;
  bool block_in_memory_ = false;
};

}  // namespace weft::spirv
