#include "services/session/stage_calls.hpp"

#include <atomic>

#include "services/session/served_meshes.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"
#include "sim/core/try.hpp"
#include "wire/frames/play_messages.hpp"
#include "wire/stage_info.hpp"

namespace packraid::services {
namespace {

constexpr int max_waiting_stage_calls = 4096;

/// What an answer needs of a session, which may end meanwhile.
struct ServedSession {
  std::shared_ptr<const content::Game> game;
  std::string reward_item;
};

Result<std::string> serialized_answer(const v1::GetStageInfoRequest& request, const ServedSession& session,
                                      ServedMeshes& meshes) {
  const content::Game& game = *session.game;
  if (request.stage() >= game.plan.stages.size()) {
    return fail("BAD_REQUEST", "there is no stage {}: this session has {}, counted from 0", request.stage(),
                game.plan.stages.size());
  }
  v1::StageInfo info = wire::stage_info_of(game.rules, game.plan, request.stage());
  info.set_content_hash(game.content_hash);
  info.set_reward_item(session.reward_item);
  const std::shared_ptr<const ServedMesh> mesh = meshes.of(game.plan.stages[request.stage()].level);
  info.mutable_mesh()->set_hash(mesh->hash);
  info.mutable_mesh()->set_triangles(mesh->triangles);
  info.mutable_mesh()->set_parts(mesh->parts.size());
  return info.SerializeAsString();
}

Result<std::string> serialized_answer(const v1::GetCollisionMeshRequest& request,
                                      const ServedSession& session, ServedMeshes& meshes) {
  for (const session::StagePlan& stage : session.game->plan.stages) {
    const std::shared_ptr<const ServedMesh> mesh = meshes.of(stage.level);
    if (mesh->hash != request.hash()) continue;
    if (request.part() < mesh->parts.size()) return mesh->parts[request.part()];
    return fail("BAD_REQUEST", "there is no part {}: this mesh has {}, counted from 0", request.part(),
                mesh->parts.size());
  }
  return fail("BAD_REQUEST", "no stage of this session has the mesh {}", in_quotes(request.hash()));
}

/// Shared with its jobs in the background, which may outlast the host and use nothing of it.
class StageCalls : public std::enable_shared_from_this<StageCalls> {
 public:
  StageCalls(const HostSettings& settings, Inbox& inbox, const Rooms& rooms)
      : settings_(settings), inbox_(inbox), rooms_(rooms) {}

  /// As a stream of one message, since a part is serialized already.
  template <class Request>
  void add_route(Router& router, std::string_view name) {
    router.server_stream<Request>(
        wire::session_method(name),
        [self = shared_from_this()](const Caller&, Request request, auto stream) -> Router::Opened {
          TRY(self->inbox_.check_space());
          self->inbox_.post([self, request = std::move(request), stream] {
            if (Status begun = self->begin(request, stream); !begun) stream->finish(std::move(begun));
          });
          return std::unique_ptr<StreamListener>();
        });
  }

 private:
  template <class Request>
  Status begin(const Request& request, const std::shared_ptr<Stream>& stream) {
    const Rooms::Entry& entry = *TRY(rooms_.find(request.ticket()));
    if (waiting_ >= max_waiting_stage_calls)
      return fail("TOO_MANY_CALLS", "{} calls for stages are waiting", max_waiting_stage_calls);
    ++waiting_;
    const ServedSession session{entry.game, settings_.connect_to_raids ? entry.origin.reward_item : ""};
    settings_.in_background([self = shared_from_this(), request, stream, session] {
      Result<std::string> answer = serialized_answer(request, session, self->meshes_);
      --self->waiting_;
      answer ? stream->reply(*std::move(answer)) : stream->finish(answer.error());
    });
    return {};
  }

  const HostSettings& settings_;
  Inbox& inbox_;
  const Rooms& rooms_;
  ServedMeshes meshes_;
  std::atomic<int> waiting_ = 0;
};

}  // namespace

void add_stage_routes(Router& router, const HostSettings& settings, Inbox& inbox, const Rooms& rooms) {
  const auto calls = std::make_shared<StageCalls>(settings, inbox, rooms);
  calls->add_route<v1::GetStageInfoRequest>(router, "GetStageInfo");
  calls->add_route<v1::GetCollisionMeshRequest>(router, "GetCollisionMesh");
}

}  // namespace packraid::services
