#pragma once

#include <memory>
#include <span>
#include <string>

#include "content/sessions/game_library.hpp"
#include "services/session/recording_sink.hpp"
#include "wire/recording_reader.hpp"

// A game into a recording, and out of it again.
namespace packraid::services {

/// Puts the game's rules into the header.
void carry_rules(const content::Game& game, v1::RecordingHeader& header);
/// Replaces the header's party scaling, which the content hash does not cover.
void carry_party_scaling(std::span<const session::PartyScale> scaling, v1::RecordingHeader& header);
/// A session of the game with the header's seed, `start_players` and party scaling. A live session and its
/// replay both start here.
session::Session start_recorded(const content::Game& game, const v1::RecordingHeader& header);

/// Makes the records that show the session's stages. Only making them is slow, and that needs no session.
RecordingSink::Maker stage_records(const session::Session& session);
/// Likewise those that its levels can be baked from. None if they have over `max_carried_triangles`.
RecordingSink::Maker level_records(const session::Session& session);

/// Whether `recorded_game` needs nothing but the recording, and so opens no file.
bool carries_game(const wire::RecordingReader& recording);

/// The game that was played: the one that the recording carries, or else that with its hash among `library`'s
/// and the released one. `library` may be null. Fails with CONTENT_MISMATCH or RECORDING_DAMAGED.
Result<std::shared_ptr<const content::Game>> recorded_game(const wire::RecordingReader& recording,
                                                           content::GameLibrary* library);

/// The library's game with the header's setup. Fails with CONTENT_MISMATCH unless that has the header's hash.
Result<std::shared_ptr<const content::Game>> matching_game(const v1::RecordingHeader& header,
                                                           content::GameLibrary& library);

}  // namespace packraid::services
