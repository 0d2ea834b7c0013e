#pragma once

namespace weft {

/// Has `cache_folder` give nothing for the rest of this process, as `WEFT_CACHE=off` does.
void turn_disk_caches_off();

}  // namespace weft
