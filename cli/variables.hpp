#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "cli/layout.hpp"
#include "cli/values.hpp"

namespace weft::cli {

/// The command line's values, laid out as a kernel's variables, and read back after it has run.
class KernelVariables {
 public:
  /// Loads the values and puts them on the kernel's device. None of them may be one of the
  /// `overrides`, whose names serve to correct a misspelling.
  KernelVariables(Kernel kernel, const std::vector<Assignment>& assignments,
                  std::span<const std::string> overrides);

  /// What to run the kernel with. They refer to this object.
  std::vector<Argument> arguments() const;

  /// Fails unless `name` was given a value, and so can be printed.
  void require_given(const std::string& name) const;
  /// Fails unless `name` can be saved: its scalars must also be of one type.
  void require_uniform_type(const std::string& name) const;

  /// What `name` now holds, with the type and shape of the value that it was given.
  Array array(const std::string& name) const;
  /// Prints all that `name` now holds, on one line.
  void print_values(const std::string& name) const;

 private:
  /// A storage variable has a buffer, and any other its bytes.
  struct Variable {
    RawBuffer buffer;
    std::vector<std::byte> bytes;
  };

  /// Where one value went: an array's bytes lie together, and numbers each in a slot.
  struct Placement {
    DType dtype = DType::f32;
    Shape shape;
    std::uint64_t offset = 0;
    std::uint64_t size = 0;  ///< Of an array.
    std::vector<Slot> slots;
    Array unused;  ///< The value itself, if the entry point does not use the variable.
  };

  void bind(const BindingInfo& binding, std::vector<Assignment> assignments);
  void place(const Assignment& assignment, Part part, std::vector<std::byte>& bytes);
  std::vector<std::byte> current_bytes(const std::string& name) const;
  /// `name` if it was given whole, and otherwise those of its members that were, in their order.
  std::vector<std::string> given_parts(const std::string& name) const;

  Kernel kernel_;
  std::map<std::string, Variable> variables_;
  std::map<std::string, Placement> placements_;
};

}  // namespace weft::cli
