#pragma once

#include <initializer_list>
#include <memory>

#include "array/choice/chooser.hpp"
#include "array/graph/storage.hpp"

// What "auto" does with arrays. The caller holds `lock_graph`.

namespace weft::arrays {

/// The device of `storage`; none if it is on the host, or on the CPU only by "auto"'s choice.
const Device& settled_device(const Storage& storage);

/// The device on which to give `roots` their elements, of which the host then reads `read_bytes`.
/// None if the user has chosen the default device, or if something that they read is settled on
/// one.
Device choose_for(std::initializer_list<Storage*> roots, std::uint64_t read_bytes = 0);

/// Puts `chooser` in the place of the one for this machine, whatever the default device is. Null
/// undoes that.
void replace_chooser(std::unique_ptr<Chooser> chooser);

}  // namespace weft::arrays
