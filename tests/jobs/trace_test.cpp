#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "weft/telemetry.hpp"

namespace weft {
namespace {

TEST(Traces, KeepNamesAndFailuresAsText) {
  const std::string hostile = "\"}},{\"ph\":\"X\"\\\n\x01{}";
  TelemetryEvent event;
  event.job = hostile;
  event.device = "cpu:0";
  event.failure = hostile + "\xFF";
  Trace trace;
  trace.record(event);
  const nlohmann::json events = nlohmann::json::parse(trace.json())["traceEvents"];
  ASSERT_EQ(events.size(), 2U);
  EXPECT_EQ(events[0]["args"]["name"], hostile + " on cpu:0");
  EXPECT_EQ(events[1]["args"]["failure"], hostile + "\uFFFD");
}

}  // namespace
}  // namespace weft
