#include <algorithm>
#include <cstring>

#include "interpreter/machine.hpp"

namespace weft::interpreter {
namespace {

constexpr Bits no_offset = 0;

// Calls `visit` with the offset and the size of each scalar of a value at `offset`, in order.
template <class Visit>
void for_each_scalar(const ir::Type& type, std::uint64_t offset, const Visit& visit) {
  if (type.is_scalar() || type.is(ir::Type::Kind::atomic)) return visit(offset, type.size);
  for (std::uint64_t i = 0; i < type.count; ++i) {
    for_each_scalar(*type.part(i), offset + type.offset_of(i), visit);
  }
}

// Calls `visit` with a zero of the unsigned type that has `size` bytes.
template <class Visit>
void with_word(std::uint64_t size, Visit visit) {
  switch (size) {
    case 1: return visit(std::uint8_t{});
    case 2: return visit(std::uint16_t{});
    case 4: return visit(std::uint32_t{});
    default: return visit(std::uint64_t{});
  }
}

template <class Word>
Bits read(const std::byte* address) {
  Word word;
  std::memcpy(&word, address, sizeof word);
  return word;
}

template <class Word>
void write(std::byte* address, Bits bits) {
  const auto word = static_cast<Word>(bits);
  std::memcpy(address, &word, sizeof word);
}

// The least bits of an index that are out of bounds. Negative numbers have greater bits than any
// others of their type, so one comparison catches them too.
std::uint64_t limit_of(const Index& index, std::uint64_t length) {
  if (index.run != 0) length = (length + (index.run - 1 - index.within_run)) / index.run;
  if (!ir::is_signed(index.type)) return length;
  return std::min(length, std::uint64_t{1} << (ir::bit_width(index.type) - 1));
}

}  // namespace

template <class Test>
LaneSet Machine::drop_lanes(Places& places, Test test) {
  if (places.lanes != &accessing_) accessing_ = *places.lanes;
  places.lanes = &accessing_;
  return accessing_.remove_if(test);
}

void Machine::apply_index(const Access& access, const Index& index, Places& places) {
  const std::uint64_t length =
      index.length != 0 ? index.length : inputs_[length_inputs + access.memory];
  const std::uint64_t limit = limit_of(index, length);
  const std::uint64_t stride = index.stride;
  const LaneValues positions = registers_.read(index.position);
  Bits greatest = 0;
  if (positions.varies()) {
    const LaneValues before = places.offsets;
    Bits* const after = offsets_.data();
    places.lanes->for_each([=, &greatest](std::size_t lane) {
      const Bits position = positions.values[lane];
      greatest = std::max(greatest, position);
      after[lane] = before[lane] + position * stride;
    });
    places.offsets = {after, ~std::size_t{0}};
  } else {
    greatest = positions[0];
    places.base += greatest * stride;
  }
  if (greatest < limit) return;

  const LaneSet strays =
      drop_lanes(places, [=](std::size_t lane) { return positions[lane] >= limit; });
  if (races_ && index.run == 0 && !strays.empty()) {
    fail_out_of_bounds(code_, access, index, positions[strays.begin()], length,
                       invocation(strays.begin()));
  }
}

Machine::Places Machine::locate(const Access& access) {
  Places places{.lanes = &active_, .base = access.offset, .offsets = {&no_offset, 0}};
  if (access.guard != no_register) {
    const LaneValues guard = registers_.read(access.guard);
    drop_lanes(places, [=](std::size_t lane) { return guard[lane] == 0; });
  }
  for (const Index& index : access.indices) apply_index(access, index, places);
  return places;
}

Machine::Places Machine::locate_in_memory(const Access& access) {
  Places places = locate(access);
  const std::uint64_t bytes = memories_[access.memory].size();
  if (bytes >= access.root->type->element->size) return places;

  // The binding is smaller than its type, so indices in bounds are not enough.
  const LaneSet strays = drop_lanes(places, [&](std::size_t lane) {
    return places[lane] > bytes || access.type->size > bytes - places[lane];
  });
  if (races_ && !strays.empty()) {
    fail_past_binding(code_, access, places[strays.begin()], bytes, invocation(strays.begin()));
  }
  return places;
}

// The row of a result, with zeros for the lanes that do not make the access.
Bits* Machine::result_row(Register target, const Places& places) {
  Bits* const row = registers_.overwrite(target);
  if (places.lanes->count() != active_.count()) {
    std::fill(row + active_.begin(), row + active_.end(), 0);
  }
  return row;
}

void Machine::watch(const Step& step, Use use, const Places& places, std::uint64_t offset,
                    std::uint64_t size) {
  if (!races_ || !races_->watches(code_.accesses[step.detail].memory)) return;
  const auto note = [&](std::size_t lane) {
    races_->note(step.detail, use, lane, places[lane] + offset, size);
  };
  if (places.offsets.varies() || places.lanes->count() <= 2 || code_.releases) {
    return places.lanes->for_each(note);
  }
  // In one place, and ordered only by barriers, two lanes race with all that more would.
  note(places.lanes->begin());
  note(places.lanes->end() - 1);
}

void Machine::gather(const Step& step) {
  const Places places = locate(code_.accesses[step.detail]);
  const bool is_uniform = !places.offsets.varies() && places.lanes->count() == active_.count();
  for (std::uint32_t i = 0; i < step.count; ++i) {
    if (is_uniform) {
      registers_.copy(step.result + i, step.a + places.base + i, active_);
      continue;
    }
    Bits* const row = result_row(step.result + i, places);
    places.lanes->for_each(
        [&](std::size_t lane) { row[lane] = registers_.read(step.a + places[lane] + i)[lane]; });
  }
}

void Machine::scatter(const Step& step) {
  const Places places = locate(code_.accesses[step.detail]);
  if (places.lanes->empty()) return;
  for (std::uint32_t i = 0; i < step.count; ++i) {
    if (!places.offsets.varies()) {
      registers_.assign(step.result + places.base + i, step.a + i, *places.lanes);
      continue;
    }
    const LaneValues values = registers_.read(step.a + i);
    places.lanes->for_each([&](std::size_t lane) {
      registers_.modify(step.result + places[lane] + i)[lane] = values[lane];
    });
  }
}

void Machine::load(const Step& step) {
  const Access& access = code_.accesses[step.detail];
  const Places places = locate_in_memory(access);
  const std::byte* const memory = memories_[access.memory].data();
  const bool is_uniform = !places.offsets.varies() && places.lanes->count() == active_.count();
  Register target = step.result;
  for_each_scalar(*access.type, 0, [&](std::uint64_t offset, std::uint64_t size) {
    watch(step, Use::read, places, offset, size);
    with_word(size, [&]<class Word>(Word) {
      if (is_uniform) return registers_.set(target, read<Word>(memory + places.base + offset));
      Bits* const row = result_row(target, places);
      places.lanes->for_each(
          [=](std::size_t lane) { row[lane] = read<Word>(memory + places[lane] + offset); });
    });
    ++target;
  });
}

void Machine::store(const Step& step) {
  const Access& access = code_.accesses[step.detail];
  const Places places = locate_in_memory(access);
  std::byte* const memory = memories_[access.memory].data();
  Register source = step.a;
  for_each_scalar(*access.type, 0, [&](std::uint64_t offset, std::uint64_t size) {
    watch(step, Use::write, places, offset, size);
    const LaneValues values = registers_.read(source++);
    with_word(size, [&]<class Word>(Word) {
      places.lanes->for_each(
          [=](std::size_t lane) { write<Word>(memory + places[lane] + offset, values[lane]); });
    });
  });
}

void Machine::atomic(const Step& step) {
  const Access& access = code_.accesses[step.detail];
  const Places places = locate_in_memory(access);
  std::byte* const memory = memories_[access.memory].data();
  const bool only_reads = step.op == ir::Op::atomic_load;
  watch(step, only_reads ? Use::atomic_read : Use::atomic_write, places, 0, access.type->size);

  const LaneValues operands = registers_.read(step.a);
  const LaneValues replacements = registers_.read(step.b);
  Bits* const old = result_row(step.result, places);
  Bits* const exchanged = step.count == 2 ? result_row(step.result + 1, places) : nullptr;
  with_word(access.type->size, [&]<class Word>(Word) {
    places.lanes->for_each([&](std::size_t lane) {
      old[lane] = read<Word>(memory + places[lane]);
      if (only_reads) return;
      Bits value = operands[lane];
      if (exchanged != nullptr) {
        exchanged[lane] = old[lane] == value ? 1 : 0;
        value = old[lane] == value ? replacements[lane] : old[lane];
      } else if (step.function != nullptr) {
        step.function(&value, &old[lane], &value, &value, 1);
      }
      write<Word>(memory + places[lane], value);
    });
  });
  if (!races_ || !code_.releases) return;
  places.lanes->for_each([&](std::size_t lane) {
    const bool wrote = !only_reads && (exchanged == nullptr || exchanged[lane] != 0);
    races_->synchronize(step, lane, memory + places[lane], wrote);
  });
}

}  // namespace weft::interpreter
