#pragma once

#include <spirv/unified1/GLSL.std.450.h>

#include <functional>

#include "compiler/emit/spirv/types.hpp"

namespace weft::spirv {

/// Writes the instructions of one function at a time.
class Code {
 public:
  Code(Encoder& encoder, TypeTable& types) : encoder(encoder), types(types) {}

  Encoder& encoder;
  TypeTable& types;

  /// Starts a function, and returns its parameters.
  Words begin_function(Id id, Id result, const Words& parameter_types);
  /// Adds the function to the module. Its last block must have been ended.
  void end_function();

  /// An instruction with a result.
  Id value(spv::Op op, Id type, Operands operands);
  /// An instruction with a scalar result.
  Id value(spv::Op op, ir::Scalar type, Operands operands) {
    return value(op, types.scalar(type), operands);
  }
  /// An instruction of GLSL.std.450.
  Id glsl(GLSLstd450 function, Id type, Operands operands);
  /// An instruction without a result.
  void statement(spv::Op op, Operands operands) { append(body_, op, operands); }
  /// A variable of the function, with nothing in it yet.
  Id variable(Id type);
  /// An integer converted to another integer type, as `Op::convert` does it.
  Id resize(Id integer, ir::Scalar from, ir::Scalar to);

  /// Starts a block.
  void begin_block(Id label);
  /// Ends the block with a branch or a return.
  void end_block(spv::Op op, Operands operands = {});
  /// The block that is being written, or 0 after the end of one.
  Id block() const { return block_; }

  /// Runs what `body` writes only if `condition` holds. If `body` returns a value, of `type`, the
  /// result is that value or else zero.
  Id guarded(Id condition, const ir::Type& type, const std::function<Id()>& body);
  /// Runs what `body` writes, and then again for as long as the boolean that it returns holds.
  void repeat(const std::function<Id()>& body);
  /// Runs what `body` writes for each u32 below `count`, which is at least 1.
  void count_to(std::uint64_t count, const std::function<void(Id)>& body);

 private:
  Words body_;
  Id block_ = 0;
};

}  // namespace weft::spirv
