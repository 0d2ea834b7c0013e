#pragma once

#include <gtest/gtest.h>

#include <initializer_list>
#include <string>
#include <string_view>

#include "compiler/wgsl/front_end.hpp"
#include "support/spirv.hpp"

namespace weft::wgsl::test {

/// The disassembly of one entry point, whose IR and SPIR-V must be valid.
inline std::string spirv_of(const std::string& source, std::string_view entry = {}) {
  const auto module = translate({"test.wgsl", source}, entry);
  const std::vector<std::uint32_t> words = emit::spirv(*module, {.validate = true}).words;
  EXPECT_EQ(spirv_faults(words), "") << source;
  return spirv_text(words);
}

/// Expects each of `parts` in `text`, or not there if it starts with `!`.
inline void expect_parts(const std::string& text, std::initializer_list<std::string_view> parts) {
  for (const std::string_view part : parts) {
    const bool is_wanted = !part.starts_with('!');
    EXPECT_EQ(text.find(part.substr(is_wanted ? 0 : 1)) != std::string::npos, is_wanted)
        << part << " in\n"
        << text;
  }
}

}  // namespace weft::wgsl::test
