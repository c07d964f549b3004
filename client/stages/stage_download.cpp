#include "client/stages/stage_download.hpp"

#include "sim/session/plan.hpp"
#include "wire/frames/motion_messages.hpp"

namespace packraid::client {
namespace {

/// Enough to fill a slow path's round trip, and few of the calls that a player may have open.
constexpr std::size_t max_parts_on_their_way = 4;

Status check_stage_info(const v1::StageInfo& info, std::size_t asked_for) {
  if (info.stage() != asked_for || info.stages() <= asked_for || info.stages() > session::max_stages) {
    return fail("MALFORMED_REPLY", "stage {} of {} came when stage {} was asked for", info.stage(),
                info.stages(), asked_for);
  }
  const v1::StageInfo::Mesh& mesh = info.mesh();
  if (mesh.triangles() <= world::max_triangles && mesh.parts() > 0 && mesh.parts() <= mesh.triangles())
    return {};
  return fail("MALFORMED_REPLY", "stage {} has {} triangles in {} parts", asked_for, mesh.triangles(),
              mesh.parts());
}

}  // namespace

StageDownload::StageDownload(std::shared_ptr<Channel> channel, std::string ticket, MeshCache& cache,
                             RetryPolicy policy)
    : channel_(std::move(channel)),
      calls_(channel_, policy),
      ticket_(std::move(ticket)),
      cache_(cache),
      asked_info_(calls_.stage_info(ticket_, 0)) {}

const std::optional<Result<std::vector<ServedStage>>>& StageDownload::poll() {
  if (outcome_) return outcome_;
  if (const Status taken = take_replies(); !taken) {
    outcome_ = taken.error();
    asked_parts_.clear();
  }
  return outcome_;
}

const Result<std::vector<ServedStage>>& StageDownload::wait() {
  while (!poll()) channel_->wait(Backoff::first_pause);
  return *outcome_;
}

float StageDownload::progress() const {
  if (outcome_) return 1;
  if (info_.stages() == 0) return 0;
  return (stages_.size() + static_cast<float>(parts_taken_) / info_.mesh().parts()) / info_.stages();
}

Status StageDownload::take_replies() {
  if (!asked_info_) return take_parts();
  std::optional<Result<v1::StageInfo>> info = asked_info_->poll();
  if (!info) return {};
  asked_info_.reset();
  return *info ? take_info(*std::move(*info)) : info->error();
}

Status StageDownload::take_info(v1::StageInfo info) {
  if (Status sound = check_stage_info(info, stages_.size()); !sound) return sound;
  info_ = std::move(info);
  if (std::shared_ptr<const CollisionMesh> known = cache_.find(info_.mesh().hash())) {
    finish_stage(std::move(known));
    return {};
  }
  mesh_.reserve(info_.mesh().triangles());
  return take_parts();
}

Status StageDownload::take_parts() {
  const v1::StageInfo::Mesh& wanted = info_.mesh();
  while (parts_taken_ < wanted.parts()) {
    while (asked_parts_.size() < std::min<std::size_t>(max_parts_on_their_way, wanted.parts() - parts_taken_))
      asked_parts_.push_back(
          calls_.collision_mesh_part(ticket_, wanted.hash(), parts_taken_ + asked_parts_.size()));
    const std::optional<Result<v1::CollisionMeshPart>> part = asked_parts_.front().poll();
    if (!part) return {};
    if (!*part) return part->error();
    if (Status read = wire::read_mesh_part(**part, mesh_); !read) return read;
    if (mesh_.size() > wanted.triangles())
      return fail("MALFORMED_REPLY", "a mesh has more than its {} triangles", wanted.triangles());
    asked_parts_.pop_front();
    ++parts_taken_;
    ++parts_fetched_;
  }
  Result<std::shared_ptr<const CollisionMesh>> mesh = cache_.add(wanted.hash(), std::exchange(mesh_, {}));
  if (!mesh) return mesh.error();
  finish_stage(*std::move(mesh));
  return {};
}

void StageDownload::finish_stage(std::shared_ptr<const CollisionMesh> mesh) {
  stages_.push_back({info_, std::move(mesh)});
  parts_taken_ = 0;
  if (stages_.size() < info_.stages()) {
    asked_info_ = calls_.stage_info(ticket_, stages_.size());
  } else {
    outcome_ = std::move(stages_);
  }
}

}  // namespace packraid::client
