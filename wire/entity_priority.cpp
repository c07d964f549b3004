#include "wire/entity_priority.hpp"

#include "packraid/v1/session.pb.h"
#include "wire/frames/game_messages.hpp"

namespace packraid::wire {

float importance_of(const EntityRow& entity, const EntityRow& viewer) {
  using Field = v1::Entity;
  const auto& fields = entity.fields;
  const auto place_of = [](const EntityRow& row) { return Vec2(row.fields[Field::X], row.fields[Field::Z]); };
  const float metres = glm::distance(place_of(entity), place_of(viewer)) / 100;
  // 8 within arm's reach, about 3 at 15 m, and towards 1 beyond.
  const float nearness = 1 + 7 / (1 + metres * metres / 100);
  switch (fields[Field::KIND]) {
    case Field::PLAYER:
    case Field::CORE:
    case Field::SESSION:
      return 32;
    case Field::ENEMY: {
      const bool is_attacking =
          fields[Field::ACTION] >= Field::WINDUP && fields[Field::ACTION] <= Field::LUNGE;
      return nearness * (is_attacking && std::cmp_equal(fields[Field::TARGET], viewer.id) ? 4 : 1);
    }
    case Field::PROJECTILE:
    case Field::COVER:  // Prediction walks through a piece that it has not been told of.
      return nearness * 2;
    default:
      if (fields[Field::KIND] < first_game_kind) return nearness;
      return std::cmp_equal(fields[Field::SOURCE], viewer.id) ? 16 : nearness * 2;
  }
}

}  // namespace packraid::wire
