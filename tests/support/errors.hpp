#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <initializer_list>
#include <string_view>

#include "weft/error.hpp"

namespace weft::test {

/// Whether `action` throws an `Error` with `code` whose message holds each of `words`.
inline testing::AssertionResult fails(ErrorCode code, std::initializer_list<std::string_view> words,
                                      const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    if (error.code() != code) return testing::AssertionFailure() << "wrong code: " << error.what();
    for (const std::string_view word : words) {
      if (std::string_view(error.what()).find(word) == std::string_view::npos) {
        return testing::AssertionFailure() << "no \"" << word << "\" in: " << error.what();
      }
    }
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "nothing was thrown";
}

/// Whether `action` is refused as an invalid argument, in a message that holds each of `words`.
inline testing::AssertionResult refused(std::initializer_list<std::string_view> words,
                                        const std::function<void()>& action) {
  return fails(ErrorCode::invalid_argument, words, action);
}

}  // namespace weft::test
