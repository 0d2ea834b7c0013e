#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>

#include "weft/reflection.hpp"

namespace weft::cli {

/// `name` as an identifier that C++ allows.
std::string identifier_of(std::string_view name);

/// Writes C++ structures that lie in memory as a shader's do, with assertions that they do.
class Structures {
 public:
  /// `scope` is the namespace that the text will stand in.
  explicit Structures(std::string scope) : scope_(std::move(scope)) {}

  /// Defines each structure in `layout`, unless that has been done.
  void add(const Layout& layout) { type_of(layout); }
  const std::string& text() const { return text_; }

 private:
  /// Empty for a type that has no bytes but those of a runtime-sized array.
  std::string type_of(const Layout& layout);
  std::string structure_of(const Layout& layout);

  std::string scope_;
  std::string text_;
  std::map<std::string, std::string> known_;  ///< By a structure's name and members.
  std::set<std::string> names_{"shader", "code"};
};

}  // namespace weft::cli
