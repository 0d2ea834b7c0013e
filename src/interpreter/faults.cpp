#include "interpreter/faults.hpp"

#include <string>

#include "base/format.hpp"

namespace weft::interpreter {
namespace {

std::string describe(const Code& code, const Invocation& who) {
  const auto& size = code.module->workgroup_size;
  return formatted("invocation ({}, {}, {}) of workgroup ({}, {}, {})", who.lane % size[0],
                   who.lane / size[0] % size[1], who.lane / size[0] / size[1], who.workgroup[0],
                   who.workgroup[1], who.workgroup[2]);
}

std::string describe_root(const Access& access) {
  const ir::Node& root = *access.root;
  if (!root.name.empty()) return formatted("'{}'", root.name);
  const ir::Type& type = root.type->is_pointer() ? *root.type->element : *root.type;
  return formatted("a value of type {}", ir::name_of(type));
}

// The scalar that the racer touched, as source text would name it: "bodies[3].place.y".
std::string path_of(const Racer& racer) {
  std::string path = racer.access->root->name;
  const ir::Type* type = racer.access->root->type->element;
  std::uint64_t offset = racer.offset;
  while (!type->is_scalar() && !type->is(ir::Type::Kind::atomic)) {
    std::uint64_t part = 0;
    if (type->is(ir::Type::Kind::structure)) {
      while (part + 1 < type->count && type->offset_of(part + 1) <= offset) ++part;
      path += formatted(".{}", type->members[part].name);
    } else {
      part = offset / type->stride;
      path += type->is_vector() ? formatted(".{}", "xyzw"[part % 4]) : formatted("[{}]", part);
    }
    offset -= type->offset_of(part);
    type = type->part(part);
  }
  return path;
}

std::string describe(const Code& code, const Racer& racer) {
  constexpr std::string_view verbs[] = {"read", "written", "read atomically", "written atomically"};
  return formatted("'{}' is {} by {}", path_of(racer), verbs[static_cast<int>(racer.use)],
                   describe(code, racer.invocation));
}

std::string_view advice(const Racer& later, const Racer& earlier) {
  if (later.invocation.workgroup != earlier.invocation.workgroup) {
    return "and nothing orders the workgroups of a dispatch but a release and an acquire";
  }
  return later.access->root->type->space == ir::Space::workgroup
             ? "with no workgroupBarrier between the two"
             : "with no storageBarrier between the two";
}

[[noreturn]] void fault(const Code& code, const Access& access, const std::string& message) {
  fail_at(code.module->source, access.location, message, ErrorCode::kernel_fault);
}

}  // namespace

void fail_out_of_bounds(const Code& code, const Access& access, const Index& index, Bits position,
                        std::uint64_t length, const Invocation& who) {
  const std::string number = ir::is_signed(index.type)
                                 ? formatted("{}", ir::decode_integer(index.type, position))
                                 : formatted("{}", position);
  fault(code, access,
        formatted("index {} is out of bounds for length {} in {}, in {}", number, length,
                  describe_root(access), describe(code, who)));
}

void fail_past_binding(const Code& code, const Access& access, std::uint64_t offset,
                       std::uint64_t size, const Invocation& who) {
  fault(code, access,
        formatted("{} bytes at offset {} are out of bounds for the {} bytes bound to {}, in {}",
                  access.type->size, offset, size, describe_root(access), describe(code, who)));
}

void fail_race(const Code& code, const Racer& later, const Racer& earlier) {
  const Source& source = code.module->source;
  const std::string error = formatted("error: data race: {}", describe(code, later));
  const std::string note =
      formatted("note: {}, {}", describe(code, earlier), advice(later, earlier));
  fail(ErrorCode::kernel_fault, "{}\n{}", located_message(source, later.access->location, error),
       located_message(source, earlier.access->location, note));
}

void fail_assertion(const Code& code, const Step& assertion, const Invocation& who) {
  fault(code, code.accesses[assertion.detail],
        formatted("assertion failed, in {}", describe(code, who)));
}

void fail_divergent_barrier(const Code& code, const Step& barrier, std::uint32_t arrived,
                            const Invocation& absent) {
  fault(code, code.accesses[barrier.detail],
        formatted("only {} of {} invocations reach this barrier; {} does not", arrived, code.lanes,
                  describe(code, absent)));
}

}  // namespace weft::interpreter
