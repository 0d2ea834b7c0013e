#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "array/schedule/schedule.hpp"

namespace weft::arrays {

/// The WGSL name of an input's binding, and the prefix of its parameters.
std::string_view input_name(std::size_t number);

/// The kernel's `params`: every size, stride and number that is not in its source. One list gives
/// both the declaration and the bytes, so the two cannot disagree.
class Parameters {
 public:
  Parameters(const Schedule& schedule, const Program& program);

  /// The value, in WGSL's layout.
  std::span<const std::byte> bytes() const { return bytes_; }
  /// The WGSL structure and its variable, which depend only on the forms and the steps.
  std::string declaration() const;

 private:
  struct Member {
    std::string_view owner;  // A port, or nothing.
    std::string_view name;
    int number = -1;  // Ends the name, unless it is negative.
    DType type = DType::u32;
  };

  void add(Member member, std::uint64_t bits);
  void add_index(Member member, std::int64_t value);
  void add_port(std::string_view name, const Port& port);
  void add_reduction(const Schedule& schedule);

  DType index_type_;
  std::size_t alignment_ = 4;
  std::vector<Member> members_;
  std::vector<std::byte> bytes_;
};

}  // namespace weft::arrays
