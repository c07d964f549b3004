#include <cmath>

#include "scripting/api/topics/topics.hpp"

namespace packraid::scripting::api {
namespace {

/// Keeps every vector finite, so that an error names the line that made the bad number.
int give_vector(Call& call, const Vector& value) {
  if (!std::isfinite(value.x) || !std::isfinite(value.y) || !std::isfinite(value.z)) {
    call.refuse("the result is not finite (was something divided by 0?)");
  }
  return call.give(value);
}

int make_vector(Call& call) {
  if (call[0].type() != LUA_TNUMBER && !call[1].given()) return call.give(call[0].vector());
  return call.give(Vector{call[0].number(), call[1].number(), call[2].number()});
}

template <int sign>
int add_vectors(Call& call) {
  const Vector left = call[0].vector();
  return give_vector(call, left + call[1].vector() * double{sign});
}

int multiply_vector(Call& call) {
  const std::size_t factor = call[0].type() == LUA_TNUMBER ? 0 : 1;
  const double times = call[factor].number();
  return give_vector(call, call[1 - factor].vector() * times);
}

int divide_vector(Call& call) {
  const Vector left = call[0].vector();
  return give_vector(call, left / call[1].number());
}

int compare_vectors(Call& call) {
  const Vector* left = object_at<Vector>(call.run.lua, 1);
  const Vector* right = object_at<Vector>(call.run.lua, 2);
  return call.give(left != nullptr && right != nullptr && *left == *right);
}

int normalize_vector(Call& call) {
  const double length = glm::length(call.self<Vector>());
  return give_vector(call, length > 0 ? call.self<Vector>() / length : Vector{});
}

template <int axis>
int vector_part(Call& call) {
  return call.give(call.self<Vector>()[axis]);
}

}  // namespace

void describe_vectors(Table& api) {
  api[ClassId::globals].functions.push_back({"vec",
                                             {{"x", "number|Point"}, {"y", "number?"}, {"z", "number?"}},
                                             {"Vec"},
                                             "Makes a vector from three numbers, or from any one point.",
                                             make_vector});
  api.aliases.push_back({"Point", "Vec|Entity|string|number[]|{x: number, y: number, z: number}",
                         "A vector, an entity for its position, the name of one of the level's markers, "
                         "`{1, 0, 2}` or `{x = 1, y = 0, z = 2}`."});
  Class& vec =
      api.define(ClassId::vec, {.name = "Vec",
                                .variable = "vec",
                                .doc = "A point or a direction, in metres, with Y up. It never changes: "
                                       "operators and methods give new ones."});
  vec.properties = {{.name = "x", .type = "number", .doc = "Along the ground.", .read = vector_part<0>},
                    {.name = "y", .type = "number", .doc = "Up.", .read = vector_part<1>},
                    {.name = "z", .type = "number", .doc = "Along the ground.", .read = vector_part<2>}};
  vec.functions = {
      {"length",
       {},
       {"number"},
       "How long it is.",
       [](Call& call) { return call.give(glm::length(call.self<Vector>())); }},
      {"normalized", {}, {"Vec"}, "The same direction with length 1. Zero stays zero.", normalize_vector},
      {"distance",
       {{"other", "Point"}},
       {"number"},
       "In a straight line.",
       [](Call& call) { return call.give(glm::distance(call.self<Vector>(), call[0].vector())); }},
      {"dot",
       {{"other", "Point"}},
       {"number"},
       "The dot product.",
       [](Call& call) { return call.give(glm::dot(call.self<Vector>(), call[0].vector())); }},
      {"flat",
       {},
       {"Vec"},
       "The same with `y` at 0.",
       [](Call& call) { return call.give(Vector{call.self<Vector>().x, 0, call.self<Vector>().z}); }},
  };
  const std::vector<Parameter> with_point{{"the left side", "Vec"}, {"the right side", "Point"}};
  const std::vector<Parameter> with_number{{"the left side", "Vec"}, {"the right side", "number"}};
  vec.operators = {
      {"add", with_point, {"Vec"}, "a + b", add_vectors<1>},
      {"sub", with_point, {"Vec"}, "a - b", add_vectors<-1>},
      {"mul", with_number, {"Vec"}, "a * 2", multiply_vector},
      {"div", with_number, {"Vec"}, "a / 2", divide_vector},
      {"unm",
       {{"it", "Vec"}},
       {"Vec"},
       "-a",
       [](Call& call) { return call.give(Vector{} - call[0].vector()); }},
      {"eq", with_point, {}, "a == b", compare_vectors},
  };
}

}  // namespace packraid::scripting::api
