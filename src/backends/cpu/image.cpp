#include "backends/cpu/image.hpp"

#include "base/format.hpp"

#if __has_include(<elf.h>)

#include <elf.h>

#include <algorithm>
#include <cstring>
#include <optional>
#include <vector>

#include "base/rounding.hpp"

namespace weft::cpu {
namespace {

[[noreturn]] void refuse(std::string_view why) {
  fail(ErrorCode::internal, "cannot link a kernel's machine code: {}", why);
}

std::string_view part_of(std::string_view bytes, std::uint64_t offset, std::uint64_t size) {
  if (offset > bytes.size() || size > bytes.size() - offset) refuse("it is cut short");
  return bytes.substr(offset, size);
}

template <class T>
std::vector<T> list_of(std::string_view bytes) {
  std::vector<T> list(bytes.size() / sizeof(T));
  bytes.copy(reinterpret_cast<char*>(list.data()), list.size() * sizeof(T));
  return list;
}

// The 32 bits at `place`, once they refer to `goal`.
std::uint32_t relocated(std::uint32_t word, std::uint32_t type, std::uint64_t place,
                        std::uint64_t goal) {
  const auto field = [](std::uint64_t value, int bits, int position) {
    return static_cast<std::uint32_t>(value & ((1U << bits) - 1)) << position;
  };
  const auto low_bits = [&](int scale) { return word | field((goal & 0xfff) >> scale, 12, 10); };
  const std::uint64_t pages = (goal >> 12) - (place >> 12);
  switch (type) {
    case R_X86_64_PC32:
    case R_X86_64_PLT32: return static_cast<std::uint32_t>(goal - place);
    case R_AARCH64_CALL26:
    case R_AARCH64_JUMP26: return word | field((goal - place) >> 2, 26, 0);
    case R_AARCH64_ADR_PREL_PG_HI21: return word | field(pages, 2, 29) | field(pages >> 2, 19, 5);
    case R_AARCH64_ADD_ABS_LO12_NC:
    case R_AARCH64_LDST8_ABS_LO12_NC: return low_bits(0);
    case R_AARCH64_LDST16_ABS_LO12_NC: return low_bits(1);
    case R_AARCH64_LDST32_ABS_LO12_NC: return low_bits(2);
    case R_AARCH64_LDST64_ABS_LO12_NC: return low_bits(3);
    case R_AARCH64_LDST128_ABS_LO12_NC: return low_bits(4);
    default: refuse(formatted("it has a relocation of type {}", type));
  }
}

class Linker {
 public:
  explicit Linker(std::string_view object) : object_(object) {
    const auto header = list_of<Elf64_Ehdr>(part_of(object, 0, sizeof(Elf64_Ehdr)))[0];
    sections_ =
        list_of<Elf64_Shdr>(part_of(object, header.e_shoff, header.e_shnum * sizeof(Elf64_Shdr)));
  }

  Image link() {
    for (const Elf64_Shdr& section : sections_) place(section);
    for (const Elf64_Shdr& section : sections_) {
      if (section.sh_type == SHT_RELA && starts_.at(section.sh_info)) relocate(section);
    }
    const auto entry =
        std::ranges::find(symbols_, ELF64_ST_INFO(STB_GLOBAL, STT_FUNC), &Elf64_Sym::st_info);
    if (entry == symbols_.end()) refuse("it has no entry point");
    image_.entry = address_of(*entry);
    return std::move(image_);
  }

 private:
  std::string_view contents(const Elf64_Shdr& section) const {
    return part_of(object_, section.sh_offset, section.sh_size);
  }

  void place(const Elf64_Shdr& section) {
    std::optional<std::uint64_t>& start = starts_.emplace_back();
    if (section.sh_type == SHT_SYMTAB) {
      symbols_ = list_of<Elf64_Sym>(contents(section));
      names_ = contents(sections_.at(section.sh_link));
    }
    if (section.sh_type != SHT_PROGBITS || (section.sh_flags & SHF_ALLOC) == 0) return;
    start = round_up(image_.bytes.size(), std::max<std::uint64_t>(section.sh_addralign, 1));
    image_.bytes.resize(*start);
    image_.bytes += contents(section);
  }

  std::uint64_t address_of(const Elf64_Sym& symbol) const {
    if (symbol.st_shndx >= starts_.size() || !starts_[symbol.st_shndx]) {
      const std::string_view name = names_.substr(symbol.st_name);
      fail(ErrorCode::unsupported, "its machine code needs '{}'", name.substr(0, name.find('\0')));
    }
    return *starts_[symbol.st_shndx] + symbol.st_value;
  }

  void relocate(const Elf64_Shdr& section) {
    for (const Elf64_Rela& change : list_of<Elf64_Rela>(contents(section))) {
      const std::uint64_t place = *starts_[section.sh_info] + change.r_offset;
      const std::uint64_t goal =
          address_of(symbols_.at(ELF64_R_SYM(change.r_info))) + change.r_addend;
      std::uint32_t word = list_of<std::uint32_t>(part_of(image_.bytes, place, sizeof word))[0];
      word = relocated(word, ELF64_R_TYPE(change.r_info), place, goal);
      std::memcpy(&image_.bytes[place], &word, sizeof word);
    }
  }

  std::string_view object_;
  std::vector<Elf64_Shdr> sections_;
  std::vector<std::optional<std::uint64_t>> starts_;  // Of the sections that are in the image.
  std::vector<Elf64_Sym> symbols_;
  std::string_view names_;
  Image image_;
};

}  // namespace

Image link_image(std::string_view object) { return Linker(object).link(); }

}  // namespace weft::cpu

#else

weft::cpu::Image weft::cpu::link_image(std::string_view /*object*/) {
  fail(ErrorCode::unsupported, "its machine code is linked only on systems that use ELF");
}

#endif
