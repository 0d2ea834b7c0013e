#pragma once

#include <cstdint>
#include <initializer_list>
#include <set>
#include <span>
#include <spirv/unified1/spirv.hpp>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace weft::spirv {

/// The name of a type, value, block or function; 0 is none.
using Id = std::uint32_t;
using Words = std::vector<std::uint32_t>;

/// A view of an instruction's operands, for use as a parameter.
struct Operands : std::span<const std::uint32_t> {
  Operands(std::initializer_list<std::uint32_t> words = {}) : span(words.begin(), words.size()) {}
  Operands(const Words& words) : span(words) {}
};

/// Appends one instruction, whose operands are `first` and then `rest`.
void append(Words& to, spv::Op op, Operands first = {}, Operands rest = {});

/// A literal string.
Words encode_string(std::string_view text);

/// Gathers a module's sections, which may be added to in any order.
class Encoder {
 public:
  Id new_id() { return bound_++; }

  void require(spv::Capability capability) { capabilities_.insert(capability); }
  void require(std::string_view extension) { extensions_.insert(extension); }
  /// Whether the module follows Vulkan's memory model, where shared accesses must say that they
  /// are.
  bool has_vulkan_model() const { return capabilities_.contains(spv::CapabilityVulkanMemoryModel); }
  /// The instruction set GLSL.std.450.
  static constexpr Id glsl = 1;

  /// A type that is the same for the same operands.
  Id type(spv::Op op, Operands operands = {}) { return declare_once(op, 0, operands); }
  /// A type of its own, which can therefore be decorated.
  Id distinct_type(spv::Op op, Operands operands);
  Id constant(spv::Op op, Id type, Operands operands = {}) {
    return declare_once(op, type, operands);
  }
  Id pointer(spv::StorageClass storage, Id target) {
    return type(spv::OpTypePointer, {storage, target});
  }
  /// A module-scope variable, which joins the entry point's interface.
  Id variable(spv::StorageClass storage, Id type, Id initializer = 0);

  void name(Id target, std::string_view text);
  void name_member(Id structure, std::uint32_t member, std::string_view text);
  void decorate(Id target, spv::Decoration decoration, Operands values = {});
  void decorate_member(Id structure, std::uint32_t member, spv::Decoration decoration,
                       Operands values = {});
  /// Gives the entry point an execution mode.
  void mode(spv::ExecutionMode mode, Operands values = {});

  /// The entry point's function.
  static constexpr Id entry = 2;
  /// The definitions of the functions.
  Words functions;

  /// The whole module.
  Words finish(spv::ExecutionModel model, std::string_view entry_name) const;

 private:
  Id declare_once(spv::Op op, Id type, Operands operands);

  Id bound_ = entry + 1;
  std::set<spv::Capability> capabilities_{spv::CapabilityShader};
  std::set<std::string_view> extensions_;
  Words interface_;
  Words modes_;
  Words names_;
  Words decorations_;
  Words declarations_;
  std::unordered_map<std::u32string, Id> declared_;
  std::u32string key_;
};

}  // namespace weft::spirv
