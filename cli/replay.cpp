#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/raids/client_command.hpp"
#include "cli/replay_players.hpp"
#include "cli/replay_scripts.hpp"
#include "content/files/files.hpp"
#include "services/session/playback.hpp"
#include "services/session/recorded_game.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"
#include "sim/core/try.hpp"
#include "wire/build_id.hpp"
#include "wire/frames/view.hpp"
#include "wire/session_messages.hpp"
#include "wire/state_reader.hpp"

namespace packraid::cli {
namespace {

using services::printable;

struct ReplayOptions {
  std::string file;
  std::string content;
  int tick = 0;
  int member = 0;
  bool no_verify = false;
  bool json = false;

  bool explains() const { return tick > 0 || member > 0; }
};

/// A game may give orders at every tick, and the report stays of a size that can be read.
constexpr std::size_t max_listed_orders = 1000;

struct ListedOrder {
  int tick = 0;  ///< The first that was played under it.
  std::uint32_t enemy = 0;
  std::string text;
};

struct Verification {
  int verified_ticks = 0;
  int played_ticks = 0;
  bool complete = false;               ///< The recording reaches the session's close.
  std::optional<Error> failure;        ///< The first.
  std::optional<Error> later_failure;  ///< What stopped it after a tick had differed.
  std::optional<Status> repeated_fault;
  std::optional<services::ScriptFault> script_fault;  ///< That this build meets.
  PrintedLines printed;                               ///< Up to the tick to explain, if there is one.
  std::vector<ListedOrder> orders;
  std::size_t order_count = 0;  ///< With those that are not listed.
};

struct ReplayOutcome {
  std::optional<Verification> verification;
  std::optional<v1::SessionStatus> status;  ///< At the tick to explain.
  bool status_is_recorded = false;          ///< Rather than simulated.
  nlohmann::ordered_json game;              ///< What a mission's scripts had made by that tick. Else null.
  nlohmann::ordered_json players;           ///< At that tick.
};

Result<services::Playback> open_playback(const wire::RecordingReader& recording, const std::string& folder) {
  const bool stands_alone = services::carries_game(recording);
  if (folder.empty() && stands_alone) return services::Playback::open(recording.from_start(), nullptr);
  const std::shared_ptr<content::GameLibrary> library =
      TRY(content::GameLibrary::open(folder.empty() ? content::shipped("content").string() : folder));
  if (stands_alone) {
    if (const auto named = services::matching_game(recording.header(), *library); !named) {
      return reworded(named.error(), "{}. Leave out --content: this recording carries its own game",
                      named.error().message);
    }
  }
  return services::Playback::open(recording.from_start(), library.get());
}

std::string point(const v1::Vector3& p) {
  return fmt::format("({:.2f}, {:.2f}, {:.2f})", p.x(), p.y(), p.z());
}

std::string describe_order(const v1::EnemyOrder& order) {
  switch (order.kind_case()) {
    case v1::EnemyOrder::kScript:
      return fmt::format(
          "{} for {} ticks",
          order.script().has_walk_to() ? "walk to " + point(order.script().walk_to()) : "stand",
          order.script().ticks());
    case v1::EnemyOrder::kEnabled:
      return order.enabled() ? "be enabled" : "be disabled";
    case v1::EnemyOrder::kType:
      return "become a " + in_quotes(order.type());
    case v1::EnemyOrder::kAreas:
      return fmt::format("keep to the areas {:#06x}", order.areas());
    default:
      return "do something that this build does not know";
  }
}

void list_orders(const google::protobuf::RepeatedPtrField<v1::RecordedCall>& calls, int tick,
                 Verification& found) {
  for (const v1::RecordedCall& call : calls) {
    if (call.kind() == v1::RecordedCall::ORDER && ++found.order_count <= max_listed_orders)
      found.orders.push_back({tick, call.order().enemy(), describe_order(call.order())});
  }
}

/// Simulates every tick, and keeps the status at `wanted_tick`.
ReplayOutcome play_through(services::Playback& playback, const wire::RecordingReader& recording,
                           int wanted_tick) {
  ReplayOutcome outcome;
  Verification& found = outcome.verification.emplace();
  HeldButtons held;
  Result<bool> played = playback.play_on();
  for (; played && *played; played = playback.play_on()) {
    found.complete = playback.recorded().last();
    ++found.played_ticks;
    list_orders(playback.recorded().calls(), found.played_ticks, found);
    if (!playback.divergence()) ++found.verified_ticks;
    if (!playback.divergence() && (wanted_tick == 0 || found.played_ticks <= wanted_tick))
      found.printed.add(playback.session());
    if (found.played_ticks <= wanted_tick) held.add(playback);
    if (found.played_ticks != wanted_tick) continue;
    outcome.status = wire::status_of(playback.session(), {});
    outcome.players = players_json(playback.session(), held);
  }
  if (const auto& divergence = playback.divergence()) found.failure = divergence->error;
  if (!played) (found.failure ? found.later_failure : found.failure) = played.error();

  const auto fault = std::ranges::find(recording.marks(), v1::RecordedMark::FAULT, &v1::RecordedMark::kind);
  if (fault == recording.marks().end() || found.failure) return outcome;
  list_orders(fault->calls(), found.played_ticks + 1, found);
  found.repeated_fault = playback.repeat(*fault);
  found.script_fault = playback.script_fault();
  return outcome;
}

Result<ReplayOutcome> verify(const wire::RecordingReader& recording, const std::string& content,
                             int wanted_tick) {
  Result<services::Playback> playback = open_playback(recording, content);
  if (!playback) {
    Error error = playback.error();
    if (recording.format() > 1 && recording.tick_count() > 0)
      error.message += ". With --no-verify its ticks can still be explained";
    return error;
  }
  if (recording.header().build() != wire::build_id()) {
    fmt::print(stderr,
               "It was recorded by another build, {}; this is \"{}\". Its hashes match only if the rules are "
               "the same.\n",
               in_quotes(recording.header().build()), wire::build_id());
  }
  return play_through(*playback, recording, wanted_tick);
}

Result<ReplayOutcome> examine(const wire::RecordingReader& recording, const ReplayOptions& options) {
  if (options.no_verify && recording.format() == 1) {
    return fail("NO_RECORDED_STATE", "a recording of format 1 holds no state to show; leave out --no-verify");
  }
  const int tick = options.tick > 0 ? options.tick : options.explains() ? recording.tick_count() : 0;
  ReplayOutcome outcome = options.no_verify ? ReplayOutcome() : TRY(verify(recording, options.content, tick));
  if (!options.explains()) return outcome;

  const std::optional<Verification>& found = outcome.verification;
  // Past a difference, the simulation no longer shows what happened, and the recorded state does.
  if (recording.format() > 1 && (!found || tick > found->verified_ticks)) {
    const Result<wire::TickState> state = wire::StateReader(recording.from_start()).at(tick);
    if (!state && !(found && found->failure)) return state.error();
    outcome.status = state ? std::optional(state->status) : std::nullopt;
    outcome.status_is_recorded = true;
    if (state) outcome.players = players_json(wire::view_of(state->snapshot).players);
  }
  if (outcome.status || (found && found->failure)) return outcome;
  return fail("NO_SUCH_TICK", "there is no tick {}: the recording has {}", tick, recording.tick_count());
}

Status keep_only(int member, v1::SessionStatus& status) {
  std::vector<std::uint32_t> living;
  for (const v1::EnemyStatus& enemy : status.enemies()) living.push_back(enemy.id());
  const auto found = std::ranges::find(living, member);
  if (found == living.end()) {
    return fail("NO_SUCH_ENEMY", "no member {} is alive at tick {}; the living are: {}", member,
                status.tick(), fmt::join(living, ", "));
  }
  v1::EnemyStatus kept = status.enemies(static_cast<int>(found - living.begin()));
  status.clear_enemies();
  *status.add_enemies() = std::move(kept);
  return {};
}

void print_explanation(const v1::EnemyStatus& enemy) {
  std::vector<std::string> looks;
  for (const v1::EnemyStatus::Look& look : enemy.looks()) {
    looks.push_back(
        fmt::format("seat {} {} at {:.1f} m", look.seat(), printable(look.outcome()), look.distance()));
  }
  fmt::print("\nmember {}, a {} of pack {}, at {}\n", enemy.id(), in_quotes(enemy.type()), enemy.pack(),
             point(enemy.position()));
  fmt::print("  sight        {}\n",
             looks.empty() ? "nobody to look for" : fmt::to_string(fmt::join(looks, "; ")));
  fmt::print("  target       {}; knowledge: {}\n",
             enemy.has_target_seat() ? fmt::format("seat {}", enemy.target_seat()) : "none",
             printable(enemy.knowledge()));
  fmt::print("  intent       {}: {}\n", printable(enemy.intent()), printable(enemy.why()));
  fmt::print("  grace left   {:.2f} s\n", to_seconds(Ticks(enemy.grace_left_ticks())));
  fmt::print("  role         {} ({})\n", enemy.role(), enemy.role() == 0 ? "direct" : "flank");
  fmt::print("  destination  {}\n", enemy.has_destination()
                                        ? fmt::format("{}, chosen by the {} layer",
                                                      point(enemy.destination()), printable(enemy.layer()))
                                        : "none");
  fmt::print("  action       {}; halt: {}\n", printable(enemy.action()), printable(enemy.halt()));
}

std::string describe_repeat(const Status& again, const Verification& found,
                            const wire::RecordingReader& recording) {
  if (again) return "does not repeat it";
  if (!found.script_fault) return "repeats it: " + printable(again.error().message);
  const bool is_same =
      std::ranges::count(recording.marks(), found.script_fault, &services::ScriptFault::in) > 0;
  return is_same ? "repeats it: the script fails in the same way"
                 : "repeats it, but as " + found.script_fault->printable_lines();
}

void print_verification(const Verification& found, const wire::RecordingReader& recording) {
  fmt::print("{} ticks ({:.1f} s) replayed to the recorded state hashes\n", found.verified_ticks,
             to_seconds(Ticks(found.verified_ticks)));
  if (found.played_ticks > found.verified_ticks)
    fmt::print("tick {} differs; the replay played on to tick {}\n", found.verified_ticks + 1,
               found.played_ticks);
  if (found.later_failure) fmt::print("there it stopped: {}\n", found.later_failure->message);
  if (const std::optional<Status>& again = found.repeated_fault) {
    fmt::print("a fault ended the session, and this build {}\n", describe_repeat(*again, found, recording));
  } else if (!found.complete && !found.failure) {
    fmt::print("the recording stops while the session was still open\n");
  }
  for (const ListedOrder& order : found.orders)
    fmt::print("an order at tick {}: enemy {} is to {}\n", order.tick, order.enemy, order.text);
  if (found.order_count > found.orders.size())
    fmt::print("and {} more orders\n", found.order_count - found.orders.size());
  found.printed.print();
}

void print_replay_text(const wire::RecordingReader& recording, const ReplayOutcome& outcome) {
  const v1::RecordingHeader& header = recording.header();
  fmt::print("session {}, seed {}, content {}\n", in_quotes(header.session_id()), header.seed(),
             printable(header.content_hash()));
  if (outcome.verification) {
    print_verification(*outcome.verification, recording);
  } else {
    fmt::print("{} ticks ({:.1f} s), not verified\n", recording.tick_count(),
               to_seconds(Ticks(recording.tick_count())));
    if (const std::optional<Error>& damage = recording.damage()) fmt::print("{}\n", damage->message);
  }
  for (const v1::RecordedMark& mark : recording.marks()) {
    fmt::print("{} at tick {}: {}\n", mark.kind() == v1::RecordedMark::FAULT ? "the fault" : "a check failed",
               mark.tick(), services::printable_text(mark));
  }
  if (!outcome.status) return;
  if (!outcome.players.empty()) {
    fmt::print("\nAt tick {}, the players:\n", outcome.status->tick());
    print_players(outcome.players);
  }
  if (!outcome.game.is_null()) {
    fmt::print("\nAt tick {}, the game's own state:\n", outcome.status->tick());
    print_game_state(outcome.game);
  }
  const bool may_differ =
      outcome.verification && std::cmp_greater(outcome.status->tick(), outcome.verification->verified_ticks);
  fmt::print("\nAt tick {}, {} enemies{}:\n", outcome.status->tick(), outcome.status->enemies_size(),
             outcome.status_is_recorded ? ", as recorded"
             : may_differ               ? ", as this build plays it"
                                        : "");
  for (const v1::EnemyStatus& enemy : outcome.status->enemies()) print_explanation(enemy);
}

void print_replay_json(const wire::RecordingReader& recording, const ReplayOutcome& outcome) {
  const v1::RecordingHeader& header = recording.header();
  nlohmann::ordered_json report;
  if (outcome.verification) report["passed"] = !outcome.verification->failure;
  report.update({{"session_id", header.session_id()},
                 {"build", header.build()},
                 {"content_hash", header.content_hash()},
                 {"seed", std::to_string(header.seed())},
                 {"format", recording.format()},
                 {"ticks", recording.tick_count()},
                 {"marks", nlohmann::ordered_json::array()}});
  for (const v1::RecordedMark& mark : recording.marks()) {
    report["marks"].push_back({{"tick", mark.tick()},
                               {"kind", services::kind_name(mark)},
                               {"text", services::printable_text(mark)}});
    if (const auto fault = services::ScriptFault::in(mark))
      report["marks"].back()["script"] = script_fault_json(*fault);
  }
  if (const std::optional<Verification>& found = outcome.verification) {
    report.update({{"verified_ticks", found->verified_ticks},
                   {"played_ticks", found->played_ticks},
                   {"complete", found->complete},
                   {"order_count", found->order_count},
                   {"orders", nlohmann::ordered_json::array()}});
    for (const ListedOrder& order : found->orders)
      report["orders"].push_back({{"tick", order.tick}, {"enemy", order.enemy}, {"text", order.text}});
    if (found->failure)
      report.update({{"reason", found->failure->reason}, {"failed_tick", found->verified_ticks + 1}});
    if (found->repeated_fault) report["fault_repeats"] = !found->repeated_fault->ok();
    if (found->script_fault) report["repeated_script_fault"] = script_fault_json(*found->script_fault);
    if (!found->printed.empty()) report["printed"] = found->printed.json();
  }
  if (outcome.status) {
    report["members"] = nlohmann::ordered_json::parse(to_json(*outcome.status))["enemies"];
    report["players"] = outcome.players;
    report["members_from"] = outcome.status_is_recorded ? "recording" : "simulation";
  }
  if (!outcome.game.is_null()) report["game"] = outcome.game;
  fmt::print("{}\n", report.dump());
}

Result<Exit> replay(const ReplayOptions& options) {
  std::string bytes = TRY(content::read_file(options.file, wire::max_recording_bytes));
  const wire::RecordingReader recording = TRY(wire::RecordingReader::open(std::move(bytes)));
  ReplayOutcome outcome = TRY(examine(recording, options));
  if (outcome.status && options.member > 0) TRY(keep_only(options.member, *outcome.status));
  if (outcome.status) {
    const int tick = static_cast<int>(outcome.status->tick());
    outcome.game = TRY(recorded_game_state(recording, tick, options.member));
  }
  (options.json ? print_replay_json : print_replay_text)(recording, outcome);
  const std::optional<Error>& failure =
      outcome.verification ? outcome.verification->failure : recording.damage();
  if (failure) return *failure;
  return Exit::fine;
}

}  // namespace

void add_replay(const Command& program) {
  const Command command =
      program.subcommand("replay", "Simulate a recorded session again, verify it and explain it");
  const auto options = std::make_shared<ReplayOptions>();
  command.option("file", options->file, "The recording").required();
  command.option("--content", options->content,
                 "The game's folder, for a recording that does not carry its game");
  command.option("--tick", options->tick, "Show the players and explain the enemies at this tick")
      .range(1, 2e9);
  command
      .option("--member", options->member, "Explain only the enemy with this id; by default at the last tick")
      .range(1, 2e9);
  command.flag("--no-verify", options->no_verify,
               "Explain from the recorded state at once, and simulate nothing");
  command.flag("--json", options->json, "Print JSON");
  command.on_run([options] { return replay(*options); });
}

}  // namespace packraid::cli
