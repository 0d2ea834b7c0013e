#include "compiler/wgsl/syntax/imports.hpp"

#include <deque>
#include <map>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "base/suggest.hpp"
#include "compiler/wgsl/syntax/lexer.hpp"
#include "compiler/wgsl/syntax/parser.hpp"

// Modules form a tree, as in WESL. The source's own package is the folder that it lies in, and any
// other is a folder there; a package's top module is its file `package.wesl`. A module that has no
// file is empty, and can still have modules below it.

namespace weft::wgsl {
namespace {

using Path = std::vector<std::string_view>;

std::string joined(std::span<const std::string_view> path, std::string_view separator) {
  std::string text;
  for (const std::string_view segment : path) {
    text.append(text.empty() ? "" : separator).append(segment);
  }
  return text;
}

// What a path leads to: an item, or else a module.
struct Meaning {
  const Declaration* item = nullptr;
  Path module;
};

// A module that has a source.
struct Unit {
  Path path;
  References references;
  std::map<std::string_view, const Declaration*> items;
  std::unordered_map<std::string_view, Meaning> imported;
};

class Linker {
 public:
  Linker(const Reporter& reporter, Program& program, const FindModule& find)
      : reporter_(reporter), program_(program), find_(find) {
    const std::string_view file = reporter.source.file;
    folder_ = file.substr(0, file.rfind('/') + 1);
    stem_ = file.substr(folder_.size());
    stem_ = stem_.substr(0, stem_.rfind('.'));
  }

  void run() {
    Path own{"package"};
    if (stem_ != "package") own.push_back(stem_);
    by_path_[own] = &parse(0, own);
    // Linking one unit can add more.
    for (std::size_t next = 0; next < units_.size(); ++next) link(units_[next]);
  }

 private:
  Unit& parse(std::uint32_t file, const Path& path) {
    if (const auto known = by_file_.find(file); known != by_file_.end()) return *known->second;
    Unit& unit = units_.emplace_back(Unit{.path = path});
    by_file_[file] = &unit;
    const std::size_t first = program_.globals.size();
    const Location start{1, 1, file};
    unit.references =
        Parser(reporter_, program_, tokenize(reporter_, reporter_.source.at(start).text, start))
            .parse();
    imports_ += unit.references.imports.size();
    reporter_.require_within(limits::imported_names, imports_, start);
    const bool is_alone =
        file == 0 && unit.references.imports.empty() && unit.references.qualified_names.empty();
    if (is_alone) return unit;
    for (const Declaration* global : std::span(program_.globals).subspan(first)) {
      if (!global->name.empty()) unit.items.emplace(global->name, global);
    }
    return unit;
  }

  std::vector<std::string> source_names(const Path& path) const {
    Path parts(path.begin() + (path[0] == "package" ? 1 : 0), path.end());
    if (path.size() == 1) parts.emplace_back("package");
    const std::string stem = formatted("{}{}", folder_, joined(parts, "/"));
    return {joined(path, "::"), stem + ".wesl", stem + ".wgsl"};
  }

  // Null for a module without a source.
  const Unit* unit_at(const Path& path, Location where) {
    if (const auto known = by_path_.find(path); known != by_path_.end()) return known->second;
    reporter_.require_within(limits::path_length, path.size(), where);
    reporter_.require_within(limits::imported_names, by_path_.size(), where);
    const std::optional<std::uint32_t> file = find_(source_names(path), where);
    return by_path_[path] = file ? &parse(*file, path) : nullptr;
  }

  [[noreturn]] void refuse_missing(const Path& module, const Word& word) {
    const std::vector<std::string> names = source_names(module);
    Path own{"package"};
    own.insert(own.end(), module.begin(), module.end());
    const bool lacks_prefix = module[0] != "package" && find_(source_names(own), word.location);
    reporter_.fail(word.location,
                   "cannot find the module '{}', in which '{}' should be: there is no {} or {}{}",
                   names[0], word.text, names[1], names[2],
                   lacks_prefix ? formatted("; did you mean '{}'?", joined(own, "::")) : "");
  }

  [[noreturn]] void refuse_unknown(const Path& module, const Word& word) {
    const Unit* unit = unit_at(module, word.location);
    if (unit == nullptr) refuse_missing(module, word);
    std::vector<std::string_view> names;
    names.reserve(unit->items.size());
    for (const auto& [name, item] : unit->items) names.push_back(name);
    reporter_.fail(word.location, "the module '{}' has no '{}'{}", joined(module, "::"), word.text,
                   did_you_mean(word.text, names));
  }

  Meaning start_of(const Unit& unit, const Word& first, bool sees_imports) const {
    if (first.text == "package") return {.module = {unit.path[0]}};
    if (first.text == "super") return {.module = unit.path};
    const auto imported = unit.imported.find(first.text);
    if (sees_imports && imported != unit.imported.end()) return imported->second;
    return {.module = {first.text}};
  }

  Meaning follow(const Unit& unit, std::span<const Word> words, bool sees_imports) {
    Meaning at = start_of(unit, words[0], sees_imports);
    for (std::size_t i = words[0].text == "super" ? 0 : 1; i < words.size(); ++i) {
      const Word& word = words[i];
      if (at.item != nullptr) {
        reporter_.fail(word.location, "'{}' is not a module, so it has no '{}'", at.item->name,
                       word.text);
      }
      if (word.text == "super") {
        if (at.module.size() == 1) reporter_.fail(word.location, "'super' leaves the package");
        at.module.pop_back();
        continue;
      }
      const Unit* current = unit_at(at.module, word.location);
      if (current != nullptr && current->items.contains(word.text)) {
        at.item = current->items.at(word.text);
      } else {
        at.module.push_back(word.text);
      }
    }
    return at;
  }

  [[noreturn]] void refuse_last(Path path, const Word& last) {
    if (path.size() == 1)
      reporter_.fail(last.location, "'{}' is a package, not an item", last.text);
    if (unit_at(path, last.location) != nullptr) {
      reporter_.fail(last.location, "'{}' is a module, not an item", last.text);
    }
    path.pop_back();
    refuse_unknown(path, last);
  }

  void add_import(Unit& unit, const Import& import) {
    const Meaning meaning = follow(unit, import.path, false);
    if (import.name.text == "*") {
      if (meaning.item != nullptr) {
        reporter_.fail(import.name.location, "'{}' is not a module", meaning.item->name);
      }
      const Unit* module = unit_at(meaning.module, import.name.location);
      if (module == nullptr) refuse_missing(meaning.module, import.name);
      for (const auto& [name, item] : module->items) {
        program_.imported.push_back({{name, import.name.location}, item, true});
      }
      reporter_.require_within(limits::imported_names, program_.imported.size(),
                               import.name.location);
      return;
    }
    if (!unit.imported.emplace(import.name.text, meaning).second) {
      reporter_.fail(import.name.location, "'{}' is already imported", import.name.text);
    }
    if (meaning.item != nullptr) program_.imported.push_back({import.name, meaning.item});
  }

  void link(Unit& unit) {
    for (const Import& import : unit.references.imports) add_import(unit, import);
    std::unordered_set<std::string_view> leads_somewhere;
    for (const QualifiedName& name : unit.references.qualified_names) {
      const Meaning meaning = follow(unit, name.path, true);
      if (meaning.item == nullptr) refuse_last(meaning.module, name.path.back());
      name.expression->target = meaning.item;
      leads_somewhere.insert(name.path[0].text);
    }
    // A module without a source is most likely a misspelt item.
    for (const Import& import : unit.references.imports) {
      if (import.name.text == "*" || leads_somewhere.contains(import.name.text)) continue;
      const Meaning& meaning = unit.imported.at(import.name.text);
      if (meaning.item != nullptr || meaning.module.size() == 1) continue;
      if (unit_at(meaning.module, import.name.location) != nullptr) continue;
      refuse_last(meaning.module, import.path.back());
    }
  }

  const Reporter& reporter_;
  Program& program_;
  const FindModule& find_;
  std::string_view folder_;  // With its last slash.
  std::string_view stem_;
  std::size_t imports_ = 0;
  std::deque<Unit> units_;
  std::map<Path, const Unit*> by_path_;
  std::unordered_map<std::uint32_t, Unit*> by_file_;
};

}  // namespace

void parse_with_imports(const Reporter& reporter, Program& program, const FindModule& find) {
  Linker(reporter, program, find).run();
}

void parse_with_imports(const Reporter& reporter, Program& program) {
  parse_with_imports(reporter, program, [&](std::span<const std::string> names, Location) {
    return find_source(reporter.source, names);
  });
}

std::optional<std::uint32_t> find_source(const Source& source, std::span<const std::string> names) {
  for (const std::string& name : names) {
    for (std::uint32_t file = 0; file <= source.imports.size(); ++file) {
      if (source.at({.file = file}).file == name) return file;
    }
  }
  return std::nullopt;
}

}  // namespace weft::wgsl
