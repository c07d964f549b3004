#include "netsim/link/profile.hpp"

#include "content/files/toml.hpp"
#include "netsim/link/shipped.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"
#include "sim/core/try.hpp"

namespace packraid::netsim {
namespace {

namespace fs = std::filesystem;

constexpr int profile_version = 1;

std::optional<Micros> seconds_if_given(const content::Table& table, std::string_view key) {
  if (!table.has(key)) return std::nullopt;
  return from_seconds<Micros>(table.number(key, {0, 86'400}));
}

Profile read_profile(const content::Table& table) {
  Profile profile;
  profile.delay = from_seconds<Micros>(table.number("delay_ms", {0, max_delay_ms}) / 1000);
  profile.jitter = from_seconds<Micros>(table.number("jitter_ms", {0, max_delay_ms}, 0) / 1000);
  profile.loss = table.number("loss_percent", {0, 100}, 0) / 100;
  profile.burst_packets = table.number("burst_packets", {1, 1000}, 1);
  if (table.has("bandwidth_kbit_s"))
    profile.bits_per_second = table.number("bandwidth_kbit_s", {8, 1e7}) * 1000;
  profile.black_hole_after = seconds_if_given(table, "black_hole_after_s");
  profile.black_hole_for = seconds_if_given(table, "black_hole_for_s");
  profile.reset_after = seconds_if_given(table, "reset_after_s");
  profile.new_address_after = seconds_if_given(table, "new_address_after_s");
  profile.duplicate = table.number("duplicate_percent", {0, 100}, 0) / 100;
  profile.reorder = table.number("reorder_percent", {0, 100}, 0) / 100;
  profile.reorder_delay = from_seconds<Micros>(
      table.number("reorder_delay_ms", {1, max_delay_ms}, to_millis(profile.reorder_delay)) / 1000);
  profile.blocks_udp = table.flag("block_udp", false);

  if (profile.jitter > profile.delay) table.error("jitter_ms", "cannot be more than delay_ms");
  if (profile.black_hole_for && !profile.black_hole_after)
    table.error("black_hole_for_s", "needs black_hole_after_s");
  if (profile.burst_packets > 1 && profile.loss > 0.5)
    table.error("loss_percent", "with bursts, is at most 50");
  return profile;
}

}  // namespace

Result<Profile> load_profile(const std::string& name_or_file, const fs::path& beside) {
  const fs::path path = TRY(find_shipped_or_own("profiles", name_or_file, beside));
  content::Problems problems;
  const content::TomlFile file(path, problems);
  if (file.root().integer("version", {1, 1e6}, profile_version) > profile_version) {
    return fail("BAD_PROFILE", "{} is for a newer packraid; this one reads version {}",
                in_quotes(path.string()), profile_version);
  }
  Profile profile = read_profile(file.root());
  profile.name = path.stem();
  file.report_unknown_keys();
  TRY(problems.status("BAD_PROFILE"));
  return profile;
}

std::string as_toml(const Profile& profile) {
  std::string text = fmt::format("version = {}\n", profile_version);
  const auto add = [&](std::string_view key, double value) { text += fmt::format("{} = {}\n", key, value); };
  add("delay_ms", to_millis(profile.delay));
  add("jitter_ms", to_millis(profile.jitter));
  add("loss_percent", profile.loss * 100);
  add("burst_packets", profile.burst_packets);
  if (profile.bits_per_second > 0) add("bandwidth_kbit_s", profile.bits_per_second / 1000);
  if (profile.black_hole_after) add("black_hole_after_s", to_seconds(*profile.black_hole_after));
  if (profile.black_hole_for) add("black_hole_for_s", to_seconds(*profile.black_hole_for));
  if (profile.reset_after) add("reset_after_s", to_seconds(*profile.reset_after));
  if (profile.new_address_after) add("new_address_after_s", to_seconds(*profile.new_address_after));
  if (profile.duplicate > 0) add("duplicate_percent", profile.duplicate * 100);
  if (profile.reorder > 0) {
    add("reorder_percent", profile.reorder * 100);
    add("reorder_delay_ms", to_millis(profile.reorder_delay));
  }
  if (profile.blocks_udp) text += "block_udp = true\n";
  return text;
}

std::string describe(const Profile& profile) {
  std::string text = fmt::format("{:g} ms ± {:g} ms, {:g}% loss", to_millis(profile.delay),
                                 to_millis(profile.jitter), profile.loss * 100);
  if (profile.burst_packets > 1) text += fmt::format(" in bursts of {:g}", profile.burst_packets);
  if (profile.bits_per_second > 0) text += fmt::format(", {:g} kbit/s", profile.bits_per_second / 1000);
  if (profile.duplicate > 0) text += fmt::format(", {:g}% of UDP duplicated", profile.duplicate * 100);
  if (profile.reorder > 0) text += fmt::format(", {:g}% of UDP reordered", profile.reorder * 100);
  text += " each way";
  if (profile.blocks_udp) text += ", no UDP";
  if (profile.new_address_after)
    text += fmt::format(", a new address after {:g} s", to_seconds(*profile.new_address_after));
  if (profile.black_hole_after)
    text += fmt::format(", a black hole after {:g} s", to_seconds(*profile.black_hole_after));
  if (profile.reset_after) text += fmt::format(", a reset after {:g} s", to_seconds(*profile.reset_after));
  return text;
}

}  // namespace packraid::netsim
