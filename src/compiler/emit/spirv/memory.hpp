#pragma once

#include <map>
#include <tuple>

#include "compiler/emit/spirv/code.hpp"

namespace weft::spirv {

/// What a pointer of the IR points at. No pointer is made until the place is accessed, so that one
/// which is out of bounds never exists.
struct Place {
  enum class Form : std::uint8_t {
    typed,    ///< A path into a variable.
    words,    ///< Bytes of a read-only block that is declared as an array of u32 or of vec4<u32>.
    address,  ///< Bytes of device memory. Drivers may do access chains in 32 bits, so this has
              ///< none.
  };

  Form form = Form::typed;
  const ir::Type* type = nullptr;
  spv::StorageClass storage = spv::StorageClassFunction;
  Id variable = 0;  ///< For `typed` and `words`.
  Words path;       ///< For `typed`. In a binding array, either form starts with the descriptor.
  bool varies = false;  ///< Whether invocations may choose different descriptors.

  Id start = 0;              ///< A u64 address, or for `words` a u32 byte offset or none.
  std::uint64_t offset = 0;  ///< Bytes to add to `start`.
  std::uint64_t align = 1;   ///< What `start` is a multiple of.
  bool is_constant = false;  ///< For `address`: nothing writes it while the kernel runs.
  bool is_coherent = false;  ///< For `address`: barriers order the writes to it.
};

/// A value of any integer type.
struct Index {
  Id id;
  ir::Scalar scalar;
};

/// Writes the accesses to places.
class Memory {
 public:
  Memory(Code& code, ir::Types& ir_types) : code_(code), types_(code.types), ir_types_(ir_types) {}

  /// A member, column, component or element.
  Place part(Place place, std::uint64_t number);
  Place element(Place place, Index index);

  Id load(const Place& place);
  void store(const Place& place, Id value);
  /// Run number `index`, of type `run`, of the array at `place`.
  Id load_run(const Place& place, Index index, const ir::Type& run);
  void store_run(const Place& place, Index index, const ir::Type& run, Id value);

  /// A pointer to a place whose form is not `words`.
  Id pointer_to(const Place& place);
  /// A new variable of the function.
  Place variable(const ir::Type& type);

  /// Declares what it takes to access `type`'s narrow scalars in `storage`.
  void require_access(const ir::Type& type, spv::StorageClass storage);

 private:
  Id stored_type(const Place& place);
  Id load_parts(const Place& place);
  Id load_from_words(const Place& place);
  Id load_word(const Place& place, std::uint64_t offset);
  Place advance(Place place, Index index, std::uint64_t stride);
  std::vector<Place> pieces_of_run(const Place& place, Index index, const ir::Type& run);
  void unpack(Id piece, const ir::Type& type, ir::Scalar element, Words& elements);
  Id pack(std::span<const Id> elements, ir::Scalar element, const ir::Type& type);

  Code& code_;
  TypeTable& types_;
  ir::Types& ir_types_;
  std::map<std::tuple<const ir::Type*, bool, bool>, Id> views_;  // blocks to see an address as
};

}  // namespace weft::spirv
