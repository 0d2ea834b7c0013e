#include "jobs/config.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <set>

#include "base/file.hpp"
#include "base/format.hpp"
#include "base/subprocess.hpp"
#include "base/suggest.hpp"
#include "jobs/budget.hpp"

namespace weft {
namespace {

using Json = nlohmann::json;

constexpr std::uint64_t most_threads = 1024, most_devices = 64;

bool read_count(const Json& value, std::uint64_t& count) {
  if (value.is_number_unsigned()) {
    count = value.get<std::uint64_t>();
    return true;
  }
  // As 2e9 or 4096.0.
  const double real = value.is_number_float() ? value.get<double>() : -1;
  if (real < 0 || real >= 0x1p63 || real != std::floor(real)) return false;
  count = static_cast<std::uint64_t>(real);
  return true;
}

template <class Count>
bool read_count(const Json& value, std::optional<Count>& count) {
  std::uint64_t read = 0;
  if (!value.is_null() && (!read_count(value, read) || read != static_cast<Count>(read))) {
    return false;
  }
  count = value.is_null() ? std::nullopt : std::optional(static_cast<Count>(read));
  return true;
}

bool read_flag(const Json& value, bool& flag) {
  if (value.is_boolean()) flag = value.get<bool>();
  return value.is_boolean();
}

/// `names` are in the order of `Choice`.
template <class Choice>
bool read_choice(const Json& value, std::initializer_list<const char*> names, Choice& choice) {
  const auto found = std::ranges::find_if(names, [&](const char* name) { return value == name; });
  choice = static_cast<Choice>(found - names.begin());
  return found != names.end();
}

bool read_sink(const Json& value, ExecutorConfig& config) {
  if (value == "none") config.telemetry_sink = nullptr;
  if (value == "stderr") {
    config.telemetry_sink = log_sink(
        [](std::string_view text) { std::fputs(formatted("{}\n", text).c_str(), stderr); });
  }
  return value == "log" || value == "stderr" || value == "none";
}

struct Key {
  std::string_view name;
  std::string_view allowed;
  /// False if `value` is of the wrong type. Null for a setting that only code can give.
  bool (*read)(const Json& value, ExecutorConfig& config);
  bool (*holds)(const ExecutorConfig& config) = [](const ExecutorConfig&) { return true; };
};

bool holds_devices(const ExecutorConfig& config) {
  const std::vector<Device>& all = config.devices;
  return all.size() <= most_devices && std::ranges::all_of(all, [&](const Device& device) {
           return device && std::ranges::count(all, device) == 1;
         });
}

using Config = ExecutorConfig;

constexpr auto keys = std::to_array<Key>({
    {"vram_override", "null, or a whole number of bytes from 1",
     [](const Json& v, Config& c) { return read_count(v, c.vram_override); },
     [](const Config& c) { return c.vram_override != 0U; }},
    {"memory_fill_ratio", "a number above 0 and at most 1",
     [](const Json& v, Config& c) {
       if (v.is_number()) c.memory_fill_ratio = v.get<double>();
       return v.is_number();
     },
     [](const Config& c) { return c.memory_fill_ratio > 0 && c.memory_fill_ratio <= 1; }},
    {"min_batch_bytes", "a whole number of bytes from 0",
     [](const Json& v, Config& c) { return read_count(v, c.min_batch_bytes); }},
    {"max_batch_bytes", "a whole number of bytes from 1",
     [](const Json& v, Config& c) { return read_count(v, c.max_batch_bytes); },
     [](const Config& c) { return c.max_batch_bytes > 0; }},
    {"execution_mode", R"("auto", "prefer_gpu", "prefer_cpu" or "gpu_only")",
     [](const Json& v, Config& c) {
       return read_choice(v, {"auto", "prefer_gpu", "prefer_cpu", "gpu_only"}, c.execution_mode);
     }},
    {"cpu_threads", "null, or a whole number from 1 to 1024",
     [](const Json& v, Config& c) { return read_count(v, c.cpu_threads); },
     [](const Config& c) { return c.cpu_threads != 0U && c.cpu_threads <= most_threads; }},
    {"parallel_fallback", "true or false",
     [](const Json& v, Config& c) { return read_flag(v, c.parallel_fallback); }},
    {"shader_cache", "true or false",
     [](const Json& v, Config& c) { return read_flag(v, c.shader_cache); }},
    {"shader_optimization", R"("debug", "performance" or "size")",
     [](const Json& v, Config& c) {
       return read_choice(v, {"debug", "performance", "size"}, c.shader_optimization);
     }},
    {"enable_telemetry", "true or false",
     [](const Json& v, Config& c) { return read_flag(v, c.enable_telemetry); }},
    {"telemetry_sink", R"("log", "stderr" or "none")", read_sink},
    {"devices", "at most 64 open devices, each once", nullptr, holds_devices},
    {"max_batch_items", "at least 1", nullptr,
     [](const Config& c) { return c.max_batch_items != 0U; }},
    {"max_dispatch_milliseconds", "above 0", nullptr,
     [](const Config& c) { return c.max_dispatch_milliseconds > 0; }},
    {"window_bytes", "at least 1", nullptr, [](const Config& c) { return c.window_bytes > 0; }},
});

const Key& key_called(const std::string& path, const std::string& name) {
  std::vector<std::string_view> names;
  std::string list;
  for (const Key& key : keys) {
    if (key.read == nullptr) continue;
    if (key.name == name) return key;
    list += formatted("{}{}", names.empty() ? "" : ", ", key.name);
    names.push_back(key.name);
  }
  fail(ErrorCode::invalid_argument, "{}: the key '{}' is unknown{} (the keys are {})", path, name,
       did_you_mean(name, names), list);
}

Json parse(const std::string& path, const std::string& text) {
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    fail(ErrorCode::io, "{}: the file is in UTF-16; save it as UTF-8", path);
  }
  std::set<std::string> seen;
  const auto watch = [&](int depth, Json::parse_event_t event, const Json& value) {
    if (depth == 1 && event == Json::parse_event_t::key &&
        !seen.insert(value.get<std::string>()).second) {
      fail(ErrorCode::invalid_argument, "{}: the key '{}' is given twice", path,
           value.get<std::string>());
    }
    if (depth > 16) fail(ErrorCode::limit_exceeded, "{}: nesting passes the limit of 16", path);
    return true;
  };
  try {
    return Json::parse(text, watch, true, true);
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();
    fail(ErrorCode::io, "{}: not JSON: {}", path, message.substr(message.find(']') + 2));
  }
}

}  // namespace

void jobs::require_valid(const ExecutorConfig& config) {
  for (const Key& key : keys) {
    if (key.holds(config)) continue;
    fail(ErrorCode::invalid_argument, "executor: '{}' must be {}", key.name, key.allowed);
  }
  stated_free_bytes(config);
}

std::optional<std::string> find_config_file() {
  std::error_code error;
  std::vector<std::filesystem::path> folders;
  for (auto folder = std::filesystem::current_path(error); !folder.empty();
       folder = folder.parent_path()) {
    folders.push_back(folder);
    if (!folder.has_relative_path()) break;
  }
  folders.push_back(std::filesystem::path(program_path()).parent_path());
  for (const std::filesystem::path& folder : folders) {
    for (const char* name : {"weft.config.json", "cgpu.config.json"}) {
      if (std::filesystem::exists(folder / name, error)) return (folder / name).string();
    }
  }
  return std::nullopt;
}

void jobs::apply_settings(const std::string& path, const std::string& json,
                          ExecutorConfig& config) {
  const Json file = parse(path, json);
  if (!file.is_object()) {
    fail(ErrorCode::invalid_argument, "{}: the settings must be one JSON object, not {}", path,
         file.type_name());
  }
  for (const auto& [name, value] : file.items()) {
    const Key& key = key_called(path, name);
    if (key.read(value, config) && key.holds(config)) continue;
    fail(ErrorCode::invalid_argument, "{}: '{}' is {}; it must be {}", path, name,
         value.dump().substr(0, 80), key.allowed);
  }
}

ExecutorConfig load_config(const std::string& path) {
  ExecutorConfig config;
  jobs::apply_settings(path, read_file(path), config);
  return config;
}

ExecutorConfig load_config() {
  const std::optional<std::string> path = find_config_file();
  return path ? load_config(*path) : ExecutorConfig();
}

}  // namespace weft
