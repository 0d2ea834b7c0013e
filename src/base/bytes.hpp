#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "weft/error.hpp"

// A flat encoding of plain values and strings, for data that this same build reads back.

namespace weft {

/// A value whose bytes are all there is to it.
template <class T>
concept Plain = std::has_unique_object_representations_v<T> || std::is_floating_point_v<T>;

/// Appends values to a string of bytes.
class ByteWriter {
 public:
  /// Appends each of `values`.
  template <class... T>
  void operator()(const T&... values) {
    (put(values), ...);
  }
  /// All that was written.
  std::string take() { return std::move(bytes_); }

 private:
  template <Plain T>
  void put(const T& value) {
    bytes_.append(reinterpret_cast<const char*>(&value), sizeof value);
  }
  void put(std::string_view text) {
    put(std::uint64_t{text.size()});
    bytes_ += text;
  }

  std::string bytes_;
};

/// Reads what a `ByteWriter` wrote. Going past the end is an `io` error, and so is a `bool` that
/// is neither 0 nor 1. One inside a structure is not seen, so read such a structure by its members.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  /// Reads each of `values`.
  template <class... T>
  void operator()(T&... values) {
    (get(values), ...);
  }

 private:
  template <Plain T>
  void get(T& value) {
    next(sizeof value).copy(reinterpret_cast<char*>(&value), sizeof value);
  }
  void get(bool& flag) {
    std::uint8_t byte = 0;
    get(byte);
    if (byte > 1) throw Error(ErrorCode::io, "saved data is damaged");
    flag = byte != 0;
  }
  void get(std::string& text) {
    std::uint64_t size = 0;
    get(size);
    text = next(size);
  }
  std::string_view next(std::uint64_t size) {
    if (size > rest_.size()) throw Error(ErrorCode::io, "saved data is cut short");
    const std::string_view part = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return part;
  }

  std::string_view rest_;
};

}  // namespace weft
