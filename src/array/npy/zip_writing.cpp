// Every size and offset is written as ZIP64, so that small archives and huge ones take one path.

#define ZLIB_CONST
#include <zlib.h>

#include <optional>
#include <utility>

#include "array/npy/zip.hpp"
#include "base/format.hpp"

namespace weft::npy {
namespace {

constexpr std::uint16_t zip64_version = 45;
// The sizes follow the data, and the name is UTF-8.
constexpr std::uint16_t member_flags = 1 << 3 | 1 << 11;
// The first day of 1980, so that equal arrays give equal files.
constexpr std::uint32_t fixed_time = (1 << 5 | 1) << 16;

class Record {
 public:
  explicit Record(std::uint32_t mark) { number(4, mark); }

  Record& number(std::size_t size, std::uint64_t value) {
    for (std::size_t i = 0; i < size; ++i) text_ += static_cast<char>(value >> (8 * i));
    return *this;
  }

  // The fields that a member's two headers share, up to the length of their ZIP64 fields.
  Record& describe(const Member& member, std::size_t wide_fields) {
    number(2, zip64_version).number(2, member.flags).number(2, member.method).number(4, fixed_time);
    number(4, member.checksum).number(4, in_zip64).number(4, in_zip64);
    return number(2, member.name.size()).number(2, 4 + 8 * wide_fields);
  }

  Record& name(const Member& member, std::initializer_list<std::uint64_t> wide_fields) {
    text_ += member.name;
    number(2, 1).number(2, 8 * wide_fields.size());
    for (const std::uint64_t field : wide_fields) number(8, field);
    return *this;
  }

  std::span<const std::byte> bytes() const { return std::as_bytes(std::span(text_)); }

 private:
  std::string text_;
};

class Deflater {
 public:
  Deflater() {
    constexpr int memory_level = 8;
    if (deflateInit2(&stream_, Z_DEFAULT_COMPRESSION, Z_DEFLATED, -MAX_WBITS, memory_level,
                     Z_DEFAULT_STRATEGY) != Z_OK) {
      fail(ErrorCode::out_of_memory, "zlib cannot start");
    }
  }
  Deflater(const Deflater&) = delete;
  Deflater& operator=(const Deflater&) = delete;
  ~Deflater() { deflateEnd(&stream_); }

  // `bytes` are fewer than 2^32.
  void feed(std::span<const std::byte> bytes, int flush, const ZipWriter::Sink& sink) {
    stream_.next_in = reinterpret_cast<const Bytef*>(bytes.data());
    stream_.avail_in = static_cast<uInt>(bytes.size());
    do {
      stream_.next_out = reinterpret_cast<Bytef*>(piece_.data());
      stream_.avail_out = static_cast<uInt>(piece_.size());
      deflate(&stream_, flush);
      sink(std::span(piece_).first(piece_.size() - stream_.avail_out));
    } while (stream_.avail_out == 0);
  }

 private:
  z_stream stream_{};
  std::vector<std::byte> piece_ = std::vector<std::byte>(1 << 18);
};

}  // namespace

void ZipWriter::put(std::span<const std::byte> bytes) {
  file_.write(bytes);
  written_ += bytes.size();
}

void ZipWriter::add(std::string name, bool deflated,
                    const std::function<void(const Sink&)>& produce) {
  Member member{.name = std::move(name),
                .offset = written_,
                .method = static_cast<std::uint16_t>(deflated ? Z_DEFLATED : 0),
                .flags = member_flags};
  put(Record(signature::local_header).describe(member, 2).name(member, {0, 0}).bytes());
  const std::uint64_t start = written_;
  const Sink out = [this](std::span<const std::byte> bytes) { put(bytes); };
  std::optional<Deflater> deflater;
  if (deflated) deflater.emplace();
  produce([&](std::span<const std::byte> bytes) {
    member.size += bytes.size();
    member.checksum = static_cast<std::uint32_t>(
        crc32_z(member.checksum, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
    deflater ? deflater->feed(bytes, Z_NO_FLUSH, out) : out(bytes);
  });
  if (deflater) deflater->feed({}, Z_FINISH, out);
  member.packed_size = written_ - start;
  Record sizes(signature::descriptor);
  put(sizes.number(4, member.checksum)
          .number(8, member.packed_size)
          .number(8, member.size)
          .bytes());
  members_.push_back(std::move(member));
}

void ZipWriter::finish() {
  const std::uint64_t start = written_;
  for (const Member& member : members_) {
    Record entry(signature::directory_entry);
    entry.number(2, zip64_version).describe(member, 3);
    entry.number(2, 0).number(8, 0).number(4, in_zip64);  // No comment, disk or attributes.
    put(entry.name(member, {member.size, member.packed_size, member.offset}).bytes());
  }
  // NumPy knows an archive by its first record, which in an empty one must be the last.
  const bool zip64 = !members_.empty();
  if (zip64) {
    const std::uint64_t end = written_;
    Record totals(signature::end64);
    totals.number(8, 44).number(2, zip64_version).number(2, zip64_version).number(8, 0);
    totals.number(8, members_.size()).number(8, members_.size());
    put(totals.number(8, end - start).number(8, start).bytes());
    put(Record(signature::locator64).number(4, 0).number(8, end).number(4, 1).bytes());
  }
  const std::uint64_t elsewhere = zip64 ? UINT64_MAX : 0;
  put(Record(signature::end)
          .number(4, 0)
          .number(4, elsewhere)
          .number(8, elsewhere)
          .number(2, 0)
          .bytes());
}

}  // namespace weft::npy
