#pragma once

#include "models/functional/simd/address.hpp"
#include "models/functional/simd/cube.hpp"
#include "models/functional/simd/entry_points.hpp"

HWY_BEFORE_NAMESPACE();
namespace tilesim::HWY_NAMESPACE {

constexpr float kMaxAnisotropy = 16;

/// Where a vector of lanes samples, and at what level of detail.
struct SamplePoint {
  /// Leaves all the other members unset.
  HWY_INLINE void read_coordinates(const AccessCall& call, uint32_t lane) {
    at = direction_at(call, shader::operand::kCoordinate, lane);
  }

  HWY_INLINE void find(const AccessCall& call, const Texture& texture, const Sampler& sampler,
                       uint32_t lane) {
    namespace operand = shader::operand;
    read_coordinates(call, lane);
    face = whole(0);
    taps = spacing = real(1);
    axis = {real(0), real(0)};
    const bool cube = call.code.info.cube;
    const int32_t layers = cube ? std::max(texture.layers / 6, 1) : texture.layers;
    slice = whole(texture.first_layer * texture.samples);
    if (call.has(operand::kLayer)) {
      const F layer = clamp(load_f(call[operand::kLayer] + lane), real(0), to_f(whole(layers - 1)));
      slice = slice + hn::NearestInt(layer) * whole(cube ? 6 : 1);
    }

    // With one level and one filter, the level of detail can change nothing.
    const bool has_gradients = !call.has(operand::kLod) && call.op != shader::Op::kGather &&
                               (texture.levels > 1 || sampler.min_filter != sampler.mag_filter ||
                                sampler.max_anisotropy > 1 || call.op == shader::Op::kQueryLod);
    Direction across{};
    Direction down{};
    if (has_gradients && call.has(operand::kDdx)) {
      across = direction_at(call, operand::kDdx, lane);
      down = direction_at(call, operand::kDdy, lane);
    } else if (has_gradients) {
      across = {ddx_coarse(at[0]), ddx_coarse(at[1]), ddx_coarse(at[2])};
      down = {ddy_coarse(at[0]), ddy_coarse(at[1]), ddy_coarse(at[2])};
    }
    if (cube) project_on_cube(across, down);

    lod = load_f(call[operand::kLod] + lane);
    if (has_gradients) measure(texture, sampler, call.code.info.dimensions, across, down);
    lod = lod + real(sampler.lod_bias) + load_f(call[operand::kBias] + lane);
    choose_level(texture, sampler);
    if (call.op == shader::Op::kGather) {
      level = real(0);
      linear = to_mask(kVectorBits);
    }
  }

  Direction at;
  I slice;  ///< Of a cube's first face.
  I face;
  F lod;    ///< Not yet clamped.
  F level;  ///< Of the view. A fraction mixes two.
  M linear;
  F taps;
  F spacing;              ///< One over the taps.
  std::array<F, 2> axis;  ///< The line along which anisotropic taps lie.

 private:
  static HWY_INLINE Direction direction_at(const AccessCall& call, uint32_t first, uint32_t lane) {
    return {load_f(call[first] + lane), load_f(call[first + 1] + lane),
            load_f(call[first + 2] + lane)};
  }

  HWY_INLINE void choose_level(const Texture& texture, const Sampler& sampler) {
    const bool integer = texture.codec.integer();
    const F clamped = clamp(lod, real(sampler.min_lod), real(sampler.max_lod));
    const auto lanes_if_linear = [integer](VkFilter filter) {
      return to_mask(filter == VK_FILTER_LINEAR && !integer ? kVectorBits : 0);
    };
    const M minified = as_m(clamped > real(0));
    linear = hn::Or(hn::And(minified, lanes_if_linear(sampler.min_filter)),
                    hn::AndNot(minified, lanes_if_linear(sampler.mag_filter)));
    level = clamp(clamped, real(0), to_f(whole(texture.levels - 1)));
    if (sampler.mipmap_mode == VK_SAMPLER_MIPMAP_MODE_NEAREST || integer) {
      level = hn::Ceil(level - real(0.5F));
    }
  }

  HWY_INLINE void project_on_cube(Direction& across, Direction& down) {
    const CubeFace side(at);
    const Direction point = side.project(at);
    const F scale = real(1) / point[2];
    const auto slope = [&](const Direction& gradient) {
      const Direction change = side.project(gradient);
      const F half = scale * real(0.5F);
      return Direction{(change[0] - point[0] * scale * change[2]) * half,
                       (change[1] - point[1] * scale * change[2]) * half, real(0)};
    };
    across = slope(across);
    down = slope(down);
    at = {hn::MulAdd(point[0] * scale, real(0.5F), real(0.5F)),
          hn::MulAdd(point[1] * scale, real(0.5F), real(0.5F)), real(0)};
    face = side.number();
  }

  HWY_INLINE void measure(const Texture& texture, const Sampler& sampler, uint32_t dimensions,
                          const Direction& across, const Direction& down) {
    const VkExtent3D& extent = texture.grid->extent;
    const auto size = [&](uint32_t full) {
      return real(static_cast<float>(std::max(full >> texture.first_level, 1U)));
    };
    const auto squared_length = [&](const Direction& gradient) {
      const F u = gradient[0] * size(extent.width);
      const F v = gradient[1] * size(extent.height);
      const F w = gradient[2] * size(extent.depth);
      return hn::MulAdd(u, u, hn::MulAdd(v, v, w * w));
    };
    const F x = squared_length(across);
    const F y = squared_length(down);
    F longest = hn::Max(x, y);
    if (sampler.max_anisotropy > 1 && dimensions == 2 && !texture.codec.integer()) {
      // No more taps than the footprint is texels long.
      const F ratio = hn::Sqrt(longest / hn::Max(hn::Min(x, y), real(1)));
      const F most = real(std::min(sampler.max_anisotropy, kMaxAnisotropy));
      const F stretch = clamp(ratio, real(1), most);
      taps = hn::Ceil(stretch - real(kTapSlack));
      spacing = real(1) / taps;
      longest = longest / (stretch * stretch);
      const M along_x = as_m(x > y);
      axis = {select(along_x, across[0], down[0]), select(along_x, across[1], down[1])};
    }
    // A float's bits are its logarithm, taken as linear between powers of two.
    lod = hn::MulSub(to_f(as_i(longest)), real(0x1p-24F), real(63.5F));
  }

  /// A footprint that is all but round takes no extra tap. Assumed.
  static constexpr float kTapSlack = 0.125F;
};

}  // namespace tilesim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
