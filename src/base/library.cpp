#include "base/library.hpp"

#include "base/format.hpp"

namespace weft {

void* Library::require(const char* symbol) const {
  void* address = find(symbol);
  if (address == nullptr) fail(ErrorCode::unsupported, "{} has no {}", name_, symbol);
  return address;
}

}  // namespace weft
