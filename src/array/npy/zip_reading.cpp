#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <memory>
#include <utility>

#include "array/npy/zip.hpp"
#include "base/format.hpp"

namespace weft::npy {
namespace {

constexpr std::size_t end_bytes = 22, locator_bytes = 20;
// No deflated byte stands for more.
constexpr std::uint64_t greatest_ratio = 1032;

[[noreturn]] void damaged(std::string_view cause) {
  fail(ErrorCode::io, "the archive is truncated or damaged: {}", cause);
}

// Reads little-endian fields, and never past the end.
class Cursor {
 public:
  Cursor(std::span<const std::byte> bytes, std::uint64_t offset = 0) : rest_(bytes) {
    take(offset);
  }

  std::span<const std::byte> take(std::uint64_t count) {
    if (count > rest_.size()) damaged("a record lies past its end");
    return std::exchange(rest_, rest_.subspan(count)).first(count);
  }

  std::uint64_t number(std::size_t size) {
    std::uint64_t value = 0;
    for (std::size_t i = 0; i < size; ++i)
      value |= std::to_integer<std::uint64_t>(take(1)[0]) << (8 * i);
    return value;
  }

  void expect(std::uint32_t mark) {
    if (number(4) != mark) damaged("a record is not where the directory says");
  }

  std::size_t left() const { return rest_.size(); }

 private:
  std::span<const std::byte> rest_;
};

// The record that ends the archive comes before a comment of up to 65,535 bytes.
std::size_t find_end(std::span<const std::byte> archive) {
  for (std::size_t back = end_bytes; back <= std::min(archive.size(), end_bytes + 65535); ++back) {
    const std::size_t at = archive.size() - back;
    if (Cursor(archive, at).number(4) == signature::end) return at;
  }
  damaged("it has no directory");
}

std::span<const std::byte> find_directory(std::span<const std::byte> archive) {
  const std::size_t end = find_end(archive);
  const bool zip64 = end >= locator_bytes &&
                     Cursor(archive, end - locator_bytes).number(4) == signature::locator64;
  Cursor record(archive, zip64 ? Cursor(archive, end - locator_bytes + 8).number(8) : end);
  record.expect(zip64 ? signature::end64 : signature::end);
  record.take(zip64 ? 36 : 8);
  const std::uint64_t size = record.number(zip64 ? 8 : 4);
  return Cursor(archive, record.number(zip64 ? 8 : 4)).take(size);
}

void read_wide_fields(Cursor extras, Member& member) {
  while (extras.left() >= 4) {
    const std::uint64_t kind = extras.number(2);
    Cursor fields(extras.take(extras.number(2)));
    for (std::uint64_t* field : {&member.size, &member.packed_size, &member.offset}) {
      if (kind == 1 && *field == in_zip64) *field = fields.number(8);
    }
  }
}

Member read_entry(Cursor& directory) {
  Member member;
  directory.expect(signature::directory_entry);
  directory.take(4);  // Versions.
  member.flags = static_cast<std::uint16_t>(directory.number(2));
  member.method = static_cast<std::uint16_t>(directory.number(2));
  directory.take(4);  // The time.
  member.checksum = static_cast<std::uint32_t>(directory.number(4));
  member.packed_size = directory.number(4);
  member.size = directory.number(4);
  const std::uint64_t name = directory.number(2);
  const std::uint64_t extras = directory.number(2);
  const std::uint64_t comment = directory.number(2);
  directory.take(8);  // The disk, and attributes.
  member.offset = directory.number(4);
  member.name.assign(reinterpret_cast<const char*>(directory.take(name).data()), name);
  read_wide_fields(directory.take(extras), member);
  directory.take(comment);
  return member;
}

uInt piece_of(std::size_t size) { return static_cast<uInt>(std::min<std::size_t>(size, 1 << 30)); }

}  // namespace

std::vector<Member> list_members(std::span<const std::byte> archive) {
  std::vector<Member> members;
  for (Cursor directory(find_directory(archive)); directory.left() > 0;) {
    members.push_back(read_entry(directory));
  }
  return members;
}

std::span<std::byte> packed_bytes(std::span<std::byte> archive, const Member& member) {
  if ((member.flags & 1) != 0) fail(ErrorCode::io, "it is encrypted");
  if (member.method != 0 && !member.deflated()) {
    fail(ErrorCode::io, "its compression method is {}, not 0 (none) or 8 (deflate)", member.method);
  }
  Cursor local(archive, member.offset);
  local.expect(signature::local_header);
  local.take(22);  // What the directory says too.
  const std::uint64_t name = local.number(2);
  local.take(name + local.number(2));
  const std::size_t start = archive.size() - local.left();
  local.take(member.packed_size);
  if (member.deflated() ? member.size / greatest_ratio > member.packed_size
                        : member.size != member.packed_size) {
    damaged(formatted("{} bytes cannot hold {}", member.packed_size, member.size));
  }
  return archive.subspan(start, member.packed_size);
}

void inflate_into(std::span<const std::byte> packed, std::span<std::byte> contents) {
  z_stream stream{};
  if (inflateInit2(&stream, -MAX_WBITS) != Z_OK)
    fail(ErrorCode::out_of_memory, "zlib cannot start");
  const std::unique_ptr<z_stream, int (*)(z_stream*)> owner(&stream, inflateEnd);
  for (int status = Z_OK; !contents.empty();) {
    if (status != Z_OK) damaged(stream.msg != nullptr ? stream.msg : "its data ends too soon");
    stream.next_in = reinterpret_cast<const Bytef*>(packed.data());
    stream.avail_in = piece_of(packed.size());
    stream.next_out = reinterpret_cast<Bytef*>(contents.data());
    stream.avail_out = piece_of(contents.size());
    status = inflate(&stream, Z_NO_FLUSH);
    packed = packed.subspan(piece_of(packed.size()) - stream.avail_in);
    contents = contents.subspan(piece_of(contents.size()) - stream.avail_out);
  }
}

void verify(const Member& member, std::span<const std::byte> contents) {
  const auto* bytes = reinterpret_cast<const Bytef*>(contents.data());
  if (crc32_z(0, bytes, contents.size()) != member.checksum) damaged("its checksum is wrong");
}

}  // namespace weft::npy
