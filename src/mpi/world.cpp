#include <mpi.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <future>
#include <mutex>
#include <thread>

#include "base/format.hpp"
#include "jobs/devices.hpp"
#include "mpi/dealer.hpp"
#include "mpi/share.hpp"
#include "weft/mpi.hpp"
#include "weft/threads.hpp"

// A job runs in rounds. In each, every rank that has not failed streams the items that it asks rank
// 0 for. Another round follows if a rank failed and left some.

namespace weft::mpi {
namespace {

enum Tag : int { ask_tag, deal_tag, outputs_tag, share_tag, verdict_tag };

using BytesOf = std::span<const std::byte> (*)(const void* outputs);

/// Sleeps between looks, since MPI's own waits keep a core from the job.
MPI_Status next_message(MPI_Comm ranks, int source, int tag) {
  MPI_Status status;
  for (int there = 0;; std::this_thread::sleep_for(std::chrono::microseconds(100))) {
    MPI_Iprobe(source, tag, ranks, &there, &status);
    if (there != 0) return status;
  }
}

std::size_t size_of(const MPI_Status& status) {
  int size = 0;
  MPI_Get_count(&status, MPI_BYTE, &size);
  return size;
}

void receive(MPI_Comm ranks, const MPI_Status& status, void* into) {
  MPI_Recv(into, static_cast<int>(size_of(status)), MPI_BYTE, status.MPI_SOURCE, status.MPI_TAG,
           ranks, MPI_STATUS_IGNORE);
}

std::string receive_text(MPI_Comm ranks, const MPI_Status& status) {
  std::string text(size_of(status), '\0');
  receive(ranks, status, text.data());
  return text;
}

void send(MPI_Comm ranks, int to, Tag tag, const void* data, std::size_t size) {
  MPI_Send(data, static_cast<int>(size), MPI_BYTE, to, tag, ranks);
}

/// One job, as one rank sees it.
class Session {
 public:
  Session(MPI_Comm ranks, int size, const Executor& executor, const JobBase& job, BytesOf bytes_of)
      : ranks_(ranks), size_(size), executor_(executor), job_(job), bytes_of_(bytes_of) {}

  JobSummary follow(int rank) {
    JobSummary total;
    for (;;) {
      // Empty for another round.
      const std::string order = receive_text(ranks_, next_message(ranks_, 0, verdict_tag));
      if (!order.empty()) {
        const Share verdict = Share::from_bytes(order);
        if (verdict.code) throw Error(*verdict.code, verdict.cause);
        return total;
      }
      const Share share = work_remotely();
      merge(total, share, rank);
      const std::string bytes = share.to_bytes();
      send(ranks_, 0, share_tag, bytes.data(), bytes.size());
    }
  }

  JobSummary lead(Dealer& dealer) {
    std::vector<bool> failed(size_);
    Share verdict;
    JobSummary total;
    while (dealer.has_items() && std::ranges::count(failed, false) > 0) {
      const std::vector<Share> shares = round(dealer, failed);
      for (int rank = 0; rank < size_; ++rank) {
        const Share& share = shares[rank];
        merge(total, share, rank);
        if (!share.code) continue;
        failed[rank] = true;
        verdict = {.code = share.code, .cause = formatted("rank {}: {}", rank, share.cause)};
        total.fallbacks.push_back(
            {{}, formatted("rank {}", rank), Phase::compute, *share.code, share.cause});
      }
    }
    const std::string bytes = (dealer.has_items() ? verdict : Share()).to_bytes();
    for (int rank = 1; rank < size_; ++rank)
      send(ranks_, rank, verdict_tag, bytes.data(), bytes.size());
    if (dealer.has_items()) throw Error(*verdict.code, verdict.cause);
    total.items = job_.size();
    return total;
  }

 private:
  Share work_remotely() {
    std::mutex mutex;  // The source and the sink are on different threads.
    const auto ask = [&] {
      const std::lock_guard lock(mutex);
      BatchSpan span;
      send(ranks_, 0, ask_tag, nullptr, 0);
      receive(ranks_, next_message(ranks_, 0, deal_tag), &span);
      return span;
    };
    return work(executor_, job_, ask, [&](const void* outputs) {
      const std::lock_guard lock(mutex);
      send(ranks_, 0, outputs_tag, bytes_of_(outputs).data(), bytes_of_(outputs).size());
    });
  }

  Share work_locally(Dealer& dealer) {
    const auto store = [&](const void* outputs) {
      std::ranges::copy(bytes_of_(outputs), dealer.accept(0, bytes_of_(outputs).size()).begin());
    };
    Share share = work(executor_, job_, [&] { return dealer.deal(0); }, store);
    dealer.recall(0);
    return share;
  }

  std::vector<Share> round(Dealer& dealer, const std::vector<bool>& failed) {
    std::vector<Share> shares(size_);
    int working = 0;
    for (int rank = 1; rank < size_; ++rank) {
      if (failed[rank]) continue;
      send(ranks_, rank, verdict_tag, nullptr, 0);
      ++working;
    }
    std::future<Share> own;
    if (!failed[0]) own = std::async(std::launch::async, [&] { return work_locally(dealer); });
    while (working > 0) {
      const MPI_Status status = next_message(ranks_, MPI_ANY_SOURCE, MPI_ANY_TAG);
      const int rank = status.MPI_SOURCE;
      if (status.MPI_TAG == outputs_tag) {
        receive(ranks_, status, dealer.accept(rank, size_of(status)).data());
      } else if (status.MPI_TAG == ask_tag) {
        receive(ranks_, status, nullptr);
        const BatchSpan span = dealer.deal(rank);
        send(ranks_, rank, deal_tag, &span, sizeof span);
      } else {
        shares[rank] = Share::from_bytes(receive_text(ranks_, status));
        dealer.recall(rank);
        --working;
      }
    }
    if (own.valid()) shares[0] = own.get();
    return shares;
  }

  MPI_Comm ranks_;
  int size_;
  const Executor& executor_;
  const JobBase& job_;
  BytesOf bytes_of_;
};

}  // namespace

struct World::State {
  bool started = false;
  int exceptions = std::uncaught_exceptions();
  MPI_Comm ranks = MPI_COMM_NULL;  ///< A copy, so that no message meets one of the program's.
  int rank = 0, size = 1, rank_on_host = 0, size_on_host = 1;
};

World::World() : state_(std::make_unique<State>()) {
  int running = 0, threads = 0;
  MPI_Initialized(&running);
  state_->started = running == 0;
  if (state_->started) MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &threads);
  MPI_Query_thread(&threads);
  if (threads < MPI_THREAD_SERIALIZED) {
    fail(ErrorCode::unsupported, "MPI must be started with at least MPI_THREAD_SERIALIZED");
  }
  MPI_Comm_dup(MPI_COMM_WORLD, &state_->ranks);
  MPI_Comm_set_errhandler(state_->ranks, MPI_ERRORS_ARE_FATAL);
  MPI_Comm_rank(state_->ranks, &state_->rank);
  MPI_Comm_size(state_->ranks, &state_->size);
  MPI_Comm host = MPI_COMM_NULL;
  MPI_Comm_split_type(state_->ranks, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
  MPI_Comm_rank(host, &state_->rank_on_host);
  MPI_Comm_size(host, &state_->size_on_host);
  MPI_Comm_free(&host);
}

World::~World() {
  int ended = 0;
  MPI_Finalized(&ended);
  // Ending waits for the other ranks, which may be waiting for this one. Without it, mpirun ends
  // them.
  if (ended != 0 || std::uncaught_exceptions() > state_->exceptions) return;
  MPI_Comm_free(&state_->ranks);
  if (state_->started) MPI_Finalize();
}

int World::rank() const { return state_->rank; }

int World::size() const { return state_->size; }

ExecutorConfig World::share(ExecutorConfig config) const {
  const std::size_t own = state_->rank_on_host, all = state_->size_on_host;
  if (!config.cpu_threads) {
    // A rank that mpirun has bound to some processors has its part already.
    const std::size_t part = std::thread::hardware_concurrency() / all;
    config.cpu_threads = static_cast<unsigned>(std::clamp<std::size_t>(part, 1, thread_count()));
  }
  if (!config.devices.empty() || config.execution_mode == ExecutionMode::prefer_cpu) return config;
  const std::vector<AdapterInfo> gpus = jobs::gpus_for_jobs();
  for (std::size_t i = 0; i < gpus.size(); ++i) {
    if (i % all == own % gpus.size()) config.devices.push_back(open_device(gpus[i].id));
  }
  if (!gpus.empty()) {
    const std::size_t sharers = (all - 1 - own % gpus.size()) / gpus.size() + 1;
    config.memory_fill_ratio /= static_cast<double>(sharers);
  }
  config.devices.push_back(open_device("cpu"));
  return config;
}

JobSummary World::run(const Executor& executor, const JobBase& job, std::size_t output_size,
                      BytesOf bytes_of, std::span<std::byte> outputs) const {
  const auto start = std::chrono::steady_clock::now();
  // The greatest complement is that of the least.
  std::array<std::uint64_t, 4> most{job.size(), ~job.size(), output_size, ~output_size};
  MPI_Allreduce(MPI_IN_PLACE, most.data(), most.size(), MPI_UINT64_T, MPI_MAX, state_->ranks);
  if (most[0] != ~most[1] || most[2] != ~most[3]) {
    fail(ErrorCode::invalid_argument,
         "job '{}' differs between ranks: it has {} to {} items, with outputs of {} to {} bytes",
         job.label(), ~most[1], most[0], ~most[3], most[2]);
  }
  Session session(state_->ranks, size(), executor, job, bytes_of);
  JobSummary summary;
  if (rank() == 0) {
    Dealer dealer(job, size(), output_size, outputs);
    summary = session.lead(dealer);
  } else {
    summary = session.follow(rank());
  }
  summary.label = job.label();
  summary.milliseconds =
      std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
  return summary;
}

}  // namespace weft::mpi
