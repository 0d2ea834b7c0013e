// Shortest distances, best paths and arc posteriors of weighted transducers, by sparse products in
// a semiring. All the files are one graph, so a batch takes no more dispatches than its deepest.

#include <chrono>
#include <cstdio>
#include <span>
#include <utility>
#include <weft/weft.hpp>

#include "fst_text.hpp"

namespace {

using fst_text::Batch;
using weft::Array;

constexpr const char* usage = R"(usage: shortest_distance [OPTION]... FST.txt...
Prints each state's distance from the start, as fstshortestdistance does.
  --log         in the log semiring, not the tropical one
  --reverse     the distances to the final states instead
  --best-path   the best path instead, as a transducer
  --posteriors  the arcs instead, each with its posterior probability
  --acceptor    the files have one label to an arc
  --time        computes twice, and reports the times on standard error
WEFT_DEVICE chooses the device.
)";

struct Options {
  bool log = false, reverse = false, best_path = false, posteriors = false;
  bool acceptor = false, time = false;
  std::vector<std::string> paths;
};

// `take` for indices that are known to be in range, which need not wait for a check.
Array at(const Array& x, const Array& indices) {
  return weft::take(x, indices, {.mode = weft::IndexMode::clip});
}

// The arcs as a matrix, with a row for each state at the near end.
struct Transitions {
  Array arcs;  // The arc of each entry.
  weft::CsrMatrix matrix;
};

Transitions transitions(const Array& near, const Array& far, const Array& weights,
                        std::int64_t states) {
  const Array arcs = weft::argsort(near).eval();
  const Array rows = weft::searchsorted(at(near, arcs), weft::arange(states + 1, near.dtype()));
  return {arcs, {at(weights, arcs), at(far, arcs), rows, states}};
}

// Solves d = initial + matrix d. Round k takes in the paths of k arcs, so a graph with no cycles
// needs as many rounds as its longest path has arcs. If asked, `choices` gets the entry by which
// each state last gained, which unlike one that merely ties cannot lead round a cycle.
Array solve(const weft::CsrMatrix& matrix, const Array& initial, bool log,
            Array* choices = nullptr) {
  constexpr int rounds_per_test = 8;
  const weft::Semiring semiring = log ? weft::Semiring::negated_log() : weft::Semiring::tropical();
  // A sum over cycles only tends to its limit.
  const std::int64_t most_rounds = matrix.rows() + (log ? 20'000 : rounds_per_test);
  Array distances = initial;
  for (std::int64_t round = 1; round <= most_rounds; ++round) {
    const Array before = distances;
    distances = weft::semiring_plus(initial, weft::csr_matvec(matrix, before, semiring), semiring);
    distances.eval();
    if (choices != nullptr) {
      const Array winners = weft::csr_matvec_winner(matrix, before, semiring);
      *choices = weft::where(distances < before, winners, *choices).eval();
    }
    if (round % rounds_per_test != 0) continue;
    const Array slack = (log ? 2e-7 : 0) * weft::maximum(weft::abs(distances), 1);
    if (!weft::any(before - distances > slack).item<bool>()) return distances;
  }
  throw std::runtime_error("the distances do not converge: some cycles gain weight without end");
}

// A batch as arrays.
class Graph {
 public:
  explicit Graph(const Batch& batch)
      : sources_(batch.sources),
        targets_(batch.targets),
        weights_(batch.weights),
        finals_(batch.finals),
        starts_(batch.starts),
        first_arcs_(batch.first_arcs) {
    std::vector<float> initial(batch.finals.size(), INFINITY);
    for (const std::int32_t start : batch.starts) initial[start] = 0;
    initial_ = Array(initial);
  }

  Array forward(bool log) const {
    return solve(transitions(targets_, sources_, weights_, finals_.size()).matrix, initial_, log);
  }

  Array backward(bool log) const { return solve(outgoing().matrix, finals_, log); }

  // For each state, the first arc of its best path to the end, or -1 if there is none to take.
  Array best_arcs() const {
    const Transitions out = outgoing();
    Array choices = weft::full(finals_.shape(), -1, weft::DType::i64);
    solve(out.matrix, finals_, false, &choices);
    if (out.arcs.size() == 0) return choices;
    return weft::where(choices < 0, -1, at(out.arcs, choices));
  }

  // How often each arc is taken, on average over the paths of its transducer.
  Array posteriors() const {
    const Array alpha = forward(true), beta = backward(true);
    const Array owners =
        weft::searchsorted(first_arcs_, weft::arange(weights_.size()), weft::Side::right) - 1;
    const Array total = at(at(beta, starts_), owners);
    const Array through = at(alpha, sources_) + weights_ + at(beta, targets_);
    return weft::where(weft::isinf(total), 0, weft::exp(total - through));
  }

 private:
  Transitions outgoing() const { return transitions(sources_, targets_, weights_, finals_.size()); }

  Array sources_, targets_, weights_, finals_, starts_, first_arcs_, initial_;
};

// One number for each state or, for posteriors, for each arc.
std::vector<double> compute(const Batch& batch, const Options& options) {
  const Graph graph(batch);
  if (options.best_path) return graph.best_arcs().to_vector<double>();
  const Array result = options.posteriors ? graph.posteriors()
                       : options.reverse  ? graph.backward(options.log)
                                          : graph.forward(options.log);
  const std::vector<float> values = result.to_vector<float>();
  return {values.begin(), values.end()};
}

void print_last_field(double weight) {
  char text[32] = "Infinity";
  if (weight != INFINITY) *std::to_chars(text, text + 31, static_cast<float>(weight)).ptr = '\0';
  std::puts(text);
}

void print_arc(int source, int target, std::string_view labels, double weight) {
  std::printf("%d\t%d\t%.*s\t", source, target, static_cast<int>(labels.size()), labels.data());
  print_last_field(weight);
}

// Prints nothing if no path is complete.
void print_best_path(const Batch& batch, std::int32_t state, const std::vector<double>& best_arcs) {
  int step = 0;
  for (; best_arcs[state] >= 0; ++step) {
    if (step == std::ssize(best_arcs)) throw std::runtime_error("the best path has no end");
    const auto arc = static_cast<std::size_t>(best_arcs[state]);
    print_arc(step, step + 1, batch.labels[arc], batch.weights[arc]);
    state = batch.targets[arc];
  }
  if (std::isinf(batch.finals[state])) return;
  std::printf("%d\t", step);
  print_last_field(batch.finals[state]);
}

void print(const Batch& batch, std::size_t file, const std::vector<double>& result,
           const Options& options) {
  const std::int32_t first = batch.first_states[file];
  if (options.paths.size() > 1) std::printf("# %s\n", options.paths[file].c_str());
  if (options.best_path) return print_best_path(batch, batch.starts[file], result);
  if (options.posteriors) {
    for (std::int32_t arc = batch.first_arcs[file]; arc < batch.first_arcs[file + 1]; ++arc) {
      print_arc(batch.sources[arc] - first, batch.targets[arc] - first, batch.labels[arc],
                result[arc]);
    }
    return;
  }
  for (std::int32_t state = first; state < batch.first_states[file + 1]; ++state) {
    std::printf("%d\t", state - first);
    print_last_field(result[state]);
  }
}

void run(const Options& options) {
  auto last = std::chrono::steady_clock::now();
  const auto lap = [&](const char* step) {
    const auto now = std::chrono::steady_clock::now();
    const std::chrono::duration<double, std::milli> time = now - std::exchange(last, now);
    if (options.time) std::fprintf(stderr, "%s: %.1f ms\n", step, time.count());
  };
  Batch batch;
  fst_text::Reader reader(batch, options.acceptor);
  for (const std::string& path : options.paths) reader.read(path);
  lap("read");
  const std::vector<double> result = compute(batch, options);
  lap("open the device and compute");
  if (options.time) compute(batch, options);
  lap("compute again");
  for (std::size_t file = 0; file < options.paths.size(); ++file)
    print(batch, file, result, options);
  if (std::fflush(stdout) != 0) throw std::runtime_error("cannot write the output");
  lap("print");
}

// Whether the words make sense.
bool parse(std::span<char*> words, Options& options) {
  const std::pair<std::string_view, bool*> flags[] = {{"--log", &options.log},
                                                      {"--reverse", &options.reverse},
                                                      {"--best-path", &options.best_path},
                                                      {"--posteriors", &options.posteriors},
                                                      {"--acceptor", &options.acceptor},
                                                      {"--time", &options.time}};
  for (const std::string_view word : words) {
    const auto* flag = std::ranges::find(flags, word, [](const auto& each) { return each.first; });
    if (flag != std::end(flags)) {
      *flag->second = true;
    } else if (word.starts_with('-')) {
      return false;
    } else {
      options.paths.emplace_back(word);
    }
  }
  return !options.paths.empty() && options.reverse + options.best_path + options.posteriors <= 1 &&
         !(options.best_path && options.log);
}

}  // namespace

int main(int count, char** words) try {
  Options options;
  if (!parse(std::span(words, count).subspan(1), options)) {
    std::fputs(usage, stderr);
    return 2;
  }
  run(options);
} catch (const std::exception& error) {
  std::fprintf(stderr, "shortest_distance: %s\n", error.what());
  return 1;
}
