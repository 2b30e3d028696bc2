#include "models/functional/immediate/pixel_log.hpp"
#include "models/functional/simd/depth_stencil.hpp"
#include "models/functional/simd/entry_points.hpp"

HWY_BEFORE_NAMESPACE();
namespace tilesim::HWY_NAMESPACE {
namespace {

/// The place of each of a block's lanes.
alignas(64) constexpr std::array<int32_t, kBlockPixels> kLaneColumn{0, 1, 0, 1, 2, 3, 2, 3,
                                                                    0, 1, 0, 1, 2, 3, 2, 3};
alignas(64) constexpr std::array<int32_t, kBlockPixels> kLaneRow{0, 0, 1, 1, 0, 0, 1, 1,
                                                                 2, 2, 3, 3, 2, 2, 3, 3};
/// The lanes in a block's first n columns, and in its first n rows.
constexpr std::array<uint32_t, 5> kFirstColumns{0, 0x0505, 0x0F0F, 0x5F5F, 0xFFFF};
constexpr std::array<uint32_t, 5> kFirstRows{0, 0x0033, 0x00FF, 0x33FF, 0xFFFF};
constexpr size_t kBlockVectors = kBlockPixels / kWidth;

HWY_INLINE uint32_t lanes_between(const std::array<uint32_t, 5>& first, int32_t low, int32_t high) {
  return first[std::min(high + 1, kBlockSide)] & ~first[std::max(low, 0)];
}

struct BlockMemory {
  uint32_t* first;
  uint32_t plane_words;
  [[nodiscard]] HWY_INLINE I load(uint32_t word) const {
    return load_i(first + size_t{word} * plane_words);
  }
  HWY_INLINE void store(uint32_t word, I value) const {
    HWY_NAMESPACE::store(value, first + size_t{word} * plane_words);
  }
};

/// Walks one primitive's blocks within one tile.
template <bool kMultisample>
class Rasterizer {
 public:
  HWY_INLINE Rasterizer(TileState& tile, const Primitive& primitive)
      : tile_(tile),
        primitive_(primitive),
        draw_(*primitive.draw),
        box_(primitive.bounds & tile.box),
        samples_(sample_positions(kMultisample ? draw_.samples : 1)),
        sample_mask_(draw_.linked->pipeline.multisample.mask),
        tests_early_(draw_.test.attachment != nullptr && draw_.order != TestOrder::kLate) {}

  HWY_INLINE void run() {
    find_crossing_edges();
    for (int32_t y = box_.top & ~3; y <= box_.bottom; y += kBlockSide) {
      const uint32_t rows = lanes_between(kFirstRows, box_.top - y, box_.bottom - y);
      for (int32_t x = box_.left & ~3; x <= box_.right; x += kBlockSide) {
        visit_block(x, y, rows & lanes_between(kFirstColumns, box_.left - x, box_.right - x));
      }
    }
    Counts& counts = tile_.counts[draw_.index];
    counts[Count::kRasterized] += rasterized_;
    counts[Count::kKilledCoarse] += rasterized_ - tested_;
    counts[Count::kKilledEarly] += tested_ - passed_;
  }

 private:
  /// Keeps the edges that pass through the box.
  HWY_INLINE void find_crossing_edges() {
    const int32_t inset = sample_inset(samples_.size());
    const int64_t left = box_.left * kSubpixels + inset;
    const int64_t top = box_.top * kSubpixels + inset;
    const int64_t width = (box_.right - box_.left + 1) * kSubpixels - 2 * inset;
    const int64_t height = (box_.bottom - box_.top + 1) * kSubpixels - 2 * inset;
    for (size_t i = 0; i < primitive_.edge_count; ++i) {
      const Edge& edge = primitive_.edges[i];
      const int64_t corner = edge.a * left + edge.b * top + edge.c;
      edges_[edge_count_] = edge;
      for (size_t v = 0; v < kBlockVectors; ++v) {
        steps_[edge_count_][v] = load_i(&kLaneColumn[v * kWidth]) * whole(edge.a) +
                                 load_i(&kLaneRow[v * kWidth]) * whole(edge.b);
      }
      edge_count_ +=
          corner + std::min(edge.a, 0) * width + std::min(edge.b, 0) * height < 0 ? 1 : 0;
    }
  }

  /// Whole pixels change an edge function by multiples of 256, so its low bits can be dropped.
  [[nodiscard]] HWY_INLINE uint32_t covered(int32_t x, int32_t y, SamplePosition sample,
                                            uint32_t lanes) const {
    for (size_t i = 0; i < edge_count_; ++i) {
      const Edge& edge = edges_[i];
      const int64_t corner = int64_t{edge.a} * (x * kSubpixels + sample.x) +
                             int64_t{edge.b} * (y * kSubpixels + sample.y) + edge.c;
      const auto needed = static_cast<int32_t>(
          std::clamp<int64_t>(-(corner >> kSubpixelBits), INT32_MIN, INT32_MAX));
      for (size_t v = 0; v < kBlockVectors; ++v)
        lanes &= ~(to_bits(steps_[i][v] < whole(needed)) << (v * kWidth));
    }
    return lanes;
  }

  [[nodiscard]] HWY_INLINE uint32_t test_early(int32_t x, int32_t y, uint32_t offset,
                                               uint32_t sample, uint32_t lanes) const {
    uint32_t passed = 0;
    for (uint32_t lane = 0; lane < kBlockPixels; lane += kWidth) {
      const F z = depth_at(
          primitive_, to_f(load_i(&kLaneColumn[lane]) + whole(x - primitive_.origin[0])),
          to_f(load_i(&kLaneRow[lane]) + whole(y - primitive_.origin[1])), samples_[sample]);
      const BlockMemory memory{tile_.plane(*draw_.test.attachment, sample, 0) + offset + lane,
                               tile_.plane_words};
      passed |= to_bits(test_depth_stencil(draw_.test, primitive_.front, z, to_mask(lanes >> lane),
                                           draw_.order == TestOrder::kEarly, memory))
                << lane;
    }
    return passed;
  }

  HWY_INLINE void visit_block(int32_t x, int32_t y, uint32_t in_box) {
    const uint32_t offset =
        tile_.first_pixel + (y - tile_.y) * tile_.size.width + (x - tile_.x) * kBlockSide;
    const uint32_t sample_count = kMultisample ? samples_.size() : 1;
    std::array<uint32_t, kMultisample ? kMaxSamples : 1> lanes;
    uint32_t pixels = 0;
    for (uint32_t sample = 0; sample < sample_count; ++sample) {
      const bool masked = ((sample_mask_ >> sample) & 1U) == 0;
      pixels |= lanes[sample] = masked ? 0 : covered(x, y, samples_[sample], in_box);
    }
    if (pixels == 0) return;
    TileSlice& slice = tile_.slice;
    ++slice.blocks;
    slice.fragments += std::popcount(pixels);
    rasterized_ += std::popcount(pixels);
    if (draw_.tests_coarse_depth && tile_.tiler->coarse_depth.hides(primitive_, x, y)) return;
    tested_ += std::popcount(pixels);
    const uint32_t quads = std::popcount(quads_of(pixels));
    slice.quads += quads;
    if (tests_early_) {
      slice.early_quads += quads;
      pixels = 0;
      for (uint32_t sample = 0; sample < sample_count; ++sample) {
        if (lanes[sample] != 0)
          pixels |= lanes[sample] = test_early(x, y, offset, sample, lanes[sample]);
      }
      if (tile_.pixel_log != nullptr) log_depth(offset, x | y << 16U, pixels != 0);
    }
    passed_ += std::popcount(pixels);
    if (pixels == 0 || !draw_.shades) return;

    std::array<uint32_t, 4> coverage{};
    for (uint32_t sample = 0; sample < sample_count; ++sample) {
#pragma GCC unroll 4
      for (uint32_t quad = 0; quad < 4; ++quad)
        coverage[quad] |= ((lanes[sample] >> (4 * quad)) & 15U) << (4 * sample);
    }
    const uint32_t turns = kMultisample && draw_.per_sample ? sample_count : 1;
    for (uint32_t turn = 0; turn < turns; ++turn) {
      queue(x | y << 16U, offset, coverage, turns == 1 ? ~0U : 15U << (4 * turn));
    }
  }

  void log_depth(uint32_t offset, uint32_t position, bool passed) const {
    const bool writes = draw_.order == TestOrder::kEarly &&
                        (draw_.writes_stencil || (passed && draw_.test.depth_write));
    tile_.pixel_log->add(*draw_.test.attachment, offset, position,
                         PixelAccess::kRead | (writes ? PixelAccess::kWrite : 0));
  }

  HWY_INLINE void queue(uint32_t position, uint32_t offset, const std::array<uint32_t, 4>& coverage,
                        uint32_t samples) {
    constexpr std::array<uint32_t, 4> kQuadPositions{0, 2, 2U << 16U, 2 | 2U << 16U};
    if (draw_.defers) {
      for (uint32_t quad = 0; quad < 4; ++quad) {
        if ((coverage[quad] & samples) == 0) continue;
        tile_.hidden.add(tile_, {&primitive_, offset + kQuadLanes * quad,
                                 position + kQuadPositions[quad], coverage[quad] & samples});
      }
      return;
    }
    if (tile_.fetched != &primitive_) tile_.fetch_varyings(primitive_);
    QuadQueue& quads = tile_.quads;
    uint32_t count = quads.count;
#pragma GCC unroll 4
    for (uint32_t quad = 0; quad < 4; ++quad) {
      quads.offset[count] = offset + kQuadLanes * quad;
      quads.position[count] = position + kQuadPositions[quad];
      quads.coverage[count] = coverage[quad] & samples;
      quads.primitive[count] = &primitive_;
      count += (coverage[quad] & samples) != 0 ? 1 : 0;
    }
    quads.count = count;
    if (count >= kBatchQuads) shade(tile_);
  }

  TileState& tile_;
  const Primitive& primitive_;
  const DrawContext& draw_;
  const PixelBox box_;
  const std::span<const SamplePosition> samples_;
  const uint32_t sample_mask_;
  const bool tests_early_;
  uint32_t rasterized_ = 0;
  uint32_t tested_ = 0;
  uint32_t passed_ = 0;
  size_t edge_count_ = 0;
  std::array<Edge, 4> edges_;
  std::array<std::array<I, kBlockVectors>, 4> steps_;
};

}  // namespace

void rasterize(TileState& tile, const Primitive& primitive) {
  if (primitive.draw->samples == 1) {
    Rasterizer<false>(tile, primitive).run();
  } else {
    Rasterizer<true>(tile, primitive).run();
  }
}

}  // namespace tilesim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
