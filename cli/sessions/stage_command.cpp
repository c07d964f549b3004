#include "cli/sessions/stage_command.hpp"

#include <fmt/format.h>

#include "cli/raids/client_command.hpp"
#include "cli/sessions/session_wording.hpp"
#include "client/stages/stage_download.hpp"
#include "content/files/files.hpp"
#include "sim/core/try.hpp"
#include "sim/session/plan.hpp"

namespace packraid::cli {
namespace {

struct StageOptions {
  std::string ticket;
  int stage = 1;
  std::string obj;
};

/// In metres, with nothing rounded away.
std::string mesh_as_obj(const client::CollisionMesh& mesh) {
  std::string text;
  for (const movement::Triangle& triangle : mesh) {
    for (const auto [x, y, z] : triangle)
      fmt::format_to(std::back_inserter(text), "v {} {} {}\n", x / 1000.0, y / 1000.0, z / 1000.0);
  }
  for (std::size_t first = 1; first < 3 * mesh.size(); first += 3)
    fmt::format_to(std::back_inserter(text), "f {} {} {}\n", first, first + 1, first + 2);
  return text;
}

Result<Exit> show_stage(const std::shared_ptr<client::Channel>& channel, const ClientArguments& arguments,
                        const StageOptions& options) {
  constexpr client::RetryPolicy briefly{.attempt_timeout = Millis(30'000), .give_up_after = Millis(2000)};
  const client::SessionClient calls(channel, briefly);
  const v1::StageInfo first = TRY(calls.stage_info(options.ticket, 0).wait());
  if (std::cmp_greater(options.stage, first.stages()))
    return fail("BAD_REQUEST", "there is no stage {}: this session has {}", options.stage, first.stages());
  const v1::StageInfo info =
      options.stage == 1 ? first : TRY(calls.stage_info(options.ticket, options.stage - 1).wait());
  if (!options.obj.empty()) {
    client::MeshCache cache;
    client::StageDownload download(channel, options.ticket, cache);
    const Result<std::vector<client::ServedStage>>& stages = download.wait();
    if (!stages) return stages.error();
    TRY(content::write_file(options.obj, mesh_as_obj(*stages->at(options.stage - 1).mesh)));
  }
  return show(arguments, info, stage_report(info));
}

}  // namespace

void add_session_stage(const Command& parent) {
  const auto options = std::make_shared<StageOptions>();
  const ClientCommand stage(parent, "stage", "Show what a client is told of a stage, and save its mesh");
  const Command& command = stage.command();
  command.option("ticket", options->ticket, "The session's ticket").required();
  command.option("--stage", options->stage, "Which one, from 1").range(1, session::max_stages);
  command.option("--obj", options->obj, "Write its collision mesh to this file");
  stage.on_run([options](const client::RaidClient& raids, const ClientArguments& arguments) {
    return show_stage(raids.channel(), arguments, *options);
  });
}

}  // namespace packraid::cli
