#include "models/functional/simd/footprints.hpp"
#include "models/functional/simd/sample_point.hpp"
#include "models/functional/simd/tap.hpp"
#include "models/functional/simd/texel_pair.hpp"

HWY_BEFORE_NAMESPACE();
namespace tilesim::HWY_NAMESPACE {
namespace {

using shader::Op;
namespace operand = shader::operand;

constexpr uint32_t kVectors = kBatchLanes / kWidth;

/// The numbers of the vectors that have any of `lanes`.
HWY_INLINE SetBits vectors_of(LaneMask lanes) {
  uint32_t vectors = 0;
#pragma GCC unroll 16
  for (uint32_t i = 0; i < kVectors; ++i) {
    vectors |= static_cast<uint32_t>(((lanes >> (i * kWidth)) & kVectorBits) != 0) << i;
  }
  return SetBits(vectors);
}

/// The last two are one filter on a 2D image that repeats or is clamped, with no offset.
enum class Case : uint8_t { kAny, kLinear, kNearest };

/// Filters for a batch. Each step is taken for every vector before the next, so that the host can
/// overlap their long chains of dependent instructions.
template <Case kCase>
class Filter {
 public:
  HWY_INLINE Filter(const AccessCall& call, const Texture& texture, const Sampler& sampler,
                    bool has_border)
      : call_(call),
        texture_(texture),
        sampler_(sampler),
        has_border_(has_border),
        one_image_(texture.levels == 1 && !call.has(operand::kLayer) &&
                   sampler.max_anisotropy <= 1),
        filter_(call, texture, sampler, has_border),
        footprints_(call, texture, Access::kTexture) {}

  HWY_INLINE void run() {
    for (const uint32_t i : vectors_of(call_.active)) {
      Lanes& lanes = vectors_[i];
      one_image() ? lanes.point.read_coordinates(call_, i * kWidth)
                  : lanes.point.find(call_, texture_, sampler_, i * kWidth);
      lanes.sum = {real(0), real(0), real(0), real(0)};
    }
    filter_level(0);
    if (sampler_.mipmap_mode == VK_SAMPLER_MIPMAP_MODE_LINEAR && texture_.levels > 1) {
      filter_level(1);
    }
    const TapFilter::Results results = filter_.results();
    for (const uint32_t i : vectors_of(call_.active)) results.store(i * kWidth, vectors_[i].sum);
  }

 private:
  static constexpr bool kPlain = kCase != Case::kAny;

  struct Lanes {
    SamplePoint point;
    Level level;
    SliceMap slice;
    F weight;  ///< Of each tap at this level.
    Tap tap;
    Color sum;
  };

  [[nodiscard]] HWY_INLINE bool gathers() const { return !kPlain && call_.op == Op::kGather; }
  /// Every lane takes one tap from the same level and slice, as in most passes over a screen.
  [[nodiscard]] HWY_INLINE bool one_image() const { return kPlain && one_image_; }
  [[nodiscard]] HWY_INLINE bool cube() const { return !kPlain && call_.code.info.cube; }
  [[nodiscard]] HWY_INLINE uint32_t dimensions() const {
    return kPlain ? 2 : call_.code.info.dimensions;
  }

  /// This and the next return the lanes that read the level.
  HWY_INLINE LaneMask choose_only_level() {
    const Level level(texture_, whole(0));
    const SliceMap slice(texture_, level, whole(texture_.first_layer * texture_.samples));
    for (const uint32_t i : vectors_of(call_.active)) {
      vectors_[i].weight = real(1);
      vectors_[i].level = level;
      vectors_[i].slice = slice;
    }
    return call_.active;
  }

  HWY_INLINE LaneMask choose_levels(uint32_t step) {
    LaneMask used = 0;
    for (const uint32_t i : vectors_of(call_.active)) {
      Lanes& lanes = vectors_[i];
      const SamplePoint& point = lanes.point;
      const F level = snap_to_weight(point.level);
      const F finer = hn::Floor(level);
      const F share = step == 0 ? real(1) - (level - finer) : level - finer;
      used |= LaneMask{to_bits(as_m(share > real(0)))} << (i * kWidth);
      lanes.weight = share * point.spacing;
      const I index = hn::Min(to_i_unchecked(finer) + bits(step), whole(texture_.levels - 1));
      lanes.level = Level(texture_, index);
      lanes.slice = SliceMap(texture_, lanes.level, slice_of(point, point.face));
    }
    return used & call_.active;
  }

  /// The finer level of the two, or with a `step` of 1 the coarser.
  HWY_INLINE void filter_level(uint32_t step) {
    LaneMask used = one_image() ? choose_only_level() : choose_levels(step);
    for (uint32_t tap = 0; used != 0; ++tap) {
      for (uint32_t layer = 0; layer < (dimensions() == 3 ? 2 : 1); ++layer) {
        filter_tap(used, tap, layer);
      }
      if (sampler_.max_anisotropy <= 1) break;
      LaneMask more = 0;
      for (const uint32_t i : vectors_of(used)) {
        more |= LaneMask{to_bits(as_m(to_f(bits(tap + 1)) < vectors_[i].point.taps))}
                << (i * kWidth);
      }
      used &= more;
    }
  }

  HWY_INLINE void filter_tap(LaneMask used, uint32_t tap, uint32_t layer) {
    const SetBits vectors = vectors_of(used);
    for (const uint32_t i : vectors) {
      locate(vectors_[i], i * kWidth, to_mask(used >> (i * kWidth)), tap, layer);
    }
    for (const uint32_t i : vectors) vectors_[i].tap.fetch(texture_);
    footprints_.end_round();
    for (const uint32_t i : vectors) filter_.add(vectors_[i].tap, i * kWidth, vectors_[i].sum);
  }

  [[nodiscard]] HWY_INLINE I slice_of(const SamplePoint& point, I face) const {
    return cube() ? point.slice + hn::Min(face, whole(texture_.layers - 1)) : point.slice;
  }

  [[nodiscard]] HWY_INLINE TexelPair pair(const Lanes& lanes, uint32_t lane, uint32_t axis,
                                          uint32_t tap, I size, VkSamplerAddressMode mode) const {
    const SamplePoint& point = lanes.point;
    F at = point.at[axis];
    if (axis < 2 && sampler_.max_anisotropy > 1) {
      const F along = hn::MulAdd(to_f(bits(tap)) + real(0.5F), point.spacing, real(-0.5F));
      at = hn::MulAdd(along, point.axis[axis], at);
    }
    if (kCase == Case::kLinear) return {at, size, mode == VK_SAMPLER_ADDRESS_MODE_REPEAT};
    if (kCase == Case::kNearest) return {at * to_f(size), size, to_mask(0), mode, false};
    F position = sampler_.unnormalized ? at : at * to_f(size);
    if (call_.has(operand::kOffset)) {
      position = position + to_f(load_i(call_[operand::kOffset + axis] + lane));
    }
    if (cube()) {
      // The border's texels then come from the next face.
      mode = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER;
      position = clamp(position, real(0), to_f(size) * real(1 - 0x1p-24F));
    }
    if (axis >= dimensions()) return {};
    return {position, size, point.linear, mode, !gathers()};
  }

  /// Works out a tap, and records its lines.
  HWY_INLINE void locate(Lanes& lanes, uint32_t lane, M used, uint32_t number, uint32_t layer) {
    const Level& level = lanes.level;
    const TexelPair x = pair(lanes, lane, 0, number, level.width, sampler_.address_u);
    const TexelPair y = pair(lanes, lane, 1, number, level.height, sampler_.address_v);
    F weight = lanes.weight;
    if (kCase == Case::kNearest) {
      lanes.tap.first_only = true;
      lanes.tap.weights[0] = select(used, weight, real(0));
      lanes.tap.offsets[0] =
          lanes.slice.row_offset(y.index[0]) + x.index[0] * bits(texture_.codec.bytes);
      footprints_.add(lane, used, lanes.slice.line(*texture_.grid, level, x.index[0], y.index[0]));
      return;
    }
    I depth_side = whole(0);
    if (dimensions() == 3) {
      const I depth = level_size(texture_.grid->extent.depth, level.number);
      const TexelPair z = pair(lanes, lane, 2, number, depth, sampler_.address_w);
      lanes.slice = SliceMap(texture_, level, z.index[layer]);
      weight = weight * (layer == 0 ? real(1) - z.fraction : z.fraction);
      depth_side = z.side[layer];
      if (layer != 0) used = hn::And(used, lanes.point.linear);
    }
    Tap& tap = lanes.tap;
    weigh(tap, x, y, select(used, weight, real(0)));
    for (size_t i = 0; i < 4 && !kPlain && (has_border_ || cube()); ++i) {
      tap.in_border[i] = (x.side[i % 2] | y.side[i / 2] | depth_side) != whole(0);
    }
    if (cube() && any(hn::Or(tap.in_border[0], tap.in_border[3]))) {
      record(lanes, lane, used, x, y, locate_across_seams(lanes, x, y));
      return;
    }
    const TexelGrid& grid = *texture_.grid;
    const I bytes = bits(texture_.codec.bytes);
    const std::array offsets{x.index[0] * bytes, x.index[1] * bytes};
    const std::array cells{cell_of(x.index[0], grid.cell.width),
                           cell_of(x.index[1], grid.cell.width)};
    Footprints::Corners lines;
#pragma GCC unroll 2
    for (size_t row = 0; row < 2; ++row) {
      const I offset = lanes.slice.row_offset(y.index[row]);
      const I cell = lanes.slice.row_cell(grid, y.index[row]);
      tap.offsets[2 * row] = offset + offsets[0];
      tap.offsets[2 * row + 1] = offset + offsets[1];
      lines[2 * row] = lanes.slice.line(grid, level, cell + cells[0]);
      lines[2 * row + 1] = lanes.slice.line(grid, level, cell + cells[1]);
    }
    record(lanes, lane, used, x, y, lines);
  }

  HWY_INLINE void weigh(Tap& tap, const TexelPair& x, const TexelPair& y, F weight) const {
    const F bottom = weight * y.fraction;
    const F top = weight - bottom;
    const F top_right = top * x.fraction;
    const F bottom_right = bottom * x.fraction;
    tap.weights = {top - top_right, top_right, bottom - bottom_right, bottom_right};
    if (gathers()) tap.weights = {weight, weight, weight, weight};
    tap.first_only = !gathers() && !any(as_m(x.fraction + y.fraction > real(0)));
  }

  HWY_NOINLINE Footprints::Corners locate_across_seams(Lanes& lanes, const TexelPair& x,
                                                       const TexelPair& y) const {
    Footprints::Corners lines;
    for (size_t i = 0; i < 4; ++i) {
      I column = x.index[i % 2] + x.side[i % 2];
      I row = y.index[i / 2] + y.side[i / 2];
      I face = lanes.point.face;
      cross_seam(lanes.level.width, column, row, face);
      row = hn::Min(row, lanes.level.height - whole(1));
      const SliceMap slice(texture_, lanes.level, slice_of(lanes.point, face));
      lanes.tap.offsets[i] = slice.row_offset(row) + column * bits(texture_.codec.bytes);
      lines[i] = slice.line(*texture_.grid, lanes.level, column, row);
    }
    return lines;
  }

  HWY_INLINE void record(const Lanes& lanes, uint32_t lane, M used, const TexelPair& x,
                         const TexelPair& y, const Footprints::Corners& lines) {
    if (!kPlain && !any(lanes.point.linear)) {
      footprints_.add(lane, used, lines[0]);
      return;
    }
    const TexelGrid& grid = *texture_.grid;
    M straddles = used;
    if (grid.cell_lines != nullptr) {
      straddles = hn::Or(crosses(x, look_up(grid.tile_width, lanes.level.number)),
                         crosses(y, look_up(grid.tile_height, lanes.level.number)));
    }
    footprints_.add(lane, used, lines, grid.cell_lines != nullptr ? &straddles : nullptr);
  }

  static HWY_INLINE M crosses(const TexelPair& pair, I tile_side) {
    const F inverse = real(1) / to_f(tile_side);
    return divide(pair.index[0], inverse) != divide(pair.index[1], inverse);
  }

  const AccessCall& call_;
  const Texture& texture_;
  const Sampler& sampler_;
  const bool has_border_;
  const bool one_image_;
  const TapFilter filter_;
  Footprints footprints_;
  std::array<Lanes, kVectors> vectors_;
};

template <Case kCase>
HWY_NOINLINE void filter_batch(const AccessCall& call, const Texture& texture,
                               const Sampler& sampler, bool has_border) {
  Filter<kCase>(call, texture, sampler, has_border).run();
}

bool is_plain(const AccessCall& call, const Texture& texture, const Sampler& sampler) {
  const auto plain = [](VkSamplerAddressMode mode) {
    return mode == VK_SAMPLER_ADDRESS_MODE_REPEAT || mode == VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
  };
  return call.op == Op::kSample && call.code.info.dimensions == 2 && !call.code.info.cube &&
         !call.has(operand::kOffset) && !sampler.unnormalized && !texture.codec.integer() &&
         sampler.min_filter == sampler.mag_filter && plain(sampler.address_u) &&
         plain(sampler.address_v);
}

void query_lod(const AccessCall& call, const Texture& texture, const Sampler& sampler) {
  call.recorder->begin_access(call.active, Access::kTexture, call.code.joins_previous);
  for (const uint32_t i : vectors_of(call.active)) {
    SamplePoint point;
    point.find(call, texture, sampler, i * kWidth);
    store(point.level, call.result(0) + i * kWidth);
    store(point.lod, call.result(1) + i * kWidth);
  }
}

}  // namespace

void filter_texture(const AccessCall& call, const Texture& texture, const Sampler& sampler) {
  if (texture.grid->extent.width > kMaxImageSide) fail("a shader filters a texel buffer");
  const shader::AccessInfo& info = call.code.info;
  const std::array modes{sampler.address_u, sampler.address_v, sampler.address_w};
  const bool has_border = !info.cube && std::count(modes.begin(), modes.begin() + info.dimensions,
                                                   VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER) != 0;
  if (call.op == Op::kQueryLod) {
    query_lod(call, texture, sampler);
  } else if (!is_plain(call, texture, sampler)) {
    filter_batch<Case::kAny>(call, texture, sampler, has_border);
  } else if (sampler.min_filter == VK_FILTER_LINEAR) {
    filter_batch<Case::kLinear>(call, texture, sampler, false);
  } else {
    filter_batch<Case::kNearest>(call, texture, sampler, false);
  }
}

void sample(const Texture& texture, const Sampler& sampler, const shader::AccessCode& access,
            uint32_t* registers) {
  filter_texture({Op::kSample, access, registers, first_lanes(kBatchLanes), 0, nullptr}, texture,
                 sampler);
}

}  // namespace tilesim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
