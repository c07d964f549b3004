# The headers that are installed, and so promised to programs. They include no other header of ours, and use no GNU
# extension; tests/e2e/test_package.py checks both.
set(public_headers
    # Values that every library shares
    sim/core/entity.hpp
    sim/core/fail.hpp
    sim/core/id.hpp
    sim/core/random.hpp
    sim/core/reasons.hpp
    sim/core/result.hpp
    sim/core/rounding.hpp
    sim/core/state_hash.hpp
    sim/core/time.hpp
    sim/core/vec.hpp

    # Levels, and the pack library
    sim/world/level.hpp
    sim/world/link_curve.hpp
    sim/world/shapes.hpp
    sim/world/terrain.hpp
    sim/pack/config.hpp
    sim/pack/enemies.hpp
    sim/pack/events.hpp
    sim/pack/orders.hpp
    sim/pack/rules.hpp
    sim/pack/shapes.hpp
    sim/pack/spawn.hpp
    sim/pack/views.hpp
    sim/squad/rules.hpp
    sim/squad/spread.hpp
    sim/squad/views.hpp

    # Sessions and their content
    sim/movement/controller.hpp
    sim/session/declarations.hpp
    sim/session/game_controls.hpp
    sim/session/game_rules.hpp
    sim/session/game_views.hpp
    sim/session/input.hpp
    sim/session/movement.hpp
    sim/session/plan.hpp
    sim/session/rules.hpp
    sim/session/session.hpp
    sim/session/views.hpp
    content/files/problems.hpp
    content/files/toml.hpp
    content/sessions/encounters.hpp
    content/sessions/game_library.hpp
    content/sessions/load.hpp
    content/sessions/missions.hpp
    content/sessions/party_rules.hpp

    # Frames
    wire/frames/datagram.hpp
    wire/frames/datagram_frame.hpp
    wire/frames/dense_frame.hpp
    wire/frames/frame_delta.hpp
    wire/frames/game_fields.hpp
    wire/frames/game_messages.hpp
    wire/frames/motion_messages.hpp
    wire/frames/play_messages.hpp
    wire/frames/snapshot.hpp
    wire/frames/view.hpp

    # The client
    client/core/channel.hpp
    client/core/event_watch.hpp
    client/core/interpolation.hpp
    client/core/peer.hpp
    client/core/pending.hpp
    client/core/raid_client.hpp
    client/core/retry.hpp
    client/core/served_stage.hpp
    client/core/session_client.hpp
    client/grpc/connect.hpp
    client/prediction/play_loop.hpp
    client/prediction/prediction.hpp
    client/prediction/served_game.hpp
    client/stages/mesh_cache.hpp
    client/stages/stage_download.hpp

    # Include paths of release 0.1.0
    client/channel.hpp
    client/event_watch.hpp
    client/interpolation.hpp
    client/peer.hpp
    client/pending.hpp
    client/play_loop.hpp
    client/prediction.hpp
    client/raid_client.hpp
    client/session_client.hpp
    wire/dense_frame.hpp
    wire/snapshot.hpp)
