#include "compiler/messages/table.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <tuple>

#include "base/bytes.hpp"
#include "base/format.hpp"
#include "compiler/ir/scalar_ops.hpp"

namespace weft::messages {
namespace {

using ir::Scalar;
using Words = std::span<const std::uint32_t>;

std::size_t words_of(const Field& field) { return ir::bit_width(field.scalar) == 64 ? 2 : 1; }

// The fewest digits that give the same 16 bits when they are read back.
std::string half_text(Scalar scalar, float value) {
  for (int digits = 1; digits < 6; ++digits) {
    const std::string text = formatted("{:.{}e}", value, digits - 1);
    double read = 0;
    std::from_chars(text.data(), text.data() + text.size(), read);
    if (ir::encode_real(scalar, read) == ir::encode_real(scalar, value))
      return formatted("{}", read);
  }
  return formatted("{}", value);
}

std::string scalar_text(const Field& field, std::uint64_t bits) {
  const Scalar scalar = field.scalar;
  if (scalar == Scalar::boolean) return bits != 0 ? "true" : "false";
  const auto single = std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  if (field.hexadecimal) {
    return formatted("{:x}", ir::is_half(scalar) ? ir::encode_real(scalar, single) : bits);
  }
  if (ir::is_half(scalar)) return half_text(scalar, single);
  if (scalar == Scalar::f32) return formatted("{}", single);
  if (scalar == Scalar::f64) return formatted("{}", std::bit_cast<double>(bits));
  return ir::is_signed(scalar) ? formatted("{}", ir::decode_integer(scalar, bits))
                               : formatted("{}", bits);
}

std::string text_of(const Message& message, Words record) {
  std::string text;
  Words rest = record.subspan(record_head);
  for (const Field& field : message.fields) {
    const std::uint64_t high = words_of(field) == 2 ? rest[1] : 0;
    text += field.before + scalar_text(field, high << 32 | rest[0]);
    rest = rest.subspan(words_of(field));
  }
  return text + message.end;
}

// Empty unless `words` start with a whole record: unchecked accesses can write anywhere.
Words first_record(const std::vector<Message>& messages, Words words) {
  if (words.empty() || words[0] == 0 || words[0] > messages.size()) return {};
  std::size_t size = record_head;
  for (const Field& field : messages[words[0] - 1].fields) size += words_of(field);
  return size <= words.size() ? words.first(size) : Words();
}

}  // namespace

std::string Table::to_bytes() const {
  if (messages.empty()) return {};
  ByteWriter writer;
  writer(workgroup_size, log_words, messages.size());
  for (const Message& message : messages) {
    writer(message.end, message.location, message.fields.size());
    for (const Field& field : message.fields) writer(field.before, field.scalar, field.hexadecimal);
  }
  return writer.take();
}

Table Table::from_bytes(std::string_view bytes) {
  Table table;
  if (bytes.empty()) return table;
  ByteReader reader(bytes);
  std::size_t count = 0;
  reader(table.workgroup_size, table.log_words, count);
  while (table.messages.size() < count) {
    Message& message = table.messages.emplace_back();
    std::size_t fields = 0;
    reader(message.end, message.location, fields);
    while (message.fields.size() < fields) {
      Field& field = message.fields.emplace_back();
      reader(field.before, field.scalar, field.hexadecimal);
    }
  }
  return table;
}

std::vector<std::string> Table::printed_lines(Words words) const {
  std::vector<Words> records;
  for (Words record; !(record = first_record(messages, words)).empty();) {
    records.push_back(record);
    words = words.subspan(record.size());
  }
  std::ranges::stable_sort(records, {}, [](Words record) {
    return std::tuple(record[3], record[2], record[1], record[4]);
  });
  std::vector<std::string> lines;
  lines.reserve(records.size());
  for (const Words record : records) lines.push_back(text_of(messages[record[0] - 1], record));
  return lines;
}

std::string Table::failure(const Source& source, Words words) const {
  const Words record = first_record(messages, words);
  if (record.empty()) return "assertion failed, and the kernel overwrote its record";
  const Message& message = messages[record[0] - 1];
  const std::uint32_t index = record[4];
  return located_message(
      source, message.location,
      formatted("error: {}, in invocation ({}, {}, {}) of workgroup ({}, {}, {})",
                text_of(message, record), index % workgroup_size[0],
                index / workgroup_size[0] % workgroup_size[1],
                index / workgroup_size[0] / workgroup_size[1], record[1], record[2], record[3]));
}

}  // namespace weft::messages
