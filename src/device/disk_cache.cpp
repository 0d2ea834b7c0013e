#include "device/disk_cache.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <vector>

#include "base/bytes.hpp"
#include "base/file.hpp"
#include "base/format.hpp"

// An entry is the format's name and version, the key, the hash of the rest, and then the rest.

namespace weft::detail {
namespace {

constexpr std::string_view format = "weft kernel 2";
constexpr std::string_view extension = ".kernel";
/// Each sub-folder has its share of the size, so that keeping to it lists few files.
constexpr std::uint64_t shards = 16;

// Each `pass` serves for both writing and reading, so that the two cannot differ.

template <class Stream>
void pass(Stream& stream, std::string& text) {
  stream(text);
}

template <class Stream>
void pass(Stream& stream, std::optional<std::uint32_t>& number) {
  bool given = number.has_value();
  std::uint32_t value = number.value_or(0);
  stream(given, value);
  if (given) number = value;
}

template <class Stream, class T>
void pass(Stream& stream, std::vector<T>& items);

template <class Stream>
void pass(Stream& stream, Layout& layout) {
  stream(layout.kind, layout.type, layout.name, layout.offset, layout.size, layout.align,
         layout.scalar, layout.count, layout.stride);
  pass(stream, layout.parts);
}

template <class Stream>
void pass(Stream& stream, TextureInfo& texture) {
  stream(texture.kind, texture.dimension, texture.multisampled, texture.scalar, texture.format,
         texture.access);
}

template <class Stream>
void pass(Stream& stream, Features& features) {
  auto flags = std::bit_cast<std::array<bool, sizeof(Features)>>(features);
  for (bool& flag : flags) stream(flag);
  features = std::bit_cast<Features>(flags);
}

template <class Stream>
void pass(Stream& stream, BindingInfo& binding) {
  stream(binding.name, binding.kind, binding.reads, binding.writes, binding.alignment);
  pass(stream, binding.layout);
  pass(stream, binding.group);
  pass(stream, binding.binding);
  pass(stream, binding.texture);
  stream(binding.compares, binding.with_sampler);
  pass(stream, binding.array_count);
}

template <class Stream>
void pass(Stream& stream, StageVariable& variable) {
  stream(variable.name, variable.type, variable.builtin, variable.scalar, variable.components,
         variable.interpolation, variable.sampling, variable.invariant);
  pass(stream, variable.location);
  pass(stream, variable.blend_source);
}

template <class Stream>
void pass(Stream& stream, Alias& alias) {
  stream(alias.name, alias.target);
}

template <class Stream, class T>
void pass(Stream& stream, std::vector<T>& items) {
  std::uint64_t count = items.size();
  stream(count);
  for (std::uint64_t i = 0; i < count; ++i) {
    pass(stream, i < items.size() ? items[i] : items.emplace_back());
  }
}

template <class Stream>
void pass(Stream& stream, CachedKernel& kernel) {
  Reflection& reflection = kernel.reflection;
  stream(kernel.code, reflection.entry, reflection.workgroup_size, reflection.workgroup_bytes);
  pass(stream, reflection.features);
  pass(stream, reflection.bindings);
  pass(stream, reflection.unused);
  stream(reflection.stage, kernel.messages);
  pass(stream, reflection.inputs);
  pass(stream, reflection.outputs);
  pass(stream, reflection.aliases);
}

std::string header(const Hash& key, std::string_view body) {
  ByteWriter writer;
  writer(format, key, hash_of(body));
  return writer.take();
}

/// Removes the least recently used entries, and what writers that died left behind.
void make_room(const std::string& shard, std::uint64_t most_bytes) {
  std::vector<FileEntry> files = list_files(shard);
  std::erase_if(files, [](const FileEntry& file) {
    return !file.name.ends_with(extension) && !file.name.starts_with(".weft-");
  });
  std::sort(files.begin(), files.end(), [](const FileEntry& a, const FileEntry& b) {
    return a.modified_nanoseconds > b.modified_nanoseconds;
  });
  std::uint64_t total = 0;
  for (const FileEntry& file : files) {
    total += file.bytes;
    if (total > most_bytes) remove_file(shard + "/" + file.name);
  }
}

}  // namespace

std::string CachedKernel::to_bytes() const {
  ByteWriter writer;
  CachedKernel copy = *this;
  pass(writer, copy);
  return writer.take();
}

CachedKernel CachedKernel::from_bytes(std::string_view bytes) {
  CachedKernel kernel;
  ByteReader reader(bytes);
  pass(reader, kernel);
  return kernel;
}

std::string DiskCache::shard_of(const Hash& key) const {
  return formatted("{}/kernels/{:x}", folder_, key.low % shards);
}

std::string DiskCache::path_of(const Hash& key) const {
  return formatted("{}/{}{}", shard_of(key), key.hex(), extension);
}

std::optional<CachedKernel> DiskCache::load(const Hash& key) const {
  const std::optional<std::string> bytes = use_private_file(path_of(key));
  const std::size_t header_size = header(key, {}).size();
  if (!bytes || bytes->size() < header_size) return std::nullopt;
  const std::string_view body = std::string_view(*bytes).substr(header_size);
  if (!bytes->starts_with(header(key, body))) return std::nullopt;
  try {
    return CachedKernel::from_bytes(body);
  } catch (const Error&) {
    return std::nullopt;
  }
}

void DiskCache::store(const Hash& key, const CachedKernel& kernel) const {
  const std::string body = kernel.to_bytes();
  const std::string entry = header(key, body) + body;
  const std::uint64_t share = most_bytes_ / shards;
  if (entry.size() > share) return;
  try {
    make_private_folder(shard_of(key));
    make_room(shard_of(key), share - entry.size());
    AtomicFile file(path_of(key), AtomicFile::Access::owner);
    file.write(entry);
    file.commit();
  } catch (const Error&) {
    return;
  }
}

}  // namespace weft::detail
