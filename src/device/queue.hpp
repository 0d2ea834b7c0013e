#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "base/process.hpp"
#include "hal/device.hpp"
#include "hal/sharing.hpp"
#include "weft/error.hpp"

namespace weft::detail {

/// What queued work does with one allocation. A phase is the commands between two barriers.
struct Usage {
  hal::Ticket last_use = 0;
  hal::Ticket last_write = 0;
  std::uint64_t use_phase = 0;
  std::uint64_t write_phase = 0;

  /// Other code's work that the next use has to wait for, from the least to the most.
  enum class Awaits : std::uint8_t { nothing, default_stream, all_streams };
  hal::Stream stream = 0;          ///< Other code's stream, with which each use is kept in order.
  std::uint32_t stream_users = 0;  ///< The imports and exports that ask for that.
  Awaits awaits = Awaits::nothing;
  bool imported = false;  ///< Whether the memory is other code's, and may overlap any allocation.
};

/// One command's use of one allocation.
struct Use {
  Usage* usage = nullptr;
  bool writes = false;
};

/// Finds where a sequence of commands needs barriers.
class Hazards {
 public:
  /// Notes the next command, and says whether a barrier must go before it.
  bool add(std::span<const Use> uses);

 private:
  std::uint64_t phase_ = 1;
};

/// A device's driver, its one lock, and its timeline. All but the first group of calls need the
/// lock, and nothing may drop the last handle to a buffer or a kernel while it holds it.
class Queue {
 public:
  Queue(std::string id, std::unique_ptr<hal::Device> driver);

  const hal::Traits& traits() const { return traits_; }
  hal::Device& driver() const { return *driver_; }
  /// Null if other libraries cannot use the device's memory in streams of their own.
  hal::Sharing* sharing() const { return sharing_; }
  /// Whether this is the child of a fork, where a lock may be held by a thread that is gone.
  bool forked() const { return generation_ != fork_generation(); }
  /// An error if the device is lost, or belongs to the parent process.
  void require_usable() const {
    if (forked() || lost_.load(std::memory_order_acquire)) [[unlikely]] {
      throw_unusable();
    }
  }
  /// Runs `work` if the device is usable, and remembers if it finds the device lost.
  template <class Work>
  auto guarded(const Work& work) {
    require_usable();
    try {
      return work();
    } catch (const Error& error) {
      note(error);
      throw;
    }
  }
  /// `guarded`, with the lock.
  template <class Work>
  auto locked(const Work& work) {
    return guarded([&] {
      const std::lock_guard lock(mutex_);
      const Handback handback{*this};
      return work();
    });
  }
  /// The lock alone, for bookkeeping that works on a lost device too. Not for a forked child.
  std::mutex& mutex() { return mutex_; }
  /// Blocks until a signalled ticket is complete; best called without the lock.
  void wait(hal::Ticket ticket);
  /// A signalled ticket, for a future.
  std::shared_ptr<Pending> pending(hal::Ticket ticket);
  /// Takes the lock, and keeps a driver's object until the work queued so far is done. It calls no
  /// driver, so that destructors are safe at exit.
  void retire(std::shared_ptr<void> object) noexcept;

  /// Where commands go; call `use` before each.
  hal::Encoder& encoder() const { return encoder_; }
  /// Notes what the next command touches, and puts a barrier before it if it needs one.
  void use(std::span<const Use> uses);
  /// The ticket that will cover the commands that are being queued.
  hal::Ticket current() const { return signalled_ + 1; }
  /// Marks the end of the queue.
  hal::Ticket signal() { return signalled_ = driver_->signal(); }
  /// Signals `ticket` if that has not happened yet, and returns it.
  hal::Ticket flush(hal::Ticket ticket);
  /// Whether the work under `ticket` has ended; it does not block.
  bool done(hal::Ticket ticket);
  /// Destroys the retired objects that the device is done with, if there are `at_least` in all.
  void collect(std::size_t at_least = 1);

 private:
  struct Retired {
    hal::Ticket ticket;
    std::shared_ptr<void> object;
  };

  /// At its end, makes the streams that the queue has followed wait for the queue in their turn.
  struct Handback {
    Queue& queue;
    ~Handback() {
      if (!queue.followed_.empty()) [[unlikely]] {
        queue.lead_followed();
      }
    }
  };

  void follow_others(Usage& usage);
  void lead_followed() noexcept;
  [[noreturn]] void throw_unusable() const;
  void note(const Error& error);

  std::string id_;
  std::unique_ptr<hal::Device> driver_;
  hal::Traits traits_;
  hal::Encoder& encoder_;
  hal::Sharing* sharing_;
  std::vector<hal::Stream> followed_;  ///< Since the lock was taken.
  std::uint32_t generation_ = fork_generation();
  std::mutex mutex_;
  hal::Ticket signalled_ = 0;
  hal::Ticket completed_ = 0;  ///< As last seen.
  Hazards hazards_;
  std::deque<Retired> retired_;
  std::once_flag losing_;
  std::string loss_;
  std::atomic<bool> lost_ = false;
};

}  // namespace weft::detail
