#pragma once

#include <array>
#include <string_view>

#include "sim/core/result.hpp"

namespace packraid {

/// Whether the same request, sent again after a short pause, may succeed.
enum class Retry : bool { no, yes };

/// A stable name for a kind of failure. A released one keeps its name and its code.
struct Reason {
  std::string_view name;
  Code code{};
  Retry retry = Retry::no;
  std::string_view meaning = {};  ///< For docs/errors.md. Empty if no client can meet it.
};

/// For what a session tells a player on a stream that is itself sound.
constexpr Code no_code{};

/// Every reason. The console's list and docs/errors.md are made from these rows.
inline constexpr auto reasons = std::to_array<Reason>({
    // clang-format off
    // Any call
    {"MALFORMED_REQUEST", Code::invalid_argument, Retry::no, "The request cannot be decoded, or is missing"},
    {"MESSAGE_TOO_LARGE", Code::resource_exhausted, Retry::no, "A message is over the size limit, or holds too many inputs"},
    {"UNKNOWN_METHOD", Code::unimplemented, Retry::no, "This server or port does not serve the call"},
    {"NOT_UNARY", Code::unimplemented, Retry::no, "A stream was called by POST; use the WebSocket route"},
    {"UNSUPPORTED_ENCODING", Code::unimplemented, Retry::no, "The web port does not read this content type or compression"},
    {"UNKNOWN_SERVICE", Code::not_found, Retry::no, "A health check named a service that is not served here"},
    {"BAD_REQUEST", Code::invalid_argument, Retry::no, "A field or a message is out of place; the text says which"},
    {"BAD_ID", Code::invalid_argument, Retry::no, "An id is empty, too long, or has a control character"},
    {"REQUEST_ID_REUSED", Code::invalid_argument, Retry::no, "The request id was used for a different request. The session service sends it as ALREADY_EXISTS"},
    {"TIMED_OUT", Code::deadline_exceeded, Retry::yes, "No answer came in time; the call may still take effect"},
    {"SERVER_STOPPING", Code::unavailable, Retry::yes, "The server is shutting down"},
    {"BROKEN_INVARIANT", Code::internal, Retry::no, "The server found a bug in itself, and changed nothing"},
    {"INTERNAL", Code::internal, Retry::no, "An unexpected fault"},

    // Tokens and limits
    {"NO_TOKEN", Code::unauthenticated, Retry::no, "The call needs a token"},
    {"BAD_TOKEN", Code::unauthenticated, Retry::no, "The token is malformed, or signed with an unknown key"},
    {"TOKEN_EXPIRED", Code::unauthenticated, Retry::no, "The token had expired when the call began"},
    {"TOKEN_LAPSED", Code::unavailable, Retry::yes, "The token of an open stream expired or lost its key; resume with a new one"},
    {"KEYS_UNAVAILABLE", Code::unavailable, Retry::yes, "The server has not been able to fetch the key that signed the token"},
    {"WRONG_ROLE", Code::permission_denied, Retry::no, "The token's role may not make this call"},
    {"NOT_YOURS", Code::permission_denied, Retry::no, "The hideout or session belongs to another player"},
    {"DEV_ONLY", Code::permission_denied, Retry::no, "Only a server started with --dev does this"},
    {"BAD_HOST", Code::permission_denied, Retry::no, "Under --dev, the request named a host other than localhost"},
    {"BAD_ORIGIN", Code::permission_denied, Retry::no, "A web page from this origin may not use the port"},
    {"RATE_LIMITED", Code::resource_exhausted, Retry::yes, "The caller is over its calls a second"},
    {"TOO_MANY_CALLS", Code::resource_exhausted, Retry::yes, "The server has as many calls open as it allows"},
    {"TOO_MANY_STREAMS", Code::resource_exhausted, Retry::yes, "The caller has as many calls open as it may; a lost connection's count until it is noticed"},
    {"TOO_MANY_MESSAGES", Code::resource_exhausted, Retry::no, "Messages on a stream, or orders to enemies, came too fast"},

    // Hideouts and raids
    {"HIDEOUT_EXISTS", Code::already_exists, Retry::no, "There is already a hideout with this id"},
    {"HIDEOUT_NOT_FOUND", Code::not_found, Retry::no, "There is no hideout with this id"},
    {"RACCOON_NOT_FOUND", Code::not_found, Retry::no, "The hideout has no such raccoon"},
    {"RAID_NOT_FOUND", Code::not_found, Retry::no, "The hideout has no such raid"},
    {"TARGET_NOT_FOUND", Code::not_found, Retry::no, "The game has no such target"},
    {"ENCOUNTER_NOT_FOUND", Code::not_found, Retry::no, "The game has no such encounter"},
    {"BAD_NAME", Code::invalid_argument, Retry::no, "A raccoon's or a player's name is empty, too long, or has a control character"},
    {"BAD_CLASS", Code::invalid_argument, Retry::no, "A raccoon's class is missing or unknown"},
    {"BAD_STAT", Code::invalid_argument, Retry::no, "A stat is out of range"},
    {"BAD_LOOT", Code::invalid_argument, Retry::no, "No item is named, or an amount is out of range"},
    {"BAD_PAGE", Code::invalid_argument, Retry::no, "The page size is negative, or the page token is not from this ledger or server"},
    {"BAD_OUTCOME", Code::invalid_argument, Retry::no, "A live encounter's outcome is missing or unknown"},
    {"BAD_CONTENT", Code::invalid_argument, Retry::no, "The content has errors, which the text lists; the old content stays"},
    {"EMPTY_CREW", Code::invalid_argument, Retry::no, "No raccoon is named"},
    {"NO_RECRUITS", Code::invalid_argument, Retry::no, "No raccoon is given to add"},
    {"CREW_TOO_LARGE", Code::invalid_argument, Retry::no, "The crew is over the game's limit"},
    {"RACCOON_REPEATED", Code::invalid_argument, Retry::no, "A raccoon is listed twice"},
    {"RACCOON_NOT_IDLE", Code::failed_precondition, Retry::no, "A raccoon is out on a raid, captured or dead"},
    {"ROSTER_FULL", Code::resource_exhausted, Retry::no, "The hideout has as many raccoons as the game allows"},
    {"NOT_ENOUGH_LOOT", Code::failed_precondition, Retry::no, "The store holds less than was asked for"},
    {"NOT_CLAIMABLE", Code::failed_precondition, Retry::no, "No such loot is waiting to be claimed"},
    {"NO_PENDING_ENCOUNTER", Code::failed_precondition, Retry::no, "The raid has no encounter that is still open"},
    {"ENCOUNTER_LIVE", Code::failed_precondition, Retry::no, "The encounter is being played live"},
    {"STALE_ATTEMPT", Code::failed_precondition, Retry::no, "This attempt at the encounter is no longer the one being played"},
    {"TOO_MANY_WAVES", Code::failed_precondition, Retry::no, "The encounter has had as many waves of backup as the game allows"},
    {"TOO_MANY_ATTEMPTS", Code::failed_precondition, Retry::no, "The encounter was taken live and abandoned as often as the game allows"},
    {"REQUEST_TOO_LARGE", Code::resource_exhausted, Retry::no, "The request is too large for the ledger to keep"},
    {"STORAGE_QUOTA", Code::resource_exhausted, Retry::no, "The hideout has added as much to the ledger as it may in a day"},
    {"RELOAD_IN_PROGRESS", Code::unavailable, Retry::yes, "Content is already being reloaded"},

    // Offers
    {"OFFER_NOT_FOUND", Code::not_found, Retry::no, "The game has no such offer"},
    {"SOLD_OUT", Code::failed_precondition, Retry::no, "The hideout has bought this as often as it may, or has the loadout already"},
    {"PRICE_CHANGED", Code::failed_precondition, Retry::no, "The offer now costs more than the request allows"},
    {"FULLY_TRAINED", Code::failed_precondition, Retry::no, "The raccoon's stat is as high as this offer takes it"},
    {"NOT_STRANDED", Code::failed_precondition, Retry::no, "The offer is only for a hideout that has no raccoon left to send"},
    {"TOO_MUCH_LOOT", Code::resource_exhausted, Retry::no, "The hideout would have more kinds of item, or more of one, than it can keep"},

    // Event streams
    {"BAD_CURSOR", Code::invalid_argument, Retry::no, "The cursor is not one that the service gave out"},
    {"CURSOR_TOO_OLD", Code::out_of_range, Retry::no, "Events after the cursor are no longer kept; read the state again"},
    {"CURSOR_FROM_ANOTHER_LEDGER", Code::out_of_range, Retry::no, "The cursor is from another ledger, or from before a restore; read the state again"},
    {"EVENT_LOST", Code::out_of_range, Retry::no, "The next event is damaged; read the state again"},

    // The ledger
    {"LEDGER_BUSY", Code::unavailable, Retry::yes, "Too many calls are waiting for the ledger"},
    {"LEDGER_LOCKED", Code::unavailable, Retry::yes, "Another process has locked the ledger"},
    {"DISK_FULL", Code::unavailable, Retry::yes, "The ledger's disk is full"},
    {"STORAGE_FAILED", Code::unavailable, Retry::yes, "The ledger's disk reported an error"},
    {"LEDGER_DAMAGED", Code::data_loss, Retry::no, "A stored record is damaged; an operator must repair the ledger"},
    {"RECORD_LOST", Code::data_loss, Retry::no, "A damaged record could not be rebuilt by a repair"},
    {"LEDGER_FAILED", Code::internal, Retry::no, "The database refused a statement"},
    {"DATABASE_UNREACHABLE", Code::unavailable, Retry::yes, "The replica gets no answer from PostgreSQL; a change may still have been made"},
    {"REPLICA_OUTDATED", Code::unavailable, Retry::yes, "A newer release has changed the ledger's format, so only newer replicas serve"},

    // Starting a session
    {"MISSION_NOT_FOUND", Code::not_found, Retry::no, "The game has no such mission"},
    {"DIFFICULTY_NOT_FOUND", Code::not_found, Retry::no, "The mission has no such difficulty"},
    {"LOADOUT_NOT_FOUND", Code::not_found, Retry::no, "The game has no such loadout"},
    {"BACKEND_ONLY", Code::permission_denied, Retry::no, "Only a backend may start this mission, give a guest list, or kick from, reset or end this session"},
    {"HOST_BUSY", Code::resource_exhausted, Retry::no, "The server could not tick another session; that lasts minutes, so try another host"},
    {"TOO_MANY_SESSIONS", Code::resource_exhausted, Retry::no, "The server or the player has as many sessions as it may"},
    {"SERVER_DRAINING", Code::unavailable, Retry::yes, "The server is about to stop, and starts no session"},
    {"NO_ENCOUNTER_PACK", Code::failed_precondition, Retry::no, "The content has no setup for playing this encounter live"},
    {"NO_RAID_SERVICE", Code::failed_precondition, Retry::no, "The server runs no raids, and was given no --raid-server"},
    {"LEDGER_UNREACHABLE", Code::unavailable, Retry::yes, "The session server gets no answer from the raid server; as a notice, play is paused"},
    {"BAD_SETUP", Code::invalid_argument, Retry::no, "The setup has errors, which the text lists"},
    {"BAD_STAGE", Code::invalid_argument, Retry::no, "A stage cannot be laid out on its level"},
    {"BAD_LEVEL", Code::invalid_argument, Retry::no, "A level is unknown or unsound"},

    // Sessions on a fleet
    {"FLEET_FULL", Code::unavailable, Retry::yes, "No session host has room; more may be starting"},
    {"ALLOCATOR_UNREACHABLE", Code::unavailable, Retry::yes, "The replica gets no answer from the fleet's allocator, or is refused by it"},
    {"HOST_UNREACHABLE", Code::unavailable, Retry::yes, "The replica gets no answer from the session's host"},
    {"PLACEMENT_BUSY", Code::unavailable, Retry::yes, "The same request is still being placed, or too many are waiting to be"},

    // Parties
    {"SESSION_NOT_FOUND", Code::not_found, Retry::no, "No session here has this id: it ended or expired, or the server restarted"},
    {"BAD_JOIN_CODE", Code::not_found, Retry::no, "No session here has this join code"},
    {"TOO_MANY_GUESSES", Code::resource_exhausted, Retry::no, "The caller has tried too many wrong join codes; the text says how long to wait"},
    {"NOT_INVITED", Code::permission_denied, Retry::no, "The session has a guest list, and the player is not on it"},
    {"KICKED", Code::permission_denied, Retry::no, "The player has been put out of the session; also a farewell"},
    {"LOADOUT_LOCKED", Code::failed_precondition, Retry::no, "The player has not bought this loadout"},
    {"BAD_TEXT", Code::invalid_argument, Retry::no, "A message is empty, too long, or has a control character"},
    {"CHAT_TOO_FAST", Code::resource_exhausted, Retry::no, "The player is over its rate of chat and pings; the message was not sent"},

    // Playing
    {"BAD_TICKET", Code::not_found, Retry::no, "No session here has the ticket: it ended or expired, or the server restarted"},
    {"PROTOCOL_MISMATCH", Code::failed_precondition, Retry::no, "The client speaks another version of the protocol"},
    {"CONTENT_MISMATCH", Code::failed_precondition, Retry::no, "The client has other rules or levels than the server"},
    {"SESSION_FULL", Code::resource_exhausted, Retry::no, "No seat is free"},
    {"BAD_SEAT", Code::invalid_argument, Retry::no, "The session has no such seat"},
    {"SEAT_TAKEN", Code::already_exists, Retry::no, "Another player has the seat"},
    {"ALREADY_SEATED", Code::already_exists, Retry::no, "The player has another seat"},
    {"TOO_MANY_PLAYERS", Code::resource_exhausted, Retry::no, "The run has had as many players as it can remember or kick, or too many wait to join"},
    {"SUPERSEDED", Code::already_exists, Retry::no, "The same player joined on a newer stream"},
    {"TOO_SLOW", Code::deadline_exceeded, Retry::yes, "The client has acknowledged no frame for too long; its seat is held"},
    {"SESSION_FAULT", Code::internal, Retry::no, "A bug in the server ended the session; also a farewell"},
    {"SCRIPT_ERROR", Code::aborted, Retry::no, "An error in one of the mission's scripts ended the session; also a farewell"},
    {"SCRIPT_OVER_BUDGET", Code::aborted, Retry::no, "The mission's scripts passed their budget of instructions or memory, which ended the session; also a farewell"},
    {"NOT_JOINED", Code::failed_precondition, Retry::no, "Nobody is connected to the seat"},
    {"NOT_OWNER", Code::permission_denied, Retry::no, "Only the session's owner may reset or end it, or kick a player"},
    {"NO_SECOND_TRY", Code::failed_precondition, Retry::no, "An encounter's session cannot be reset"},
    {"STALE_EPOCH", Code::failed_precondition, Retry::no, "The message is for a run that has since been reset"},
    {"BAD_INPUT", Code::invalid_argument, Retry::no, "An input has a number that is not finite, or an unknown weapon"},
    {"UNDECLARED_BUTTON", Code::invalid_argument, Retry::no, "An input holds a game's button that the mission does not declare"},
    {"STALE_INPUT", Code::invalid_argument, Retry::no, "An input's sequence does not rise"},
    {"TOO_MANY_INPUTS", Code::resource_exhausted, Retry::no, "Too many inputs are waiting for their tick"},

    // Operators' calls
    {"NO_SUCH_ENEMY", Code::not_found, Retry::no, "No living enemy has this id"},
    {"BAD_ENEMY_TYPE", Code::invalid_argument, Retry::no, "There is no such enemy type, or it does not fit where the enemy stands"},
    {"BAD_SCRIPT", Code::invalid_argument, Retry::no, "An order to walk has a point that is not finite, or lasts too long"},
    {"TOO_MANY_BOTS", Code::resource_exhausted, Retry::no, "The server runs as many bots as it allows"},
    {"TOO_MANY_REPLAYS", Code::resource_exhausted, Retry::no, "The server has as many replays open as it allows"},
    {"NO_SUCH_RECORDING", Code::not_found, Retry::no, "The server has no recording of this name"},
    {"NO_SUCH_TICK", Code::out_of_range, Retry::no, "The recording has no such tick"},
    {"NOT_A_RECORDING", Code::invalid_argument, Retry::no, "The file is not a recording"},
    {"RECORDING_TOO_NEW", Code::failed_precondition, Retry::no, "The recording is of a later release's format"},
    {"RECORDING_TOO_LARGE", Code::resource_exhausted, Retry::no, "The recording is over the console's limit"},
    {"RECORDING_DAMAGED", Code::data_loss, Retry::no, "The recording is cut short or corrupt"},
    {"REPLAY_DIVERGED", Code::aborted, Retry::no, "Simulating the recording again gave another state"},

    // Made by the client library
    {"UNREACHABLE", Code::unavailable, Retry::yes, "The connection could not be made, or broke"},
    {"TRANSPORT", Code::unknown, Retry::no, "The call failed with no reason from the server; the code is the transport's"},
    {"MALFORMED_REPLY", Code::data_loss, Retry::no, "The server's reply cannot be decoded, or is missing"},
    {"MALFORMED_FRAME", Code::data_loss, Retry::no, "A frame does not follow from the one before it"},

    // Farewells and notices
    {"LEFT", no_code, Retry::no, "The player gave up its seat"},
    {"SESSION_ENDED", no_code, Retry::no, "The owner or a backend ended the session, or everyone left"},
    {"OUT_OF_TIME", no_code, Retry::no, "The encounter reached its time limit"},
    {"LEASE_LOST", no_code, Retry::no, "The ledger took the encounter back, so the fight does not count; or it has recorded the run as lost"},
    {"OUTCOME_PENDING", no_code, Retry::no, "A stage or the run is over, and the ledger does not have it yet"},
    {"OUTCOME_UNKNOWN", no_code, Retry::no, "The ledger has not confirmed the outcome; its events say what counted"},
    {"HOST_LOST", no_code, Retry::no, "The C++ client cannot reach the session's server"},

    // Of the commands and the libraries alone. No server sends these.
    {"AGONES_UNREACHABLE", Code::unavailable},
    {"BACKUP_EXISTS", Code::already_exists},
    {"BAD_ADDRESS", Code::invalid_argument},
    {"BAD_AGENT_SIZE", Code::invalid_argument},
    {"BAD_ARGUMENT", Code::invalid_argument},
    {"BAD_CALL", Code::invalid_argument},
    {"BAD_CASE", Code::invalid_argument},
    {"BAD_CATALOG", Code::invalid_argument},
    {"BAD_COMPRESSION", Code::data_loss},
    {"BAD_COVER", Code::invalid_argument},
    {"BAD_CREW", Code::invalid_argument},
    {"BAD_JOB", Code::invalid_argument},
    {"BAD_KEYS", Code::invalid_argument},
    {"BAD_LEDGER_URL", Code::invalid_argument},
    {"BAD_LINE", Code::invalid_argument},
    {"BAD_LINK", Code::invalid_argument},
    {"BAD_MESH", Code::invalid_argument},
    {"BAD_PROFILE", Code::invalid_argument},
    {"BAD_SCENARIO", Code::invalid_argument},
    {"BAD_SETTINGS", Code::invalid_argument},
    {"BAD_SUBJECT", Code::invalid_argument},
    {"BAD_TIME_SCALE", Code::invalid_argument},
    {"BAD_TLS", Code::invalid_argument},
    {"BAKE_FAILED", Code::invalid_argument},
    {"CANNOT_LISTEN", Code::failed_precondition},
    {"CANNOT_PLAY", Code::failed_precondition},
    {"CANNOT_RUN", Code::not_found},
    {"CANNOT_WRITE", Code::failed_precondition},
    {"DATA_FOLDER_IN_USE", Code::failed_precondition},
    {"DATA_FOLDER_UNUSABLE", Code::failed_precondition},
    {"DEV_IS_LOOPBACK_ONLY", Code::invalid_argument},
    {"FILE_TOO_LARGE", Code::invalid_argument},
    {"FILE_UNREADABLE", Code::not_found},
    {"FILE_UNWRITABLE", Code::invalid_argument},
    {"GAME_LIMIT", Code::resource_exhausted},
    {"HOST_DIED", Code::internal},
    {"HOST_SILENT", Code::deadline_exceeded},
    {"LEDGER_EXISTS", Code::already_exists},
    {"LEDGER_IN_USE", Code::failed_precondition},
    {"LEDGER_LOST", Code::failed_precondition},
    {"LEDGER_MOUNTED_ALONE", Code::failed_precondition},
    {"LEDGER_TOO_NEW", Code::failed_precondition},
    {"LEVEL_EMPTY", Code::invalid_argument},
    {"LEVEL_TOO_DETAILED", Code::invalid_argument},
    {"LEVEL_TOO_WIDE", Code::invalid_argument},
    {"NAME_AMBIGUOUS", Code::invalid_argument},
    {"NOTHING_TO_DISPATCH", Code::failed_precondition},
    {"NOT_A_FOLDER", Code::not_found},
    {"NOT_A_LEDGER", Code::failed_precondition},
    {"NOT_FOUND", Code::not_found},
    {"NO_CASES", Code::invalid_argument},
    {"NO_CONTACT", Code::failed_precondition},
    {"NO_ENCOUNTER", Code::aborted},
    {"NO_EVENTS", Code::unavailable},
    {"NO_FLOOR", Code::invalid_argument},
    {"NO_KEYS", Code::invalid_argument},
    {"NO_LEDGER", Code::not_found},
    {"NO_PATH", Code::not_found},
    {"NO_PROC", Code::failed_precondition},
    {"NO_RECORDED_STATE", Code::invalid_argument},
    {"NO_RECORDING", Code::internal},
    {"NO_SUCH_ENTITY", Code::not_found},
    {"OTHER_BUILD", Code::failed_precondition},
    {"PACKET_LINK_UNAVAILABLE", Code::failed_precondition},
    {"PATH_BUDGET_SPENT", Code::resource_exhausted},
    {"PEER_FAILED", Code::aborted},
    {"RAIDS_TOO_SLOW", Code::failed_precondition},
    {"STEP_FAILED", Code::aborted},
    {"TICK_TOO_LARGE", Code::resource_exhausted},
    {"TOO_FEW_WATCHERS", Code::invalid_argument},
    {"TOO_MANY_CONNECTIONS", Code::invalid_argument},
    {"TOO_MANY_ENEMIES", Code::resource_exhausted},
    {"TOO_MANY_PEERS", Code::invalid_argument},
    {"TOO_MUCH_COVER", Code::invalid_argument},
    // clang-format on
});

/// Null if there is none, as when a server is newer than its client.
constexpr const Reason* find_reason(std::string_view name) {
  for (const Reason& reason : reasons) {
    if (reason.name == name) return &reason;
  }
  return nullptr;
}

/// A reason as the code spells it. One that is not in the table does not compile.
class KnownReason {
 public:
  consteval KnownReason(const char* name) : row_(*find_reason(name)) {}

  constexpr std::string_view name() const { return row_.name; }
  constexpr Code code() const { return row_.code; }

 private:
  const Reason& row_;
};

inline bool has_reason(const Error& error, KnownReason reason) { return error.reason == reason.name(); }

}  // namespace packraid
