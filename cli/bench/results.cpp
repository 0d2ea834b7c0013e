#include "cli/bench/results.hpp"

#include <algorithm>
#include <cmath>

#include "base/format.hpp"

namespace weft::benchmark {
namespace {

void append(std::string& list, std::string_view separator, std::string_view item) {
  if (!list.empty()) list += separator;
  list += item;
}

void add_part(Verdict& verdict, const std::string& target, const std::string& reached,
              std::optional<bool> met) {
  append(verdict.target, "; ", target);
  append(verdict.reached, "; ", reached);
  if (verdict.met != false && met != true) verdict.met = met;
}

// Rounded down, so that a miss never reads as the target itself.
std::string percent(double share) { return formatted("{}%", std::floor(share * 1000 + 1e-9) / 10); }

void judge_speed(Verdict& verdict, const Result& result, const Target& target) {
  std::string rivals;
  for (const std::string& rival : target.rivals) append(rivals, " and ", rival);
  if (target.rivals.size() > 2) rivals = "the fastest";
  const std::string text = formatted("{} of {}", percent(target.speed), rivals);

  const auto is_rival = [&](const PeerTime& peer) {
    return std::ranges::count(target.rivals, peer.name) != 0;
  };
  const auto fastest = std::ranges::find_if(result.peers, is_rival);
  if (fastest == result.peers.end()) return add_part(verdict, text, "no peer", std::nullopt);
  const double speed = fastest->milliseconds / result.own->milliseconds;
  std::optional<bool> met = speed >= target.speed;
  // An absent rival might have been the faster.
  if (*met && std::ranges::count_if(result.peers, is_rival) < std::ssize(target.rivals)) met = {};
  add_part(verdict, text, percent(speed), met);
}

void judge_share(Verdict& verdict, const Result& result, const Result* copy) {
  const double least = result.row.target.share_of_copy;
  const std::string text = percent(least) + " of a copy";
  if (copy == nullptr || !copy->own) return add_part(verdict, text, "no copy", std::nullopt);
  double time = copy->own->milliseconds;
  if (!copy->peers.empty()) time = std::min(time, copy->peers[0].milliseconds);
  const double share = result.row.bytes / result.own->milliseconds / (copy->row.bytes / time);
  add_part(verdict, text, percent(share), share >= least);
}

std::string table_lines(const Result& result) {
  if (!result.own) return formatted("{:<46} FAILED: {}\n", result.row.name, result.error);
  const double time = result.own->milliseconds;
  std::string text = formatted("{:<46} {:>10.4f} ms", result.row.name, time);
  if (result.row.bytes != 0) text += formatted(" {:>9.2f} GB/s", result.row.bytes / time / 1e6);
  if (const auto slowest = result.own->slowest_milliseconds) {
    text += formatted("  (slowest {:.4f})", *slowest);
  }
  if (result.own->temporary_bytes.value_or(0) != 0) {
    text += formatted("  ({} temporary bytes)", *result.own->temporary_bytes);
  }
  text += '\n';
  for (const PeerTime& peer : result.peers) {
    text += formatted("    {:<42} {:>10.4f} ms\n", peer.name, peer.milliseconds);
  }
  if (const auto& verdict = result.verdict) {
    const char* word = !verdict->met ? "open" : *verdict->met ? "met" : "MISSED";
    text += formatted("    {}: {}, for {}\n", word, verdict->reached, verdict->target);
  }
  return text;
}

}  // namespace

std::optional<Verdict> judge(const Result& result, const Result* copy) {
  if (!result.own) return std::nullopt;
  const Target& target = result.row.target;
  const Measurement& own = *result.own;
  Verdict verdict{.met = true};
  if (target.share_of_copy != 0) judge_share(verdict, result, copy);
  if (target.speed != 0) judge_speed(verdict, result, target);
  if (target.second_speed != 0) {
    judge_speed(verdict, result, {.rivals = {target.second_rival}, .speed = target.second_speed});
  }
  if (target.milliseconds != 0) {
    add_part(verdict, formatted("under {} ms", target.milliseconds),
             formatted("{:.3g} ms, slowest {:.3g}", own.milliseconds,
                       own.slowest_milliseconds.value_or(own.milliseconds)),
             own.milliseconds < target.milliseconds);
  }
  if (target.temporary_bytes != 0 && own.temporary_bytes) {
    add_part(verdict, formatted("temporaries under {} MiB", target.temporary_bytes >> 20),
             formatted("{} KiB", (*own.temporary_bytes + 1023) / 1024),
             *own.temporary_bytes < target.temporary_bytes);
  }
  if (verdict.target.empty()) return std::nullopt;
  return verdict;
}

std::string results_table(std::span<const Result> results, const AdapterInfo& device) {
  std::string text = formatted("{} ({})\n", device.id, device.name);
  for (const Result& result : results) text += table_lines(result);
  return text;
}

}  // namespace weft::benchmark
