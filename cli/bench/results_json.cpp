#include <nlohmann/json.hpp>

#include "cli/bench/results.hpp"

namespace weft::benchmark {
namespace {

using Json = nlohmann::ordered_json;

Json to_object(const Result& result, const AdapterInfo& device) {
  Json object = {{"name", result.row.name}, {"device", device.id}, {"ms", nullptr}};
  if (const auto& own = result.own) {
    object["ms"] = own->milliseconds;
    if (own->slowest_milliseconds) object["slowest_ms"] = *own->slowest_milliseconds;
    if (own->temporary_bytes) object["temporary_bytes"] = *own->temporary_bytes;
    if (const auto bytes = static_cast<double>(result.row.bytes); bytes != 0) {
      object["bytes_per_second"] = bytes / own->milliseconds * 1000;
    }
  } else {
    object["error"] = result.error;
  }
  if (!result.peers.empty()) {
    object["peer"] = result.peers[0].name;
    object["peer_ms"] = result.peers[0].milliseconds;
  }
  for (const PeerTime& peer : result.peers) {
    object["peers"].push_back(
        {{"name", peer.name}, {"version", peer.version}, {"ms", peer.milliseconds}});
  }
  if (!result.unavailable.empty()) object["unavailable"] = result.unavailable;
  if (const auto& verdict = result.verdict) {
    object["target"] = verdict->target;
    object["reached"] = verdict->reached;
    object["met"] = verdict->met ? Json(*verdict->met) : Json(nullptr);
  }
  return object;
}

}  // namespace

std::string results_json(std::span<const Result> results, const AdapterInfo& device) {
  Json list = Json::array();
  for (const Result& result : results) list.push_back(to_object(result, device));
  return list.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace weft::benchmark
