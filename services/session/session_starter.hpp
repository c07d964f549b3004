#pragma once

#include <atomic>

#include "services/session/host_content.hpp"
#include "services/session/live_encounters.hpp"
#include "services/session/rooms.hpp"

namespace packraid::services {

/// The calls that start a session. They come on a transport's thread, which checks what it can, and go on
/// through the inbox.
class SessionStarter {
 public:
  using Respond = Responder<v1::CreateSessionReply>;

  SessionStarter(const HostSettings& settings, const HostContent& content, Inbox& inbox, Rooms& rooms,
                 LiveEncounters& encounters)
      : settings_(settings), content_(content), inbox_(inbox), rooms_(rooms), encounters_(encounters) {}

  // See `SessionPlan::placed_code`.
  void create_session(const Caller& caller, const v1::CreateSessionRequest& request, const Respond& respond,
                      const std::string& placed_code = {});
  void play_encounter(const Caller& caller, const v1::PlayEncounterRequest& request, const Respond& respond,
                      const std::string& placed_code = {});
  /// How many runs have been admitted, and have yet to open.
  int preparing() const { return preparing_; }

  /// From now on only retries are answered.
  void drain() { draining_ = true; }
  bool is_draining() const { return draining_; }
  /// Whether it is draining, and every run that was asked for before that has opened.
  bool drained() const { return draining_ && preparing_ == 0; }

 private:
  Status check_request(const v1::CreateSessionRequest& request) const;
  Status check_request(const v1::PlayEncounterRequest& request) const;

  const HostSettings& settings_;
  const HostContent& content_;
  Inbox& inbox_;
  Rooms& rooms_;
  LiveEncounters& encounters_;
  std::atomic<bool> draining_ = false;
  std::atomic<int> preparing_ = 0;
};

}  // namespace packraid::services
