#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "client/core/session_client.hpp"
#include "client/stages/mesh_cache.hpp"

namespace packraid::client {

/// Fetches every stage of a session, with the meshes that a cache lacks. Poll it from a game loop, or wait
/// for it.
class [[nodiscard]] StageDownload {
 public:
  /// The cache must outlive it.
  StageDownload(std::shared_ptr<Channel> channel, std::string ticket, MeshCache& cache,
                RetryPolicy policy = {});

  /// Never waits for the server, though it reads and writes the cache's files. Empty until the outcome is
  /// known; from then on, that outcome. Fails as the calls do, or with MALFORMED_REPLY.
  const std::optional<Result<std::vector<ServedStage>>>& poll();
  const Result<std::vector<ServedStage>>& wait();

  /// From 0 to 1, with an equal share for each stage.
  float progress() const;
  /// How many parts of meshes have come from the server.
  std::size_t parts_fetched() const { return parts_fetched_; }

 private:
  Status take_replies();
  Status take_info(v1::StageInfo info);
  Status take_parts();
  void finish_stage(std::shared_ptr<const CollisionMesh> mesh);

  std::shared_ptr<Channel> channel_;
  SessionClient calls_;
  std::string ticket_;
  MeshCache& cache_;
  std::vector<ServedStage> stages_;
  std::size_t parts_fetched_ = 0;
  std::optional<Result<std::vector<ServedStage>>> outcome_;

  // Of the stage that is on its way.
  std::optional<Pending<v1::StageInfo>> asked_info_;
  v1::StageInfo info_;
  std::deque<Pending<v1::CollisionMeshPart>> asked_parts_;
  std::uint32_t parts_taken_ = 0;
  CollisionMesh mesh_;
};

}  // namespace packraid::client
