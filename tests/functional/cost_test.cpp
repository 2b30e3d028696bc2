#include <catch2/catch.hpp>

#include "models/functional/shader/program.hpp"
#include "tests/functional/bench.hpp"

namespace tilesim::test {
namespace {

/// Simple instructions that end every fragment shader.
constexpr int kEnding = 2;

shader::Program program_of(const std::string& body) {
  return shader::compile(compile("frag", R"(
    #extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
    layout(location = 0) in vec4 value;
    layout(location = 0) out vec4 color;
    layout(push_constant) uniform Constants { int count; float scale; };
    void main() {)" + body + "}"),
                         {shader::Stage::kFragment});
}

/// Of one class, with each block counted once.
int instructions(const std::string& body, uint16_t InstructionMix::*kind) {
  int count = 0;
  for (const shader::CodeBlock& block : program_of(body).body.blocks) count += block.tail.*kind;
  return count;
}

}  // namespace

TEST_CASE("the chain is the longest run of instructions that depend on each other") {
  // An interpolation begins each of these, and the hand-over to the blender ends it.
  const auto chain = [](const std::string& body) {
    return instructions(body, &InstructionMix::chain) - 2;
  };
  CHECK(chain("color = value * scale;") == 1);
  CHECK(chain("color = vec4(value.x * value.y * value.z * value.w);") == 3);
  CHECK(chain("color = vec4((value.x * value.y) * (value.z * value.w));") == 2);
  CHECK(chain("color = vec4(-abs(value.x) * value.y, sqrt(value.z * value.w), 0, 0);") == 3);
}

TEST_CASE("16-bit vectors pair their components, and a chain of scalars cannot") {
  const std::string vector = "f16vec3 v = f16vec3(value); color = vec4(v * v, 1);";
  CHECK(instructions(vector, &InstructionMix::half) == 3);
  CHECK(instructions(vector, &InstructionMix::half_pairs) == 1);
  CHECK(instructions(vector, &InstructionMix::varying) == 2);
  CHECK(instructions(vector, &InstructionMix::simple) == kEnding);

  const std::string chain = "float16_t x = float16_t(value.x); color = vec4(x * x * x * x);";
  CHECK(instructions(chain, &InstructionMix::half) == 3);
  CHECK(instructions(chain, &InstructionMix::half_pairs) == 0);
}

TEST_CASE("16-bit instructions that read the same registers pair, though they are apart") {
  const auto pairs = [](const std::string& second) {
    return instructions(
        "f16vec2 v = f16vec2(value); color = vec4(fract(v.x * 2.hf), fract(" + second + "), 0, 1);",
        &InstructionMix::half_pairs);
  };
  CHECK(pairs("v.x * 3.hf") == 2);  // The multiplies, and fract's subtractions.
  CHECK(pairs("v.x * v.y") == 0);
  CHECK(pairs("fract(v.x * 2.hf) * 2.hf") == 0);
}

TEST_CASE("pow takes the instructions that Mesa 22.3 gives a Mali") {
  const std::string full = "color = vec4(pow(value.x, scale));";
  CHECK(instructions(full, &InstructionMix::arithmetic) == 3);
  CHECK(instructions(full, &InstructionMix::simple) == kEnding + 3);
  CHECK(instructions(full, &InstructionMix::special) == 2);
  const std::string half = "color = vec4(pow(float16_t(value.x), 10.hf));";
  CHECK(instructions(half, &InstructionMix::simple) == kEnding + 5);
}

TEST_CASE("16-bit values take half the registers") {
  CHECK(program_of("color = value * value;").live_registers == 4);
  CHECK(program_of("f16vec4 v = f16vec4(value); color = vec4(v * v);").live_registers == 2);
}

TEST_CASE("divisions share a reciprocal, and a uniform one is free") {
  CHECK(instructions("color = value / value.w;", &InstructionMix::special) == 1);
  CHECK(instructions("color = value / scale;", &InstructionMix::special) == 0);
}

TEST_CASE("a short loop with a constant count costs only its body") {
  const auto loop = [](const std::string& end, const std::string& more = "") {
    return "color = value; for (int i = 0; i < " + end + "; ++i) { color *= float(i);" + more + "}";
  };
  CHECK(instructions(loop("32"), &InstructionMix::branches) == 0);
  CHECK(instructions(loop("32"), &InstructionMix::simple) == kEnding);
  CHECK(instructions(loop("32"), &InstructionMix::arithmetic) == 4);
  CHECK(instructions(loop("4", "if (color.x > 1) break;"), &InstructionMix::branches) == 1);
  for (const std::string end : {"33", "count"}) {
    CHECK(instructions(loop(end), &InstructionMix::branches) == 2);
    CHECK(instructions(loop(end), &InstructionMix::simple) ==
          kEnding + 3);  // Compare, convert, add.
  }
}

}  // namespace tilesim::test
