#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "compiler/emit/llvm/address.hpp"
#include "compiler/emit/llvm/workspace.hpp"

namespace weft::simd {

/// The lanes that make an access: those that are running, of which there is one at least, and whose
/// guard is true. No other lane's address is touched, and a load gives 0 where the guard is false.
struct Takers {
  Value mask;
  Value guard = Gang::boolean(true);
};

/// Calls `visit(offset, scalar)` for each scalar of `type`, in order.
void for_each_leaf(const ir::Type& type, std::uint64_t offset,
                   const std::function<void(std::uint64_t, ir::Scalar)>& visit);

/// Loads and stores, each in the widest form that its addresses allow.
class Memory {
 public:
  Memory(Gang& gang, Workspace& workspace) : gang_(gang), code_(gang.code), workspace_(workspace) {}

  std::vector<Value> load(const Address& address, const ir::Type& type, const Takers& takers);
  void store(const Address& address, const ir::Type& type, std::span<const Value> values,
             const Takers& takers);
  /// Zeroes all the copies of an interleaved variable.
  void clear(const Address& address, const ir::Type& type);

 private:
  /// Scalars of one type that follow each other in memory.
  struct Bundle {
    Address address;
    ir::Scalar scalar;  ///< As it is stored: never a boolean.
    std::uint32_t count;

    Element element() const { return element_of(scalar); }
    std::uint64_t unit() const { return Form{element()}.element_bytes(); }
  };
  using Operands = std::vector<Operand>;

  std::vector<Bundle> bundles_of(const Address& address, const ir::Type& type) const;
  bool is_maskable(const Bundle& bundle, const Progression& progression) const;
  bool can_gather(const Bundle& bundle) const;
  bool can_spread(const Bundle& bundle, const Progression& progression);
  Operands lane_addresses(const Bundle& bundle, const Progression& progression);
  Operand join(Operands parts);

  std::vector<Value> load_uniform(const Bundle& bundle, Operand address, const Takers& takers);
  std::vector<Value> load_bundle(const Bundle& bundle, const Takers& takers);
  Operands load_all(const Bundle& bundle, const Progression& progression);
  void prefetch(const Operand& address);
  void prefetch_beyond(const Operand& base, const Operand& offsets, const Bundle& bundle);
  Operands load_some(const Bundle& bundle, const Progression& progression, const Value& active);

  void store_bundle(const Bundle& bundle, std::span<const Value> values, const Takers& takers);
  void store_all(const Bundle& bundle, const Progression& progression,
                 std::span<const Value> values);
  void store_some(const Bundle& bundle, const Progression& progression,
                  std::span<const Value> values, const Value& active);
  void move_lanes(bool stores, const Bundle& bundle, const Operand& base, const Operand& lanes);

  Gang& gang_;
  Code& code_;
  Workspace& workspace_;
  std::uint32_t gathers_ = 0;
  std::uint32_t spread_ = 0;
};

}  // namespace weft::simd
