#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "base/format.hpp"
#include "base/texel_format.hpp"
#include "device/access.hpp"
#include "device/image.hpp"
#include "device/transfer.hpp"
#include "weft/texture.hpp"

namespace weft {
namespace {

using detail::DeviceState;
using detail::Image;
using detail::Slice;
using detail::View;

/// A box that has been checked, and may be empty.
struct Texels {
  const Image& image;
  hal::Box box;

  std::uint64_t count() const { return std::uint64_t{box.size[0]} * box.size[1] * box.size[2]; }
};

Texels texels_of(const Texture& texture, const TexelBox& box, std::string_view operation) {
  const View& view = detail::view_of(texture, operation);
  const std::array whole = {view.options.width, view.options.height, view.options.depth};
  const std::array given = {box.width, box.height, box.depth};
  hal::Box lowered{
      &view.image.native(), view.range.level, {box.x, box.y, box.z}, {}, view.range.stencil};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::uint32_t first = lowered.origin[axis];
    if (first > whole[axis] || given[axis].value_or(0) > whole[axis] - first) {
      fail(ErrorCode::invalid_argument, "{}: the box ends at {} along {}, and {} at {}", operation,
           std::uint64_t{first} + given[axis].value_or(0), "xyz"[axis], view.image.description(),
           whole[axis]);
    }
    lowered.size[axis] = given[axis].value_or(whole[axis] - first);
  }
  lowered.origin[2] += view.range.layer;
  return {view.image, lowered};
}

std::uint32_t texel_bytes(const Texels& texels, std::string_view operation) {
  const TextureOptions& options = texels.image.options();
  if (options.samples > 1) {
    fail(ErrorCode::invalid_argument, "{}: {} is multisampled; resolve it in a pass first",
         operation, texels.image.description());
  }
  const std::uint32_t bytes = texels.box.stencil ? 1 : info_of(options.format).bytes;
  if (bytes == 0) {
    fail(ErrorCode::invalid_argument, "{}: {} is {}, whose depth has no fixed bytes", operation,
         texels.image.description(), name_of(options.format));
  }
  return bytes;
}

void require_size(const Texels& texels, std::uint64_t bytes, std::string_view operation) {
  const std::uint64_t needed = texels.count() * texel_bytes(texels, operation);
  if (bytes == needed) return;
  const auto [width, height, depth] = texels.box.size;
  fail(ErrorCode::invalid_argument, "{}: {} by {} by {} texels of {}, in {}, are {} bytes, not {}",
       operation, width, height, depth, texels.image.description(),
       name_of(texels.image.options().format), needed, bytes);
}

void require_same_device(const Image& image, const DeviceState& other, std::string_view operation) {
  if (&image.device() == &other) return;
  fail(ErrorCode::invalid_argument, "{}: {} is on {}, and the other side of the copy on {}",
       operation, image.description(), image.device().info.id, other.info.id);
}

/// Queues a command of the driver's textures. `require_live` runs under the same lock.
template <class Check, class Command>
void queue_command(std::string_view name, std::uint64_t bytes, const Slice& written,
                   const Slice& read, const Check& require_live, const Command& command) {
  DeviceState& device = written.block->device;
  hal::Textures& textures = detail::textures_of(device);
  device.queue.locked([&] {
    require_live();
    detail::Profile::Start start = device.profile.begin();
    device.queue.use(std::array{written.use(true), read.use(false)});
    command(textures);
    device.profile.end(std::move(start), name, bytes);
  });
}

enum class Way : std::uint8_t { to_texture, to_buffer };

/// `name` is for profiles.
void copy(const Texels& texels, Way way, const Slice& buffer, std::string_view operation,
          std::string_view name = "copy") {
  require_same_device(texels.image, buffer.block->device, operation);
  require_size(texels, buffer.size, operation);
  if (buffer.size == 0) return;
  if (const std::uint32_t step = std::max(texel_bytes(texels, operation), 4U);
      buffer.offset % step != 0) {
    fail(ErrorCode::invalid_argument, "{}: the slice starts at byte {}, and must be aligned to {}",
         operation, buffer.offset, step);
  }
  const bool writes = way == Way::to_texture;
  const Slice& memory = texels.image.memory();
  queue_command(
      name, buffer.size, writes ? memory : buffer, writes ? buffer : memory,
      [&] {
        texels.image.require_live(operation);
        buffer.block->require_live(operation);
      },
      [&](hal::Textures& textures) {
        writes ? textures.copy(texels.box, buffer.range())
               : textures.copy(buffer.range(), texels.box);
      });
}

bool overlap(const Texels& a, const Texels& b) {
  if (&a.image != &b.image) return a.image.memory().block == b.image.memory().block;
  bool meet = a.box.level == b.box.level;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    meet &= a.box.origin[axis] < b.box.origin[axis] + b.box.size[axis] &&
            b.box.origin[axis] < a.box.origin[axis] + a.box.size[axis];
  }
  return meet;
}

void require_copyable(const Texels& to, const Texels& from) {
  require_same_device(to.image, from.image.device(), "copy");
  const TextureOptions &a = to.image.options(), &b = from.image.options();
  if (without_srgb(a.format) != without_srgb(b.format) || a.samples != b.samples) {
    fail(ErrorCode::invalid_argument,
         "copy: {} to be copied is {} with {} samples, and its destination {} with {}",
         from.image.description(), name_of(b.format), b.samples, name_of(a.format), a.samples);
  }
  if ((a.dimension == TextureDimension::d1) != (b.dimension == TextureDimension::d1)) {
    fail(ErrorCode::invalid_argument, "copy: only one of {} and its destination is 1D",
         from.image.description());
  }
  if (to.box.size != from.box.size) {
    fail(ErrorCode::invalid_argument,
         "copy: the box of {} to be copied is {} by {} by {}, and its destination {} by {} by {}",
         from.image.description(), from.box.size[0], from.box.size[1], from.box.size[2],
         to.box.size[0], to.box.size[1], to.box.size[2]);
  }
  if (overlap(to, from)) {
    fail(ErrorCode::invalid_argument, "copy: the box of {} to be copied overlaps its destination",
         from.image.description());
  }
}

}  // namespace

std::uint64_t Texture::size_bytes(const TexelBox& box) const {
  const Texels texels = texels_of(*this, box, "size_bytes");
  return texels.count() * texel_bytes(texels, "size_bytes");
}

void Texture::write_bytes(std::span<const std::byte> bytes, const TexelBox& box) const {
  const Texels texels = texels_of(*this, box, "write");
  require_size(texels, bytes.size(), "write");
  if (bytes.empty()) return;
  const RawBuffer staging = detail::allocate(texels.image.device(), Memory::upload, bytes.size());
  const Slice slice = detail::Access::slice(staging);
  std::memcpy(slice.host(), bytes.data(), bytes.size());
  copy(texels, Way::to_texture, slice, "write", "upload");
}

void Texture::read_bytes(std::span<std::byte> bytes, const TexelBox& box) const {
  const Texels texels = texels_of(*this, box, "read");
  require_size(texels, bytes.size(), "read");
  if (bytes.empty()) return;
  const RawBuffer staging = detail::allocate(texels.image.device(), Memory::readback, bytes.size());
  copy(texels, Way::to_buffer, detail::Access::slice(staging), "read", "readback");
  std::memcpy(bytes.data(), staging.map_bytes().data(), bytes.size());
}

void Texture::copy_from(const RawBuffer& source, const TexelBox& box) const {
  copy(texels_of(*this, box, "copy"), Way::to_texture, detail::slice_of(source, "copy"), "copy");
}

void Texture::copy_to(const RawBuffer& destination, const TexelBox& box) const {
  copy(texels_of(*this, box, "copy"), Way::to_buffer, detail::slice_of(destination, "copy"),
       "copy");
}

void Texture::copy_from(const Texture& source, const TexelBox& to, const TexelBox& from) const {
  const Texels written = texels_of(*this, to, "copy"), read = texels_of(source, from, "copy");
  require_copyable(written, read);
  if (read.count() == 0) return;
  queue_command(
      "copy", read.count() * info_of(format()).bytes, written.image.memory(), read.image.memory(),
      [&] {
        written.image.require_live("copy");
        read.image.require_live("copy");
      },
      [&](hal::Textures& textures) { textures.copy(written.box, read.box); });
}

void Texture::make_mips() const {
  const View& view = detail::view_of(*this, "make_mips");
  const Image& image = view.image;
  if (view.range.levels == 1) return;
  if (info_of(format()).depth || !image.support().filtered) {
    fail(ErrorCode::unsupported, "make_mips: {} is {}, which {} cannot filter", image.description(),
         name_of(format()), image.device().info.id);
  }
  queue_command(
      "mips", size_bytes(), image.memory(), image.memory(),
      [&] { image.require_live("make_mips"); },
      [&](hal::Textures& textures) { textures.make_mips(image.native(), view.range); });
}

}  // namespace weft
