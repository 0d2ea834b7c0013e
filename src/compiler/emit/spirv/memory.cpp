#include "compiler/emit/spirv/memory.hpp"

#include <algorithm>
#include <utility>

namespace weft::spirv {

using namespace ir;
using Form = Place::Form;

namespace {

constexpr std::uint64_t max_unrolled_elements = 16;

std::uint64_t common_alignment(std::uint64_t a, std::uint64_t b) {
  const std::uint64_t both = a | b;
  return both & (~both + 1);
}

std::uint32_t alignment_of(const Place& place) {
  return static_cast<std::uint32_t>(common_alignment(place.align | widest_access, place.offset));
}

bool has_layout(spv::StorageClass storage) {
  return storage == spv::StorageClassStorageBuffer || storage == spv::StorageClassUniform ||
         storage == spv::StorageClassPushConstant ||
         storage == spv::StorageClassPhysicalStorageBuffer;
}

bool is_single_access(const Type& type) { return type.is_scalar() || type.is_vector(); }

bool is_long_array(const Type& type) {
  return type.is(Type::Kind::array) && type.count > 1 && type.leaves > max_unrolled_elements * 4;
}

// The operands of an access, with the mark that lets barriers order it where one is needed.
Words marked(const Code& code, const Place& place, Words operands) {
  if (place.storage == spv::StorageClassWorkgroup && code.encoder.has_vulkan_model()) {
    operands.push_back(spv::MemoryAccessNonPrivatePointerMask);
  }
  return operands;
}

}  // namespace

Place Memory::part(Place place, std::uint64_t number) {
  if (place.form == Form::typed) {
    place.path.push_back(types_.u32(number));
  } else {
    place.offset += place.type->offset_of(number);
  }
  place.type = place.type->part(number);
  return place;
}

Place Memory::element(Place place, Index index) {
  const Type& whole = *place.type;
  place.type = whole.element;
  if (place.form != Form::typed) return advance(std::move(place), index, whole.stride);
  place.path.push_back(code_.resize(index.id, index.scalar, Scalar::u32));
  return place;
}

Place Memory::advance(Place place, Index index, std::uint64_t stride) {
  const Scalar word = place.form == Form::address ? Scalar::u64 : Scalar::u32;
  const Id bytes =
      code_.value(spv::OpIMul, word,
                  {code_.resize(index.id, index.scalar, word), types_.constant(word, stride)});
  place.start = place.start == 0 ? bytes : code_.value(spv::OpIAdd, word, {place.start, bytes});
  place.align = common_alignment(place.align, stride);
  return place;
}

Place Memory::variable(const Type& type) {
  return {.type = &type, .variable = code_.variable(types_.plain(type))};
}

void Memory::require_access(const Type& type, spv::StorageClass storage) {
  if (type.is(Type::Kind::structure)) {
    for (const Member& member : type.members) require_access(*member.type, storage);
    return;
  }
  if (type.element != nullptr) return require_access(*type.element, storage);
  if (type.size > 2) return;
  const auto require = [&](spv::Capability for_8, spv::Capability for_16) {
    code_.encoder.require(type.size == 1 ? for_8 : for_16);
  };
  if (storage == spv::StorageClassPushConstant) {
    require(spv::CapabilityStoragePushConstant8, spv::CapabilityStoragePushConstant16);
  } else if (storage == spv::StorageClassUniform) {
    require(spv::CapabilityUniformAndStorageBuffer8BitAccess,
            spv::CapabilityUniformAndStorageBuffer16BitAccess);
  } else {
    require(spv::CapabilityStorageBuffer8BitAccess, spv::CapabilityStorageBuffer16BitAccess);
  }
}

Id Memory::stored_type(const Place& place) {
  return has_layout(place.storage) ? types_.laid_out(*place.type) : types_.plain(*place.type);
}

// An address is seen as a block of one member, because only a member can carry its qualifiers.
// Restrict is not among them: each access has a pointer of its own, and those do alias.
Id Memory::pointer_to(const Place& place) {
  Encoder& encoder = code_.encoder;
  if (place.form == Form::typed && place.path.empty()) return place.variable;
  const Id pointer_type = encoder.pointer(place.storage, stored_type(place));
  if (place.form == Form::typed) {
    Words chain{place.variable};
    chain.insert(chain.end(), place.path.begin(), place.path.end());
    const Id pointer = code_.value(spv::OpAccessChain, pointer_type, chain);
    if (place.varies) encoder.decorate(pointer, spv::DecorationNonUniform);
    return pointer;
  }
  Id& view = views_[{place.type, place.is_constant, place.is_coherent}];
  if (view == 0) {
    view = types_.block_of(*place.type);
    require_access(*place.type, place.storage);
    if (place.is_constant) encoder.decorate_member(view, 0, spv::DecorationNonWritable);
    if (place.is_coherent) encoder.decorate_member(view, 0, spv::DecorationCoherent);
  }
  const Id address = place.offset == 0
                         ? place.start
                         : code_.value(spv::OpIAdd, Scalar::u64,
                                       {place.start, types_.constant(Scalar::u64, place.offset)});
  const Id block =
      code_.value(spv::OpConvertUToPtr, encoder.pointer(place.storage, view), {address});
  return code_.value(spv::OpAccessChain, pointer_type, {block, types_.u32(0)});
}

Id Memory::load(const Place& place) {
  const Id type = types_.plain(*place.type);
  if (place.form == Form::typed) {
    const Id stored = stored_type(place);
    const Id value = code_.value(spv::OpLoad, stored, marked(code_, place, {pointer_to(place)}));
    return stored == type ? value : code_.value(spv::OpCopyLogical, type, {value});
  }
  if (place.form == Form::words) {
    return place.type->is_scalar() ? load_from_words(place) : load_parts(place);
  }
  if (!is_single_access(*place.type)) return load_parts(place);
  return code_.value(spv::OpLoad, type,
                     {pointer_to(place), spv::MemoryAccessAlignedMask, alignment_of(place)});
}

Id Memory::load_parts(const Place& place) {
  const Type& type = *place.type;
  if (is_long_array(type)) {
    const Place copy = variable(type);
    code_.count_to(type.count, [&](Id i) {
      const Id value = load(element(place, {i, Scalar::u32}));
      store(element(copy, {i, Scalar::u32}), value);
    });
    return load(copy);
  }
  Words parts;
  for (std::uint64_t i = 0; i < type.count; ++i) parts.push_back(load(part(place, i)));
  return code_.value(spv::OpCompositeConstruct, types_.plain(type), parts);
}

// The word that holds the byte `offset` bytes after the place's start.
Id Memory::load_word(const Place& place, std::uint64_t offset) {
  const auto field = [&](std::uint32_t shift, std::uint32_t mask) {
    if (place.start == 0) return types_.u32(offset >> shift & mask);
    const Id byte = code_.value(spv::OpIAdd, Scalar::u32, {place.start, types_.u32(offset)});
    const Id high = code_.value(spv::OpShiftRightLogical, Scalar::u32, {byte, types_.u32(shift)});
    return code_.value(spv::OpBitwiseAnd, Scalar::u32, {high, types_.u32(mask)});
  };
  Place word{.type = ir_types_.scalar(Scalar::u32),
             .storage = place.storage,
             .variable = place.variable,
             .path = place.path,
             .varies = place.varies};
  if (place.storage == spv::StorageClassUniform) {
    word.path.insert(word.path.end(), {types_.u32(0), field(4, ~0U), field(2, 3)});
  } else {
    word.path.insert(word.path.end(), {types_.u32(0), field(2, ~0U)});
  }
  return load(word);
}

Id Memory::load_from_words(const Place& place) {
  const Scalar scalar = place.type->scalar;
  const std::uint32_t bits = bit_width(scalar);
  Id value = load_word(place, place.offset);
  if (bits == 64) {
    value = code_.value(spv::OpCompositeConstruct, types_.vector(Scalar::u32, 2),
                        {value, load_word(place, place.offset + 4)});
  } else if (bits < 32) {
    const Id pieces = code_.value(spv::OpBitcast, types_.vector(scalar, 32 / bits), {value});
    if (place.start == 0) {
      const auto number = static_cast<std::uint32_t>(place.offset % 4 / place.type->size);
      return code_.value(spv::OpCompositeExtract, scalar, {pieces, number});
    }
    const Id byte = code_.value(spv::OpIAdd, Scalar::u32, {place.start, types_.u32(place.offset)});
    const Id number = code_.value(spv::OpBitFieldUExtract, Scalar::u32,
                                  {byte, types_.u32(bits / 16), types_.u32(2 - bits / 16)});
    return code_.value(spv::OpVectorExtractDynamic, scalar, {pieces, number});
  }
  return scalar == Scalar::u32 ? value : code_.value(spv::OpBitcast, scalar, {value});
}

void Memory::store(const Place& place, Id value) {
  const Type& type = *place.type;
  if (place.form == Form::typed) {
    const Id stored = stored_type(place);
    if (stored != types_.plain(type)) value = code_.value(spv::OpCopyLogical, stored, {value});
    code_.statement(spv::OpStore, marked(code_, place, {pointer_to(place), value}));
  } else if (is_single_access(type)) {
    code_.statement(spv::OpStore,
                    {pointer_to(place), value, spv::MemoryAccessAlignedMask, alignment_of(place)});
  } else if (is_long_array(type)) {
    const Place copy = variable(type);
    store(copy, value);
    code_.count_to(type.count, [&](Id i) {
      const Id one = load(element(copy, {i, Scalar::u32}));
      store(element(place, {i, Scalar::u32}), one);
    });
  } else {
    for (std::uint32_t i = 0; i < type.count; ++i) {
      store(part(place, i),
            code_.value(spv::OpCompositeExtract, types_.plain(*type.part(i)), {value, i}));
    }
  }
}

// The accesses that move a run. At an address they are as wide as is provably aligned, with narrow
// elements packed in u32; elsewhere the types are fixed, and there is one for each element of the
// variable.
std::vector<Place> Memory::pieces_of_run(const Place& place, Index index, const Type& run) {
  std::vector<Place> pieces;
  if (place.form == Form::typed) {
    const std::uint64_t count = run.size / place.type->stride;
    const Id first =
        code_.value(spv::OpIMul, Scalar::u32,
                    {code_.resize(index.id, index.scalar, Scalar::u32), types_.u32(count)});
    for (std::uint64_t i = 0; i < count; ++i) {
      const Id position = code_.value(spv::OpIAdd, Scalar::u32, {first, types_.u32(i)});
      pieces.push_back(element(place, {position, Scalar::u32}));
    }
    return pieces;
  }
  Place piece = advance(place, index, run.size);
  const std::uint64_t bytes = piece.form == Form::address ? alignment_of(piece) : run.stride;
  if (run.stride >= 4) {
    piece.type = ir_types_.vector(run.element->scalar, bytes / run.stride);
  } else {
    piece.type = bytes >= 4 ? ir_types_.vector(Scalar::u32, bytes / 4) : run.element;
  }
  for (std::uint64_t done = 0; done < run.size; done += piece.type->size) {
    pieces.push_back(piece);
    piece.offset += piece.type->size;
  }
  return pieces;
}

void Memory::unpack(Id piece, const Type& type, Scalar element, Words& elements) {
  if (type.is_vector()) {
    for (std::uint32_t i = 0; i < type.count; ++i) {
      unpack(code_.value(spv::OpCompositeExtract, type.scalar, {piece, i}), *type.element, element,
             elements);
    }
  } else if (type.scalar == element) {
    elements.push_back(piece);
  } else {
    const Type& packed = *ir_types_.vector(element, 32 / bit_width(element));
    unpack(code_.value(spv::OpBitcast, types_.plain(packed), {piece}), packed, element, elements);
  }
}

Id Memory::pack(std::span<const Id> elements, Scalar element, const Type& type) {
  if (elements.size() == 1) return elements[0];
  if (type.is_scalar()) {
    const Id packed = pack(elements, element, *ir_types_.vector(element, elements.size()));
    return code_.value(spv::OpBitcast, type.scalar, {packed});
  }
  const std::size_t each = elements.size() / type.count;
  Words components;
  for (std::size_t i = 0; i < type.count; ++i) {
    components.push_back(pack(elements.subspan(i * each, each), element, *type.element));
  }
  return code_.value(spv::OpCompositeConstruct, types_.plain(type), components);
}

Id Memory::load_run(const Place& place, Index index, const Type& run) {
  Words elements;
  for (const Place& piece : pieces_of_run(place, index, run)) {
    unpack(load(piece), *piece.type, run.element->scalar, elements);
  }
  return code_.value(spv::OpCompositeConstruct, types_.plain(run), elements);
}

void Memory::store_run(const Place& place, Index index, const Type& run, Id value) {
  const Scalar element = run.element->scalar;
  Words elements;
  for (std::uint32_t i = 0; i < run.count; ++i) {
    elements.push_back(code_.value(spv::OpCompositeExtract, element, {value, i}));
  }
  const std::vector<Place> pieces = pieces_of_run(place, index, run);
  const std::size_t each = elements.size() / pieces.size();
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    store(pieces[i], pack(std::span(elements).subspan(i * each, each), element, *pieces[i].type));
  }
}

}  // namespace weft::spirv
