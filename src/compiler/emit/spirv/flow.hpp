#pragma once

#include <vector>

#include "compiler/emit/spirv/code.hpp"

namespace weft::spirv {

/// Writes structured control flow, and leaves all other instructions to a subclass.
class Flow {
 public:
  explicit Flow(Code& code) : code_(code) {}
  virtual ~Flow() = default;

 protected:
  /// Writes as much of `block` as can be reached.
  void write(std::span<ir::Node* const> block);

  virtual Id value_of(const ir::Node& node) = 0;
  virtual void write_instruction(const ir::Node& node) = 0;

  Code& code_;

 private:
  struct Target {
    Id label = 0;
    bool is_reached = false;
    Id flag = 0;  // a boolean variable to set on the way, if any
  };

  Target new_target() { return {code_.encoder.new_id()}; }
  void jump(Target& target);
  void arrive(const Target& merge);
  void write_if(const ir::Node& node);
  void write_switch(const ir::Node& node);
  void write_loop(const ir::Node& node);
  void write_continuing(const ir::Block& block, Id header, Target& after);

  Target* break_ = nullptr;
  Target* continue_ = nullptr;
};

}  // namespace weft::spirv
