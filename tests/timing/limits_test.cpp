// Each test loads one unit of the default GPU, and works out how long that unit alone must take.

#include <catch2/catch.hpp>

#include "tests/timing/bench.hpp"

namespace tilesim::test {
namespace {

/// Starting a job takes 500 cycles. Its descriptor, and filling and draining the pipeline, take up
/// to this many more.
constexpr double kStartCycles = 500;
constexpr double kFillCycles = 1000;

void check_limit(const Figures& frame, const std::string& unit, const std::string& phase,
                 double cycles, double tolerance = 0) {
  CHECK(frame.limit() == unit);
  CHECK(frame.values.at("limit.phase") == phase);
  CHECK(frame["phases." + phase] >= cycles + kStartCycles);
  CHECK(frame["phases." + phase] <= cycles * (1 + tolerance) + kStartCycles + kFillCycles);
}

Work batches_of(const GeometryBatch& batch) {
  Work work;
  work.add_geometry(1000, [&] { return batch; });
  return work;
}

/// 400 tiles, 100 for each core, of 16 warps each.
Work tiles_of(const std::vector<WarpStep>& steps, const Warp& each = {.lanes = 16}) {
  Work work;
  const ShaderWork shading = work.warps(16, steps, each);
  work.add_tiles(400, [&] { return work.tile({}, shading); });
  return work;
}

}  // namespace

TEST_CASE("vertex fetch limits many attributes, or many indices") {
  // 1000 batches x 64 vertices x 8 attributes / 4 a cycle.
  const Work attributes = batches_of({.indices = 64, .vertices = 64, .attributes = 512});
  check_limit(run(attributes), "vertex_fetch", "geometry", 128'000);
  check_limit(run(attributes, "vertex.attribute_rate=8"), "vertex_fetch", "geometry", 64'000);
  // 1000 x 384 indices / 3 a cycle.
  check_limit(run(batches_of({.indices = 384})), "vertex_fetch", "geometry", 128'000);
}

TEST_CASE("vertex shading limits a long vertex shader, and more cores share it") {
  // 1000 batches x 64 lanes x 100 multiply-adds / (32 a cycle x 4 cores).
  Work work;
  const ShaderWork shading = work.warps(4, {{.mix = {.arithmetic = 100}}});
  work.add_geometry(1000, [&] { return GeometryBatch{.vertices = 64, .shading = shading}; });
  const Figures frame = run(work);
  check_limit(frame, "arithmetic", "geometry", 50'000);
  CHECK(frame["shader.warps.vertex"] == 4000);
  check_limit(run(work, "cores=2"), "arithmetic", "geometry", 100'000);
  check_limit(run(work, "vertex.cores=1"), "arithmetic", "geometry", 200'000);
}

TEST_CASE("the clipper limits primitives that are clipped away") {
  // 1000 x (20 primitives x 1 cycle + 5 clipped x 24 cycles).
  check_limit(run(batches_of({.primitives = 20, .clipped = 5})), "clipper", "geometry", 140'000);
}

TEST_CASE("the tiler limits primitives that reach many bins") {
  // 1000 x (20 primitives x 2 cycles + 80 tests / 4 a cycle + 60 entries x 1 cycle).
  const Figures frame =
      run(batches_of({.primitives = 20, .binned = 20, .bin_tests = 80, .references = 60}));
  check_limit(frame, "tiler", "geometry", 120'000);
  CHECK(frame["units.tiler.busy"] == 120'000);
  CHECK(frame["tiler.bin_tests"] == 80'000);
}

TEST_CASE("the rasterizer limits small primitives by set-up, and hidden ones by quads") {
  const auto run_slices = [](const TileSlice& slice, const std::string& settings) {
    Work work;
    work.add_tiles(400, [&] { return work.tile(slice); });
    return run(work, settings);
  };
  // 100 tiles a core x 100 primitives x 4 cycles.
  check_limit(run_slices({.entries = 100, .primitives = 100, .blocks = 100, .quads = 100}, ""),
              "rasterizer", "fragment", 40'000);
  // 100 x 512 quads at 1 a cycle. The depth test takes 2 a cycle, and then half a quad.
  const TileSlice hidden{.primitives = 8, .blocks = 128, .quads = 512, .early_quads = 512};
  check_limit(run_slices(hidden, "depth.rate=8"), "rasterizer", "fragment", 51'200);
  check_limit(run_slices(hidden, "depth.rate=2"), "early_depth", "fragment", 102'400);
}

TEST_CASE("arithmetic limits a long fragment shader by its fullest pipe") {
  // A core shades 100 tiles x 256 lanes = 25,600.
  const auto check = [](const InstructionMix& mix, double cycles,
                        const std::string& settings = "") {
    CAPTURE(cycles, settings);
    check_limit(run(tiles_of({{.mix = mix}}), settings), "arithmetic", "fragment", cycles);
  };
  check({.arithmetic = 100}, 80'000);  // x 100 / 32
  check({.half = 100}, 80'000);
  check({.half = 100, .half_pairs = 50}, 40'000);
  check({.half = 100, .half_pairs = 50}, 80'000, "core.half_pairs=false");
  check({.half = 100}, 40'000, "core.half_rate=64");
  check({.arithmetic = 100, .half = 100}, 160'000);
  check({.simple = 60, .branches = 10}, 80'000, "core.branch_rate=8");

  // These take 100, 90 and 4 x 20 of a pipe's slots.
  const InstructionMix mixed{.arithmetic = 100, .simple = 90, .special = 20};
  check(mixed, 800 * 100);
  check(mixed, 800 * (90 + 80), "core.pipes=two");
  check(mixed, 800 * (90 + 80 + 30), "core.pipes=two core.unpaired_percent=30");
  check(mixed, 800 * (100 + 90 + 20), "core.pipes=one");
  check({.arithmetic = 100, .special = 50}, 800 * 200, "core.pipes=one");

  // x 32 / 16
  check_limit(run(tiles_of({{.mix = {.varying = 32}}})), "varying", "fragment", 51'200);
}

TEST_CASE("too few warps leave the latency of dependent instructions unhidden") {
  const Work work = tiles_of({{.mix = {.arithmetic = 100, .chain = 100}}});
  // 64 warps are enough: 25,600 lanes x 100 / 32, and then the last chain of 100 x 12 cycles.
  check_limit(run(work), "arithmetic", "fragment", 80'000, 1200 / 80'000.0);
  // 1600 warps a core, 4 at a time, x 100 x 12 cycles.
  check_limit(run(work, "core.threads=64"), "occupancy", "fragment", 480'000, 0.01);
  check_limit(run(work, "core.threads=64 core.latency=6"), "occupancy", "fragment", 240'000, 0.01);
}

TEST_CASE("the texture filter limits many samples that hit") {
  // 25,600 lanes a core x 15 samples / 4 a cycle.
  const Work work = tiles_of({{.access = Access::kTexture, .filter_quads = 60, .line_count = 4}});
  const Figures frame = run(work);
  check_limit(frame, "texture", "fragment", 96'000);
  CHECK(frame["texture.samples"] == 4 * 25'600 * 15);
  // Every tile reads the same 64 lines, which each core misses once.
  CHECK(frame["texture.l1.accesses"] == 400 * 64);
  CHECK(frame["texture.l1.misses"] == 4 * 64);
  CHECK(frame["dram.streams.texture.read_bytes"] == 64 * kLineBytes);
  check_limit(run(work, "texture.rate=2"), "texture", "fragment", 192'000);
}

TEST_CASE("blending limits many layers of a short shader") {
  // 25,600 pixels a core x 4 targets / 2 a cycle.
  check_limit(run(tiles_of({{}}, {.lanes = 16, .write_quads = 16})), "blend", "fragment", 51'200);
  // 8 samples of one target, 4 at a time.
  check_limit(run(tiles_of({{}}, {.lanes = 16, .write_quads = 32, .samples = 8})), "blend",
              "fragment", 25'600);
}

TEST_CASE("miss latency limits a texture cache that may have few misses outstanding") {
  Work work;
  const WarpStep sample{.access = Access::kTexture, .filter_quads = 4, .line_count = 1};
  work.add_tiles(100, [&] { return work.tile({}, work.warps(16, {sample})); });
  const std::string slow = "cores=1 dram.latency=932.5ns dram.rfc=0ns dram.refi=1000000ns ";
  // A miss takes 40 cycles to the L2, (40 on the bus + 932.5 + 17.5 CL + 10 of data) ns x 0.8 GHz =
  // 800 in memory, and 2 through the port. One line in 32 also opens a row. There are 1600.
  check_limit(run(work, slow + "texture.l1.misses=1"), "texture_latency", "fragment", 1600 * 842,
              0.002);
  check_limit(run(work, slow + "texture.l1.misses=4"), "texture_latency", "fragment", 400 * 842,
              0.01);
}

TEST_CASE("occupancy limits a core with too few warps to hide even a hit") {
  // One warp at a time: 1 cycle to issue, 12 for its result, 4 to the texture unit, 1 to look up,
  // 1 in its queue, 4 to filter, 32 to return, 1 to issue, 12 for the result and 1 to retire.
  const Work work =
      tiles_of({{.access = Access::kTexture, .filter_quads = 4, .line_count = 1}, {}});
  check_limit(run(work, "core.threads=16"), "occupancy", "fragment", 1600 * 69, 0.02);
}

TEST_CASE("DRAM bandwidth limits a pass that only stores tiles") {
  Work work;
  work.add_tiles(4096, [&] {
    return TileWork{.color_stores = work.keep<MemoryRange>({work.new_range(1024)})};
  });
  // 4 MiB over 64 bits at 3200 MT/s, which is 32 bytes a cycle, less 280 ns in 3904 for refresh.
  const double cycles = 4096 * 1024 / 32.0 / (1 - 280.0 / 3904);
  const auto check = [&](const std::string& settings, double scale) {
    const Figures frame = run(work, settings);
    CHECK(frame.limit() == "dram");
    CHECK(frame["cycles"] == Approx(scale * cycles).epsilon(0.03));
    CHECK(frame["dram.streams.color.write_bytes"] == 4096 * 1024);
    CHECK(frame["dram.streams.color.read_bytes"] == 0);
  };
  check("", 1);
  check("cores=16", 1);
  check("dram.rate=1600MT/s", 2);
  check("dram.channels=1", 4);
  check("clock=1600MHz", 2);
  // 4 MiB at 8 bytes a cycle.
  CHECK(run(work, "bus.width=8B").limit() == "bus_write");
  CHECK(run(work, "bus.width=8B")["cycles"] == Approx(524'288).epsilon(0.01));
  CHECK(run(work, "l2.rate=4B l2.slices=2").limit() == "l2");
  CHECK(run(work, "l2.rate=4B l2.slices=2")["cycles"] == Approx(524'288).epsilon(0.01));
  CHECK(run(work, "l2.rate=4B l2.slices=4")["cycles"] == Approx(262'144).epsilon(0.01));
  // A display takes a quarter of the peak, and turning round for it some more.
  const Figures shared = run(work, "display.bytes=64000000B display.rate=100Hz");
  CHECK(shared["dram.display_bytes"] == Approx(8 * shared["cycles"]).epsilon(0.01));
  const double least = cycles / (1 - 0.25 * cycles / 131'072);
  CHECK(shared["cycles"] > least);
  CHECK(shared["cycles"] < 1.2 * least);
  // Without DRAM in the way, four cores store 16 bytes a cycle each.
  check_limit(run(work, "dram.ideal=true bus.ideal=true"), "tile_store", "fragment", 65'536);
  check_limit(run(work, "l2.ideal=true"), "tile_store", "fragment", 65'536);
  // One core stores 16 bytes a cycle, and its port may be narrower still.
  check_limit(run(work, "cores=1"), "tile_store", "fragment", 262'144);
  check_limit(run(work, "cores=1 l2.port_rate=4B"), "l2_port", "fragment", 1'040'000, 0.01);
}

TEST_CASE("a large tile is stored as quickly as small ones") {
  // 1 MiB at 16 bytes a cycle.
  Work work;
  work.add_tiles(4, [&] {
    return TileWork{.color_stores = work.keep<MemoryRange>({work.new_range(256 * kKiB)})};
  });
  check_limit(run(work, "cores=1"), "tile_store", "fragment", 65'536);
}

}  // namespace tilesim::test
