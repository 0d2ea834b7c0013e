#include "weft/npz.hpp"

#include <algorithm>
#include <memory>
#include <new>

#include "array/npy/header.hpp"
#include "array/npy/npy.hpp"
#include "array/npy/zip.hpp"
#include "base/format.hpp"

namespace weft {
namespace {

using npy::Member;

constexpr std::string_view suffix = ".npy";

std::string name_of(const Member& member) {
  return member.name.substr(0, member.name.size() - suffix.size());
}

// A name from a file, safe to show on a terminal.
std::string shown(std::string name) {
  std::ranges::replace_if(name, [](unsigned char c) { return c < ' ' || c == 127; }, '?');
  return name.substr(0, 60);
}

// The header is checked against the member's size before there is memory for all of it.
Array inflated_array(const Member& member, std::span<const std::byte> packed) {
  std::string start(std::min<std::uint64_t>(member.size, 1 << 20), '\0');
  npy::inflate_into(packed, std::as_writable_bytes(std::span(start)));
  npy::read_header(start, member.size);
  const std::shared_ptr<std::byte[]> memory(new (std::nothrow) std::byte[member.size]);
  if (!memory) fail(ErrorCode::out_of_memory, "cannot allocate {} bytes", member.size);
  const std::span contents(memory.get(), member.size);
  npy::inflate_into(packed, contents);
  npy::verify(member, contents);
  return npy::array_in(memory, contents);
}

class Archive {
 public:
  Archive(std::string path, std::shared_ptr<MappedFile> file)
      : path_(std::move(path)), file_(std::move(file)) {
    try {
      if (!npy::is_archive(file_->bytes())) fail(ErrorCode::io, "it is not an .npz archive");
      members_ = npy::list_members(file_->bytes());
    } catch (const Error& error) {
      fail(error.code(), "cannot load '{}': {}", path_, error.what());
    }
    std::erase_if(members_, [](const Member& member) { return !member.name.ends_with(suffix); });
  }
  explicit Archive(const std::string& path) : Archive(path, std::make_shared<MappedFile>(path)) {}

  const std::vector<Member>& members() const { return members_; }

  Array load(const Member& member) const {
    try {
      const std::span<std::byte> packed = npy::packed_bytes(file_->bytes(), member);
      if (member.deflated()) return inflated_array(member, packed);
      npy::verify(member, packed);
      return npy::array_in(file_, packed);
    } catch (const Error& error) {
      fail(error.code(), "cannot load '{}' from '{}': {}", shown(name_of(member)), path_,
           error.what());
    }
  }

  [[noreturn]] void refuse(std::string_view cause) const {
    constexpr std::size_t most_listed = 20;
    std::string names;
    for (const Member& member : std::span(members_).first(std::min(members_.size(), most_listed))) {
      names += formatted("{}'{}'", names.empty() ? "" : ", ", shown(name_of(member)));
    }
    if (members_.size() > most_listed) names += " and more";
    fail(ErrorCode::invalid_argument, "cannot load '{}': {}; it holds {}", path_, cause,
         names.empty() ? "no arrays" : names);
  }

 private:
  std::string path_;
  std::shared_ptr<MappedFile> file_;
  std::vector<Member> members_;
};

}  // namespace

bool npy::is_archive(std::span<const std::byte> file) {
  return file.size() >= 2 && file[0] == std::byte{'P'} && file[1] == std::byte{'K'};
}

Array npy::only_array(const std::string& path, std::shared_ptr<MappedFile> file) {
  const Archive archive(path, std::move(file));
  if (archive.members().size() != 1) archive.refuse("name one array of the .npz archive");
  return archive.load(archive.members()[0]);
}

NamedArrays load_npz(const std::string& path) {
  const Archive archive(path);
  NamedArrays arrays;
  for (const Member& member : archive.members()) arrays[name_of(member)] = archive.load(member);
  return arrays;
}

Array load_npz(const std::string& path, std::string_view name) {
  const Archive archive(path);
  // As in NumPy, the last of two with one name counts.
  const Member* found = nullptr;
  for (const Member& member : archive.members()) {
    if (name_of(member) == name) found = &member;
  }
  if (found == nullptr) archive.refuse(formatted("there is no array '{}'", name));
  return archive.load(*found);
}

std::vector<std::string> npz_names(const std::string& path) {
  const Archive archive(path);
  std::vector<std::string> names;
  for (const Member& member : archive.members()) names.push_back(name_of(member));
  return names;
}

void save_npz(const std::string& path, const NamedArrays& arrays, const NpzOptions& options) {
  AtomicFile file(path);
  npy::ZipWriter writer(file);
  for (const auto& [name, array] : arrays) {
    if (name.size() + suffix.size() > UINT16_MAX || name.find('\0') != std::string::npos) {
      fail(ErrorCode::invalid_argument, "save_npz: an archive cannot hold the name '{}'",
           shown(name));
    }
    const Array& contents = array;
    writer.add(name + std::string(suffix), options.compressed,
               [&](const npy::ZipWriter::Sink& sink) {
                 const std::string header = npy::write_header(contents.dtype(), contents.shape());
                 sink(std::as_bytes(std::span(header)));
                 contents.read_chunks(sink);
               });
  }
  writer.finish();
  file.commit();
}

}  // namespace weft
