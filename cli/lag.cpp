#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/netsim/profile_options.hpp"
#include "content/files/files.hpp"
#include "content/files/scratch.hpp"
#include "content/sessions/game_library.hpp"
#include "netsim/bots/lag_probe.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/try.hpp"

namespace packraid::cli {
namespace {

struct LagOptions {
  std::string link = "packet";
  std::string lane = "stream";
  std::string level;
  ProfileOptions profile;
  int peers = 4;
  double seconds = 60;
  std::uint64_t seed = 1;
  bool json = false;
};

void print_lag(const netsim::LagReport& seen) {
  fmt::print("own movement  {} of {} starts showed on the next frame\n", seen.starts_shown_at_once,
             seen.starts);
  fmt::print("correction    p99 {:.1f} cm, most {:.1f} cm, with {} jumps and {} dashes\n",
             seen.correction_p99_m * 100, seen.correction_max_m * 100, seen.jumps, seen.dashes);
  fmt::print("frozen        {:.2f}% of {} frames, with {:.0f} ms of interpolation delay\n",
             seen.frozen_percent(), seen.drawn_frames, seen.delay_ms);
  fmt::print("hits          {:.1f}% of {} shots at running enemies\n", seen.hit_percent(), seen.shots);
  fmt::print("inputs        {:.0f} ms to the frame that confirms one at p50, {:.0f} ms at p99\n",
             seen.input_to_frame.percentile_ms(0.5), seen.input_to_frame.percentile_ms(0.99));
  std::string failed = "FAILED: the targets are every start, 5 cm, 1% and 95%";
  if (seen.lane == wire::Lane::datagram) {
    fmt::print("lane          {}\n", describe(seen.share));
    failed +=
        fmt::format(", with most frames on the lane and a delay of at most {} ms", netsim::max_lane_delay_ms);
  }
  fmt::print("{}\n", seen.passed() ? "passed" : failed);
}

Result<Exit> measure_lag(const LagOptions& options) {
  const netsim::LinkSettings link{TRY(options.profile.profile()), options.peers, options.seed,
                                  netsim::lane_named(options.lane)};
  const content::Scratch scratch;
  const auto library = TRY(content::GameLibrary::open(content::shipped("content")));
  const auto test_host = TRY(
      options.link == "virtual" ? netsim::open_virtual_test_host(link, library)
                                : netsim::open_socket_test_host(link, {.packet = options.link == "packet",
                                                                       .only = "session",
                                                                       .program = content::program_path(),
                                                                       .content = content::shipped("content"),
                                                                       .scratch = scratch.path()}));
  TRY(test_host->start_host());
  const std::string level = options.level.empty() ? "" : std::filesystem::absolute(options.level).string();
  const netsim::LagReport seen = TRY(netsim::probe_lag(
      *test_host, *library, options.peers, from_seconds<Micros>(options.seconds), options.seed, level));
  const netsim::Measured measured = test_host->link().measured();
  if (options.json) {
    const nlohmann::json report{{"passed", seen.passed()},
                                {"link", options.link},
                                {"lane", options.lane},
                                {"datagram_frames_percent", seen.share.percent()},
                                {"measured", measured},
                                {"input_to_frame_p50_ms", seen.input_to_frame.percentile_ms(0.5)},
                                {"input_to_frame_p95_ms", seen.input_to_frame.percentile_ms(0.95)},
                                {"input_to_frame_p99_ms", seen.input_to_frame.percentile_ms(0.99)},
                                {"starts", seen.starts},
                                {"starts_shown_at_once", seen.starts_shown_at_once},
                                {"correction_p99_m", seen.correction_p99_m},
                                {"correction_max_m", seen.correction_max_m},
                                {"jumps", seen.jumps},
                                {"dashes", seen.dashes},
                                {"frozen_percent", seen.frozen_percent()},
                                {"interpolation_delay_ms", seen.delay_ms},
                                {"shots", seen.shots},
                                {"hit_percent", seen.hit_percent()}};
    fmt::print("{}\n", report.dump());
  } else {
    fmt::print("{:<14}{}\n", options.link + " link", describe(measured));
    print_lag(seen);
  }
  return seen.passed() ? Exit::fine : Exit::check_failed;
}

}  // namespace

void add_lag(const Command& program) {
  const Command command = program.subcommand("lag", "Measure how well the client library hides a lossy link");
  const auto options = std::make_shared<LagOptions>();
  command.option("--link", options->link, "The link to play over").one_of({"packet", "proxy", "virtual"});
  add_lane_option(command, options->lane);
  options->profile.add_to(command);
  command.option("--level", options->level, "A mesh or level file to play on. Default: the game's yard");
  command.option("--peers", options->peers, "Players in the session").range(1, 4);
  command.option("--seconds", options->seconds, "How long they play").range(5, 3600);
  command.option("--seed", options->seed, "Of the link, the session and the bots");
  command.flag("--json", options->json, "Print JSON");
  command.on_run([options] { return measure_lag(*options); });
}

}  // namespace packraid::cli
