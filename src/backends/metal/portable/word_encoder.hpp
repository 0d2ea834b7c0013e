#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "backends/metal/portable/code.hpp"
#include "base/embedded.hpp"
#include "hal/commands.hpp"

namespace weft::metal {

/// The kernels in this folder.
std::span<const EmbeddedFile> driver_kernels();

/// Copies and fills any bytes, where blits move only whole words, as on macOS.
class WordEncoder : public hal::Encoder {
 public:
  /// A blit's offsets and size are multiples of this.
  static constexpr std::uint64_t word = 4;

  void copy(const hal::Range& destination, const hal::Range& source) final;
  void fill(const hal::Range& destination, std::byte value) final;

 private:
  virtual void copy_words(const hal::Range& destination, const hal::Range& source) = 0;
  virtual void fill_words(const hal::Range& destination, std::byte value) = 0;
  virtual std::unique_ptr<hal::Program> program_of(const Code& code) = 0;

  /// Runs `copy` of bytes.wgsl from byte `first` on, or without a source, `fill`.
  void run_on_bytes(const hal::Range& destination, const hal::Range* source, std::byte value,
                    std::uint64_t first);

  std::unique_ptr<hal::Program> byte_copy_, byte_fill_;
};

}  // namespace weft::metal
