#include "compiler/emit/llvm/memory.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/format.hpp"

namespace weft::simd {
namespace {

using ir::Scalar;
using Spot = Workspace::Spot;

constexpr std::uint32_t longest_bundle = 4;
// An access that is written out for each lane is quick, but slow to compile. Later ones call.
constexpr std::uint32_t most_spread = 128;

// In bytes. A prefetch reads nothing and never faults, so it may pass the end of a buffer.
constexpr std::uint64_t prefetch_distance = 256;
constexpr std::uint64_t gather_prefetch_distance = 4096, widest_prefetched_gap = 256;

Scalar stored_as(Scalar scalar) { return scalar == Scalar::boolean ? Scalar::u32 : scalar; }

template <class Pick>
std::vector<std::uint32_t> picks(std::uint32_t count, const Pick& pick) {
  std::vector<std::uint32_t> all(count);
  for (std::uint32_t i = 0; i < count; ++i) all[i] = pick(i);
  return all;
}

}  // namespace

void for_each_leaf(const ir::Type& type, std::uint64_t offset,
                   const std::function<void(std::uint64_t, Scalar)>& visit) {
  if (type.is_scalar() || type.is(ir::Type::Kind::atomic)) return visit(offset, type.scalar);
  for (std::uint64_t i = 0; i < type.count; ++i) {
    for_each_leaf(*type.part(i), offset + type.offset_of(i), visit);
  }
}

std::vector<Memory::Bundle> Memory::bundles_of(const Address& address, const ir::Type& type) const {
  std::vector<Bundle> bundles;
  std::uint64_t end = 0;
  for_each_leaf(type, 0, [&](std::uint64_t offset, Scalar leaf) {
    const Scalar scalar = stored_as(leaf);
    if (bundles.empty() || address.interleaved || offset != end ||
        bundles.back().scalar != scalar || bundles.back().count == longest_bundle) {
      Bundle& bundle = bundles.emplace_back(Bundle{address, scalar, 0});
      bundle.address.advance(gang_, offset);
      if (address.interleaved && gang_.width > 1) {
        bundle.address.terms.push_back({gang_.lane(), bundle.unit()});
      }
    }
    ++bundles.back().count;
    end = offset + bundles.back().unit();
  });
  return bundles;
}

// Whether one masked load or store serves all the lanes.
bool Memory::is_maskable(const Bundle& bundle, const Progression& progression) const {
  const bool is_dense =
      progression.first && !progression.holds && progression.step == bundle.unit();
  const bool has_masks =
      gang_.target.mask_registers || (gang_.target.gathers && bundle.unit() >= 4);
  return is_dense && bundle.count == 1 && has_masks;
}

bool Memory::can_gather(const Bundle& bundle) const {
  return gang_.target.gathers && bundle.unit() >= 4 && gang_.width >= 4;
}

bool Memory::can_spread(const Bundle& bundle, const Progression& progression) {
  const bool is_one_access =
      progression.step == 0 || progression.step == bundle.count * bundle.unit();
  return (progression.first && is_one_access) || spread_++ < most_spread;
}

Memory::Operands Memory::lane_addresses(const Bundle& bundle, const Progression& progression) {
  Operands addresses;
  if (progression.first) {
    for (std::uint32_t lane = 0; lane < gang_.width; ++lane) {
      addresses.push_back(code_.offset(progression.first, lane * progression.step));
    }
    return addresses;
  }
  const Operand base = code_.offset(bundle.address.base, bundle.address.offset);
  const Operand all = distances(gang_, bundle.address, bundle.unit());
  for (std::uint32_t lane = 0; lane < gang_.width; ++lane) {
    addresses.push_back(code_.offset(base, code_.extract(all, literal32(lane)), bundle.element()));
  }
  return addresses;
}

// The vectors end to end, and then perhaps more lanes.
Operand Memory::join(Operands parts) {
  while (parts.size() > 1) {
    const auto both = picks(2 * parts[0].form.lanes, [](std::uint32_t i) { return i; });
    Operands pairs;
    for (std::size_t i = 0; i < parts.size(); i += 2) {
      pairs.push_back(code_.shuffle(parts[i], parts[std::min(i + 1, parts.size() - 1)], both));
    }
    parts = std::move(pairs);
  }
  return parts[0];
}

void Memory::move_lanes(bool stores, const Bundle& bundle, const Operand& base,
                        const Operand& lanes) {
  code_.statement(formatted("call preserve_allcc void {}({}, ptr %scratch, {})",
                            workspace_.lane_mover(stores, bundle.unit()), base.typed(),
                            lanes.typed()));
}

std::vector<Value> Memory::load_uniform(const Bundle& bundle, Operand address,
                                        const Takers& takers) {
  const Value& guard = takers.guard;
  if (!guard.is(1)) {
    const Operand wanted = gang_.any(guard.is_uniform() ? guard : gang_.both(takers.mask, guard));
    address = code_.select(wanted, address, workspace_.zeros());
  }
  const Address& place = bundle.address;
  const Form form{bundle.element()};
  std::vector<Value> values;
  for (std::uint32_t i = 0; i < bundle.count; ++i) {
    const std::uint64_t offset = i * bundle.unit();
    const Value value = Gang::uniform(
        bundle.scalar, place.settled && guard.is(1)
                           ? workspace_.invariant_load(form, place.base, place.offset + offset)
                           : code_.read(form, code_.offset(address, offset), place.invariant));
    values.push_back(
        guard.is_uniform() ? value : gang_.choose(guard, value, Gang::constant(bundle.scalar, 0)));
  }
  return values;
}

Memory::Operands Memory::load_all(const Bundle& bundle, const Progression& progression) {
  const std::uint32_t width = gang_.width, count = bundle.count;
  const auto read = [&](std::uint32_t lanes, const Operand& address) {
    return code_.read({bundle.element(), lanes}, address, bundle.address.invariant);
  };
  Operands parts;
  if (progression.first && progression.step == 0) {
    for (std::uint32_t i = 0; i < count; ++i) {
      parts.push_back(
          code_.splat(read(0, code_.offset(progression.first, i * bundle.unit())), width));
    }
    return parts;
  }
  Operand whole = literal({bundle.element(), width}, 0);
  if (progression.first && progression.step == count * bundle.unit()) {
    whole = read(count * width, progression.first);
    // A small kernel streams. Its tests fill the processor's window before later loads can start.
    if (bundle.address.large && width > gang_.target.lanes && width * progression.step >= 64) {
      prefetch(code_.offset(progression.first, prefetch_distance));
    }
  } else if (const Operands addresses = lane_addresses(bundle, progression); count == 1) {
    for (std::uint32_t lane = 0; lane < width; ++lane) {
      whole = code_.insert(whole, read(0, addresses[lane]), lane);
    }
  } else {
    for (const Operand& address : addresses) parts.push_back(read(count, address));
    whole = join(std::exchange(parts, {}));
  }
  if (count == 1) return {whole};
  for (std::uint32_t i = 0; i < count; ++i) {
    const auto lanes = picks(width, [&](std::uint32_t lane) { return lane * count + i; });
    parts.push_back(code_.shuffle(whole, whole, lanes));
  }
  return parts;
}

// A processor sees no stream in gathers, and each of them fills much of its window. Those that lie
// side by side, such as for the columns of short rows, cover the lines ahead with two lanes each.
// Lanes that are far apart are no sign of a stream.
void Memory::prefetch_beyond(const Operand& base, const Operand& offsets, const Bundle& bundle) {
  const auto offset_of = [&](std::uint32_t lane) {
    return code_.extract(offsets, literal32(lane % gang_.width));
  };
  const Operand gap = code_.binary("sub", offset_of(1), offset_of(0));
  const Operand is_near = code_.compare("icmp ult", gap, widest_prefetched_gap / bundle.unit());
  const Operand ahead =
      code_.offset(base, code_.select(is_near, literal64(gather_prefetch_distance), literal64(0)));
  const std::uint32_t lane = 3 * gathers_++;
  for (const std::uint32_t each : {lane, lane + gang_.width / 2}) {
    prefetch(code_.offset(ahead, offset_of(each), bundle.element()));
  }
}

void Memory::prefetch(const Operand& address) {
  code_.statement(formatted("call void @llvm.prefetch({}, i32 0, i32 3, i32 1)", address.typed()));
}

Memory::Operands Memory::load_some(const Bundle& bundle, const Progression& progression,
                                   const Value& active) {
  const Form form{bundle.element(), gang_.width};
  const Operand zero = literal(form, 0), unaligned = literal32(1);
  if (is_maskable(bundle, progression)) {
    return {code_.intrinsic("masked.load", form,
                            {progression.first, unaligned, gang_.vector(active), zero})};
  }
  const bool gathers = can_gather(bundle);
  const Operand offsets = distances(gang_, bundle.address, bundle.unit());
  const Operand lanes = gathers ? gang_.vector(active) : gang_.ballot(active);
  if (!gathers)
    code_.write(workspace_.spot(Spot::offsets), code_.cast("sext", offsets, Element::i64));
  Operands parts;
  for (std::uint32_t i = 0; i < bundle.count; ++i) {
    const Operand base =
        code_.offset(bundle.address.base, bundle.address.offset + i * bundle.unit());
    if (gathers) {
      const Operand addresses = code_.offset(base, offsets, form.element);
      if (bundle.address.large && progression.first) prefetch_beyond(base, offsets, bundle);
      parts.push_back(code_.intrinsic("masked.gather", form, {addresses, unaligned, lanes, zero}));
      continue;
    }
    code_.write(workspace_.spot(Spot::values), zero);
    move_lanes(false, bundle, base, lanes);
    parts.push_back(code_.read(form, workspace_.spot(Spot::values)));
  }
  return parts;
}

std::vector<Value> Memory::load_bundle(const Bundle& bundle, const Takers& takers) {
  const Progression progression = progression_of(gang_, bundle.address);
  if (progression.is_uniform()) return load_uniform(bundle, progression.first, takers);
  const Value active = gang_.both(takers.mask, takers.guard);
  const auto some = [&] { return load_some(bundle, progression, active); };
  // Where the lanes have one index, it is in bounds for the idle ones too.
  const bool has_one_index =
      progression.first && progression.step == (bundle.address.interleaved ? bundle.unit() : 0);
  const bool is_gather = !progression.first && bundle.count == 1 && can_gather(bundle);
  const Operands parts =
      is_gather || !can_spread(bundle, progression)
          ? some()
          : either(
                code_,
                code_.both(progression.holds, gang_.surely(has_one_index ? takers.guard : active)),
                [&] { return load_all(bundle, progression); }, some);
  std::vector<Value> values;
  values.reserve(parts.size());
  for (const Operand& part : parts) values.push_back({.scalar = bundle.scalar, .lanes = part});
  return values;
}

std::vector<Value> Memory::load(const Address& address, const ir::Type& type,
                                const Takers& takers) {
  std::vector<Value> values;
  for (const Bundle& bundle : bundles_of(address, type)) {
    const std::vector<Value> parts =
        takers.guard.is(0) ? std::vector(bundle.count, Gang::constant(bundle.scalar, 0))
                           : load_bundle(bundle, takers);
    values.insert(values.end(), parts.begin(), parts.end());
  }
  auto value = values.begin();
  for_each_leaf(type, 0, [&](std::uint64_t, Scalar scalar) {
    *value = gang_.convert(*value, scalar);
    ++value;
  });
  return values;
}

void Memory::store_all(const Bundle& bundle, const Progression& progression,
                       std::span<const Value> values) {
  const std::uint32_t width = gang_.width, count = bundle.count;
  Operands parts;
  for (const Value& value : values) parts.push_back(gang_.vector(value));
  const Operand whole = join(parts);
  const auto elements_from = [&](std::uint32_t lane, std::uint32_t lanes) {
    const auto pick = [&](std::uint32_t i) { return i % count * width + lane + i / count; };
    return code_.shuffle(whole, whole, picks(lanes * count, pick));
  };
  if (progression.first && progression.step == count * bundle.unit()) {
    return code_.write(progression.first, count == 1 ? whole : elements_from(0, width));
  }
  const Operands addresses = lane_addresses(bundle, progression);
  for (std::uint32_t lane = 0; lane < width; ++lane) {
    code_.write(addresses[lane],
                count == 1 ? code_.extract(whole, literal32(lane)) : elements_from(lane, 1));
  }
}

void Memory::store_some(const Bundle& bundle, const Progression& progression,
                        std::span<const Value> values, const Value& active) {
  const auto masked = [&](std::string_view name, const Value& value, const Operand& address) {
    code_.statement(formatted("call void @llvm.masked.{}({}, {}, i32 1, {})", name,
                              gang_.vector(value).typed(), address.typed(),
                              gang_.vector(active).typed()));
  };
  if (is_maskable(bundle, progression)) {
    return masked("store", values[0], progression.first);
  }
  const bool scatters = gang_.target.mask_registers && bundle.unit() >= 4 && gang_.width >= 8;
  const Operand offsets = distances(gang_, bundle.address, bundle.unit());
  const Operand lanes = gang_.ballot(active);
  if (!scatters)
    code_.write(workspace_.spot(Spot::offsets), code_.cast("sext", offsets, Element::i64));
  for (std::uint32_t i = 0; i < bundle.count; ++i) {
    const Operand base =
        code_.offset(bundle.address.base, bundle.address.offset + i * bundle.unit());
    if (scatters) {
      masked("scatter", values[i], code_.offset(base, offsets, bundle.element()));
      continue;
    }
    code_.write(workspace_.spot(Spot::values), gang_.vector(values[i]));
    move_lanes(true, bundle, base, lanes);
  }
}

void Memory::store_bundle(const Bundle& bundle, std::span<const Value> values,
                          const Takers& takers) {
  const Progression progression = progression_of(gang_, bundle.address);
  const Value active = gang_.both(takers.mask, takers.guard);
  if (progression.is_uniform()) {
    Operand address = progression.first;
    if (!takers.guard.is(1)) {
      const Operand wanted = gang_.any(takers.guard.is_uniform() ? takers.guard : active);
      address = code_.select(wanted, address, workspace_.spot(Spot::sink));
    }
    for (std::uint32_t i = 0; i < bundle.count; ++i) {
      code_.write(code_.offset(address, i * bundle.unit()), gang_.first(values[i], active));
    }
    return;
  }
  const auto some = [&] {
    store_some(bundle, progression, values, active);
    return Operands{};
  };
  if (bundle.address.interleaved && progression.first && progression.step == bundle.unit()) {
    // The idle lanes' copies are the gang's own, so they can be written back.
    const auto blend = [&] {
      const Value old{.scalar = bundle.scalar, .lanes = load_all(bundle, progression)[0]};
      code_.write(progression.first, gang_.vector(gang_.choose(takers.mask, values[0], old)));
      return Operands{};
    };
    either(code_, code_.both(progression.holds, gang_.surely(takers.guard)), blend, some);
  } else if ((progression.first && progression.step == 0) || !can_spread(bundle, progression)) {
    some();
  } else {
    const auto all = [&] {
      store_all(bundle, progression, values);
      return Operands{};
    };
    either(code_, code_.both(progression.holds, gang_.surely(active)), all, some);
  }
}

void Memory::store(const Address& address, const ir::Type& type, std::span<const Value> values,
                   const Takers& takers) {
  if (takers.guard.is(0)) return;
  for (const Bundle& bundle : bundles_of(address, type)) {
    std::vector<Value> parts;
    for (const Value& value : values.first(bundle.count)) {
      parts.push_back(gang_.convert(value, bundle.scalar));
    }
    store_bundle(bundle, parts, takers);
    values = values.subspan(bundle.count);
  }
}

void Memory::clear(const Address& address, const ir::Type& type) {
  constexpr std::uint32_t line = 64;
  const std::uint64_t bytes = type.size * gang_.width, whole = bytes / line * line;
  const Operand start = code_.offset(address.base, address.offset);
  if (bytes != whole) {
    const Form rest{Element::i8, static_cast<std::uint32_t>(bytes - whole)};
    code_.write(code_.offset(start, whole), literal(rest, 0));
  }
  if (whole == 0) return;
  const Slot done = code_.slot({Element::i64});
  const Label head = code_.label(), end = code_.label();
  code_.store(done, literal64(0));
  code_.jump(head);
  code_.start(head);
  const Operand offset = code_.load(done);
  code_.write(code_.offset(start, offset), literal({Element::i32, line / 4}, 0));
  const Operand next = code_.binary("add", offset, line);
  code_.store(done, next);
  code_.branch(code_.compare("icmp ult", next, whole), head, end);
  code_.start(end);
}

}  // namespace weft::simd
