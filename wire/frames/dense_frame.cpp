#include "wire/frames/dense_frame.hpp"

#include <algorithm>
#include <array>

#include "packraid/v1/session.pb.h"
#include "wire/frames/entity_fields.hpp"
#include "wire/frames/frame_delta.hpp"
#include "wire/frames/internal/bits.hpp"

namespace packraid::wire {
namespace {

using Field = v1::Entity;

/// Corrections to X, Z and YAW.
using Residual = std::array<std::int32_t, 3>;
using CueNumbers = std::array<std::uint32_t, 10>;

constexpr int bits_in_a_residual = 10;
constexpr std::int32_t max_residual = (1 << (bits_in_a_residual - 1)) - 1;

/// The bits of the three take turns, so that three small ones make a short varint.
std::uint32_t number_of(const Residual& residual) {
  std::uint32_t number = 0;
  for (std::size_t part = 0; part < residual.size(); ++part) {
    std::uint32_t left = zigzag(residual[part]);
    for (std::size_t bit = part; left != 0; left >>= 1U, bit += residual.size()) number |= (left & 1U) << bit;
  }
  return number;
}

Residual residual_of(std::uint32_t number) {
  Residual residual{};
  for (std::size_t part = 0; part < residual.size(); ++part) {
    std::uint32_t gathered = 0;
    for (int bit = 0; bit < bits_in_a_residual; ++bit)
      gathered |= (number >> (residual.size() * bit + part) & 1U) << bit;
    residual[part] = unzigzag(gathered);
  }
  return residual;
}

/// As far as a residual can go. The frame's `changes` make up the rest.
Residual residual_toward(const EntityRow& row, const EntityRow& goal) {
  const auto gap = [&](Field::Field field) { return wrapping_minus(goal.fields[field], row.fields[field]); };
  return {std::clamp(gap(Field::X), -max_residual, max_residual),
          std::clamp(gap(Field::Z), -max_residual, max_residual),
          turn_between(row.fields[Field::YAW], goal.fields[Field::YAW])};
}

void apply_residual(const Residual& residual, EntityRow& row) {
  row.fields[Field::X] = wrapping_plus(row.fields[Field::X], residual[0]);
  row.fields[Field::Z] = wrapping_plus(row.fields[Field::Z], residual[1]);
  row.fields[Field::YAW] = turned_by(row.fields[Field::YAW], residual[2]);
}

CueNumbers numbers_of(const v1::Cue& cue) {
  const auto bits = [](std::int32_t value) { return static_cast<std::uint32_t>(value); };
  return {cue.number(),       cue.ticks_ago(),  bits(cue.kind()), cue.source(),     cue.target(),
          bits(cue.amount()), bits(cue.x_cm()), bits(cue.y_cm()), bits(cue.z_cm()), bits(cue.attack())};
}

void set_numbers(const CueNumbers& numbers, v1::Cue& cue) {
  const auto [number, ticks_ago, kind, source, target, amount, x, y, z, attack] = numbers;
  cue.set_number(number);
  cue.set_ticks_ago(ticks_ago);
  cue.set_kind(static_cast<v1::Cue::Kind>(kind));
  cue.set_source(source);
  cue.set_target(target);
  cue.set_amount(static_cast<std::int32_t>(amount));
  cue.set_x_cm(static_cast<std::int32_t>(x));
  cue.set_y_cm(static_cast<std::int32_t>(y));
  cue.set_z_cm(static_cast<std::int32_t>(z));
  cue.set_attack(static_cast<v1::Cue::Attack>(attack));
}

}  // namespace

void MotionPredictor::carry_on(const Stride& stride, std::uint32_t tick, EntityRow& row) const {
  const auto further = [&](std::int64_t went) { return went * (tick - tick_) / ticks_taken_; };
  row.fields[Field::X] = wrapping_plus(row.fields[Field::X], further(stride.x));
  row.fields[Field::Z] = wrapping_plus(row.fields[Field::Z], further(stride.z));
}

void MotionPredictor::learn(std::span<const EntityRow> before, std::span<const EntityRow> after,
                            std::uint32_t tick) {
  strides_.clear();
  ticks_taken_ = tick - std::exchange(tick_, tick);
  auto old = before.begin();
  for (std::size_t i = 0; i < after.size() && ticks_taken_ != 0; ++i) {
    while (old != before.end() && old->id < after[i].id) ++old;
    if (old == before.end() || old->id != after[i].id) continue;
    const Stride stride{i, wrapping_minus(after[i].fields[Field::X], old->fields[Field::X]),
                        wrapping_minus(after[i].fields[Field::Z], old->fields[Field::Z])};
    if (stride.x != 0 || stride.z != 0) strides_.push_back(stride);
  }
}

void MotionPredictor::write(std::span<const EntityRow> before, std::span<const EntityRow> after,
                            v1::Frame& frame) {
  std::vector<EntityRow> expected(before.begin(), before.end());
  frame.clear_motion();
  auto goal = after.begin();
  for (const Stride& stride : strides_) {
    EntityRow& row = expected.at(stride.row);
    while (goal != after.end() && goal->id < row.id) ++goal;
    carry_on(stride, frame.tick(), row);
    const Residual residual =
        goal != after.end() && goal->id == row.id ? residual_toward(row, *goal) : Residual();
    apply_residual(residual, row);
    frame.add_motion(number_of(residual));
  }
  write_delta(expected, after, frame);
  learn(before, after, frame.tick());
}

Result<std::vector<EntityRow>> MotionPredictor::apply(std::span<const EntityRow> before,
                                                      const v1::Frame& frame) {
  if (!frame.motion().empty() && frame.motion_size() != std::ssize(strides_))
    return malformed_frame(frame, "has motion for other entities than were moving");
  std::vector<EntityRow> expected(before.begin(), before.end());
  for (int i = 0; i < frame.motion_size(); ++i) {
    EntityRow& row = expected.at(strides_[i].row);
    carry_on(strides_[i], frame.tick(), row);
    apply_residual(residual_of(frame.motion(i)), row);
  }
  Result<std::vector<EntityRow>> after = apply_delta(expected, frame);
  if (after) learn(before, *after, frame.tick());
  return after;
}

void pack_cues(v1::Frame& frame) {
  CueNumbers last{};
  for (const v1::Cue& cue : frame.cues()) {
    const CueNumbers numbers = numbers_of(cue);
    for (std::size_t i = 0; i < numbers.size(); ++i)
      frame.add_dense_cues(wrapping_minus(numbers[i], last[i]));
    last = numbers;
  }
  frame.clear_cues();
}

Status unpack_cues(v1::Frame& frame) {
  CueNumbers numbers{};
  if (frame.dense_cues_size() % numbers.size() != 0)
    return malformed_frame(frame, "ends in the middle of a cue");
  for (auto change = frame.dense_cues().begin(); change != frame.dense_cues().end();) {
    for (std::uint32_t& number : numbers) number += *change++;
    set_numbers(numbers, *frame.add_cues());
  }
  frame.clear_dense_cues();
  return {};
}

}  // namespace packraid::wire
