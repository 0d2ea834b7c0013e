#pragma once

// Reads weighted transducers in OpenFst's text format, for shortest_distance.cpp.

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <deque>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace fst_text {

/// Transducers side by side, as one graph. A state's number in its file is its number here, less
/// the file's first.
struct Batch {
  std::vector<std::int32_t> sources, targets;  ///< Of each arc.
  std::vector<float> weights;                  ///< Of each arc.
  std::vector<std::string_view> labels;        ///< Of each arc, as its line has them.
  std::vector<float> finals;                   ///< Of each state; infinite if it is not final.
  std::vector<std::int32_t> starts;            ///< Of each transducer.
  std::vector<std::int32_t> first_states{0}, first_arcs{0};  ///< Of each, and past the last.
  std::deque<std::string> texts;                             ///< What `labels` point into.
};

/// Adds files to a batch. A line is `source target input output [weight]`, with one label for an
/// acceptor, or `state [weight]` for a final state. The first line's state is the start.
class Reader {
 public:
  Reader(Batch& batch, bool acceptor) : batch_(batch), arc_fields_(acceptor ? 3 : 4) {}

  void read(const std::string& path) {
    path_ = path;
    line_ = 0;
    std::ostringstream contents;
    if (!(contents << std::ifstream(path, std::ios::binary).rdbuf())) {
      throw std::runtime_error(path + ": cannot be read, or is empty");
    }
    std::string_view rest = batch_.texts.emplace_back(std::move(contents).str());
    while (!rest.empty()) {
      const std::string_view line = rest.substr(0, rest.find('\n'));
      rest.remove_prefix(std::min(line.size() + 1, rest.size()));
      ++line_;
      read_line(line);
    }
    if (!has_start()) throw std::runtime_error(path + ": has no states");
    batch_.first_states.push_back(static_cast<std::int32_t>(batch_.finals.size()));
    batch_.first_arcs.push_back(static_cast<std::int32_t>(batch_.weights.size()));
  }

 private:
  static constexpr std::int32_t most_states = 1 << 28;

  bool has_start() const { return batch_.starts.size() == batch_.first_states.size(); }

  [[noreturn]] void refuse(std::string_view text, std::string_view complaint) const {
    throw std::runtime_error(path_ + ":" + std::to_string(line_) + ": '" + std::string(text) +
                             "' " + std::string(complaint));
  }

  template <class T>
  static bool parse(std::string_view field, T& value) {
    const auto [end, error] = std::from_chars(field.data(), field.data() + field.size(), value);
    return error == std::errc() && end == field.data() + field.size();
  }

  std::int32_t state(std::string_view field) {
    const std::int32_t first = batch_.first_states.back();
    std::int32_t number = 0;
    if (!parse(field, number) || number < 0 || number >= most_states - first) {
      refuse(field, "is not a state's number, or makes more than 2^28 states");
    }
    if (first + number >= std::ssize(batch_.finals))
      batch_.finals.resize(first + number + 1, INFINITY);
    if (!has_start()) batch_.starts.push_back(first + number);
    return first + number;
  }

  float weight(std::string_view field) const {
    double value = 0;
    if (!field.empty() && (!parse(field, value) || !(static_cast<float>(value) > -INFINITY))) {
      refuse(field, "is not a weight");
    }
    return static_cast<float>(value);
  }

  void read_line(std::string_view line) {
    const auto is_blank = [](char c) { return c == ' ' || c == '\t' || c == '\r'; };
    std::array<std::string_view, 6> fields;
    std::size_t count = 0;
    for (auto next = line.begin(); count < fields.size();) {
      const auto first = std::find_if_not(next, line.end(), is_blank);
      if (first == line.end()) break;
      next = std::find_if(first, line.end(), is_blank);
      fields[count++] = {first, next};
    }
    if (count == 0) return;
    if (count > 2 && count != arc_fields_ && count != arc_fields_ + 1) {
      refuse(line, "is neither an arc nor a final state");
    }
    const std::int32_t source = state(fields[0]);
    if (count <= 2) {
      batch_.finals[source] = weight(fields[1]);
      return;
    }
    batch_.sources.push_back(source);
    batch_.targets.push_back(state(fields[1]));
    batch_.labels.emplace_back(fields[2].begin(), fields[arc_fields_ - 1].end());
    batch_.weights.push_back(weight(fields[arc_fields_]));
  }

  Batch& batch_;
  std::size_t arc_fields_;
  std::string path_;
  std::size_t line_ = 0;
};

}  // namespace fst_text
