#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace weft::cpu {

/// Machine code and its constants, which run as they are from the start of any page.
struct Image {
  std::string bytes;
  std::uint64_t entry = 0;
};

/// Links an ELF object, for x86-64 or AArch64, that has one global function. It is an
/// `unsupported` error if it refers to anything outside itself.
Image link_image(std::string_view object);

}  // namespace weft::cpu
