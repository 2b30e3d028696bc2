#pragma once

#include "models/functional/simd/address.hpp"
#include "models/functional/simd/entry_points.hpp"
#include "models/functional/simd/texel_field.hpp"

HWY_BEFORE_NAMESPACE();
namespace tilesim::HWY_NAMESPACE {

/// One 2x2 footprint for each lane of a vector: top left, top right, bottom left, bottom right.
struct Tap {
  std::array<I, 4> offsets;  ///< On the host.
  Color weights;
  std::array<M, 4> in_border;  ///< Set only when there is a border.
  bool first_only;             ///< As where texels line up with pixels.
  std::array<Packed, 4> texels;

  HWY_INLINE void fetch(const Texture& texture) {
    if (first_only) {
      gather_texels(texture, offsets[0], texels[0]);
    } else if (texture.codec.words == 1) {
      fetch_row(texture, 0);
      fetch_row(texture, 2);
    } else {
      for (size_t i = 0; i < 4; ++i) gather_texels(texture, offsets[i], texels[i]);
    }
  }

 private:
  /// Unless a lane wraps round, its right texel comes with its left.
  HWY_INLINE void fetch_row(const Texture& texture, size_t left) {
    const uint32_t bytes = texture.codec.bytes;
    I& first = texels[left][0];
    I& second = texels[left + 1][0];
    if (bytes == 4) {
      gather_two_words(texture.texels, offsets[left], first, second);
    } else {
      first = gather_word(texture.texels, offsets[left]);
      second = shift_right(first, 8 * bytes);
    }
    const M apart = hn::And(offsets[left + 1] != offsets[left] + bits(bytes),
                            as_m(weights[left + 1] > real(0)));
    if (bytes == 3 || any(apart)) second = gather_word(texture.texels, offsets[left + 1]);
  }
};

/// Sums the taps of one instruction into colours.
class TapFilter {
 public:
  HWY_INLINE TapFilter(const AccessCall& call, const Texture& texture, const Sampler& sampler,
                       bool has_border)
      : call_(call),
        texture_(texture),
        codec_(texture.codec),
        sampler_(sampler),
        has_border_(has_border),
        compares_(call.has(shader::operand::kReference)),
        gathers_(call.op == shader::Op::kGather),
        in_place_(codec_.four_bytes && !has_border && !compares_ && !gathers_) {}

  HWY_INLINE void add(const Tap& tap, uint32_t lane, Color& sum) const {
    if (gathers_) {
      gather(tap, lane, sum);
    } else if (in_place_) {
      tap.first_only ? add_bytes<1>(tap, sum) : add_bytes<4>(tap, sum);
    } else {
      tap.first_only ? add_channels<1>(tap, lane, sum) : add_channels<4>(tap, lane, sum);
    }
  }

  /// How sums become the instruction's results, worked out once for all of its vectors.
  struct Results {
    HWY_INLINE void store(uint32_t lane, const Color& sum) const {
#pragma GCC unroll 4
      for (uint32_t i = 0; i < 4; ++i) {
        const F value = scales[i] == 1 ? sum[sums[i]] : sum[sums[i]] * real(scales[i]);
        HWY_NAMESPACE::store(scales[i] == 0 ? constants[i] : value, places[i] + lane);
      }
    }

    Color constants;
    std::array<uint32_t*, 4> places;
    std::array<uint32_t, 4> sums;
    std::array<float, 4> scales;  ///< 0 takes the constant, and 1 leaves an integer's bits alone.
  };

  [[nodiscard]] HWY_INLINE Results results() const {
    constexpr std::array kByteScales{1.0F / 255, 1.0F / 255 / 0x100, 1.0F / 255 / 0x10000,
                                     1.0F / 255};
    Results results;
#pragma GCC unroll 4
    for (uint32_t i = 0; i < 4; ++i) {
      const uint32_t source = gathers_ ? i : texture_.swizzle[i];
      const bool constant = source >= Texture::kZero ||
                            (source == 3 && codec_.fields[3].bits == 0 && !gathers_ && !in_place_);
      results.constants[i] = source == Texture::kZero ? real(0) : one_of(codec_);
      results.places[i] = call_.result(i);
      results.sums[i] = constant ? 0 : in_place_ ? codec_.fields[source].shift / 8 : source;
      results.scales[i] = constant ? 0 : in_place_ ? kByteScales[results.sums[i]] : 1;
    }
    return results;
  }

 private:
  /// Each byte is summed where it lies in the word, and scaled and put in order at the end.
  template <size_t kCorners>
  static HWY_INLINE void add_bytes(const Tap& tap, Color& total) {
    Color sum = total;
#pragma GCC unroll 4
    for (size_t corner = 0; corner < kCorners; ++corner) {
      const I texel = tap.texels[corner][0];
      const F weight = tap.weights[corner];
      sum[0] = hn::MulAdd(to_f(texel & whole(0xFF)), weight, sum[0]);
      sum[1] = hn::MulAdd(to_f(texel & whole(0xFF00)), weight, sum[1]);
      sum[2] = hn::MulAdd(to_f(texel & whole(0xFF0000)), weight, sum[2]);
      sum[3] = hn::MulAdd(to_f(shift_right(texel, 24)), weight, sum[3]);
    }
    total = sum;
  }

  template <size_t kCorners>
  HWY_INLINE void add_channels(const Tap& tap, uint32_t lane, Color& total) const {
    for (size_t i = 0; i < total.size(); ++i) {
      if (codec_.fields[i].bits == 0) continue;
      const std::array<F, kCorners> values = channel<kCorners>(tap, lane, i);
      F sum = total[i];
#pragma GCC unroll 4
      for (size_t corner = 0; corner < kCorners; ++corner) {
        // A texel without weight must not bring in an infinity. Integers are never filtered.
        const F weight = tap.weights[corner];
        const F added = kCorners == 1 && codec_.integer() ? values[corner]
                                                          : hn::MulAdd(values[corner], weight, sum);
        sum = select(as_m(weight > real(0)), added, sum);
      }
      total[i] = sum;
    }
  }

  HWY_INLINE void gather(const Tap& tap, uint32_t lane, Color& result) const {
    const uint8_t source = texture_.swizzle[call_.code.info.component];
    if (source < Texture::kZero && codec_.fields[source].bits != 0) {
      const Color values = channel<4>(tap, lane, source);
      result = {values[2], values[3], values[1], values[0]};
    } else {
      const F constant = source == 3 || source == Texture::kOne ? one_of(codec_) : real(0);
      result = {constant, constant, constant, constant};
    }
  }

  template <size_t kCorners>
  [[nodiscard]] HWY_INLINE std::array<F, kCorners> channel(const Tap& tap, uint32_t lane,
                                                           size_t index) const {
    std::array<F, kCorners> values = unpack_channel<kCorners>(codec_, index, tap.texels.data());
    if (has_border_) {
      const F border = representable(as_f(bits(sampler_.border.uint32[index])));
#pragma GCC unroll 4
      for (size_t i = 0; i < kCorners; ++i) values[i] = select(tap.in_border[i], border, values[i]);
    }
    if (compares_ && index == 0) {
      const F reference = representable(load_f(call_[shader::operand::kReference] + lane));
      const VkCompareOp op = sampler_.compare.value_or(VK_COMPARE_OP_NEVER);
#pragma GCC unroll 4
      for (size_t i = 0; i < kCorners; ++i) {
        values[i] = select(compare(op, reference, values[i]), real(1), real(0));
      }
    }
    return values;
  }

  [[nodiscard]] HWY_INLINE F representable(F value) const {
    if (codec_.numeric == Numeric::kSnorm) return clamp(value, real(-1), real(1));
    const bool unit = codec_.numeric == Numeric::kUnorm || codec_.numeric == Numeric::kSrgb;
    return unit ? saturate(value) : value;
  }

  const AccessCall& call_;
  const Texture& texture_;
  const TexelCodec& codec_;
  const Sampler& sampler_;
  const bool has_border_;
  const bool compares_;
  const bool gathers_;
  const bool in_place_;
};

}  // namespace tilesim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
