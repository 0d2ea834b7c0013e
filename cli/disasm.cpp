#include "base/file.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "compiler/foreign/tools.hpp"

namespace weft::cli {

void disasm(const std::string& file) {
  const foreign::Words words = foreign::words_of(read_file(file), file);
  print(foreign::disassemble(words, file));
  foreign::validate(words, file);
}

}  // namespace weft::cli
