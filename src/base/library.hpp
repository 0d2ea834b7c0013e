#pragma once

#include <string>

namespace weft {

/// A shared library loaded at run time. It is never unloaded: drivers do not survive that.
class Library {
 public:
  /// Loads a path, or a name from the system's search path. Failure is an `unsupported` error with
  /// the loader's reason.
  explicit Library(std::string name);

  /// The address of a symbol, or null.
  void* find(const char* symbol) const;
  /// Points `function` at a symbol; an `unsupported` error if there is none.
  template <class Function>
  void bind(Function*& function, const char* symbol) const {
    function = reinterpret_cast<Function*>(require(symbol));
  }
  /// The file that holds `symbol`, with links followed.
  std::string path_of(const char* symbol) const;

 private:
  void* require(const char* symbol) const;

  std::string name_;
  void* handle_;
};

}  // namespace weft
