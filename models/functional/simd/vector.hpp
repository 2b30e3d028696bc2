#pragma once

#include <hwy/highway.h>

#include <array>
#include <cstring>
#include <limits>

#include "models/functional/lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace tilesim::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<float> kF;
constexpr hn::ScalableTag<int32_t> kI;
constexpr hn::ScalableTag<uint32_t> kU;
constexpr uint32_t kWidth = hn::MaxLanes(kF);
constexpr uint32_t kVectorQuads = kWidth / kQuadLanes;
constexpr uint32_t kVectorBits = (1U << kWidth) - 1;

using F = hn::Vec<decltype(kF)>;
using I = hn::Vec<decltype(kI)>;
using U = hn::Vec<decltype(kU)>;
/// Masks are kept in one type, whatever was compared.
using M = hn::Mask<decltype(kI)>;
using Color = std::array<F, 4>;

HWY_INLINE F real(float value) { return hn::Set(kF, value); }
HWY_INLINE I whole(int32_t value) { return hn::Set(kI, value); }
HWY_INLINE I bits(uint32_t value) { return whole(static_cast<int32_t>(value)); }

template <class V>
HWY_INLINE F as_f(V v) {
  return hn::BitCast(kF, v);
}
template <class V>
HWY_INLINE I as_i(V v) {
  return hn::BitCast(kI, v);
}
template <class V>
HWY_INLINE U as_u(V v) {
  return hn::BitCast(kU, v);
}
template <class Mask>
HWY_INLINE M as_m(Mask mask) {
  return hn::RebindMask(kI, mask);
}

HWY_INLINE F to_f(I v) { return hn::ConvertTo(kF, v); }
HWY_INLINE I to_i(F v) { return hn::ConvertTo(kI, v); }

/// For values known to be in range, which spares the correction that x86 needs for the others.
HWY_INLINE I to_i_unchecked(F v) {
  using Floats = float __attribute__((vector_size(sizeof(F))));
  using Integers = int32_t __attribute__((vector_size(sizeof(F))));
  return I{reinterpret_cast<decltype(I::raw)>(
      __builtin_convertvector(reinterpret_cast<Floats>(v.raw), Integers))};
}

HWY_INLINE I load_i(const void* at) { return hn::LoadU(kI, static_cast<const int32_t*>(at)); }
HWY_INLINE F load_f(const void* at) { return as_f(load_i(at)); }
template <class V>
HWY_INLINE void store(V v, void* at) {
  hn::StoreU(as_i(v), kI, static_cast<int32_t*>(at));
}

HWY_INLINE I select(M mask, I yes, I no) { return hn::IfThenElse(mask, yes, no); }
HWY_INLINE F select(M mask, F yes, F no) { return as_f(select(mask, as_i(yes), as_i(no))); }
template <class V>
HWY_INLINE void store_masked(M mask, V v, void* at) {
  store(select(mask, as_i(v), load_i(at)), at);
}

HWY_INLINE I shift_left(I v, uint32_t count) {
  return hn::ShiftLeftSame(v, static_cast<int>(count));
}
HWY_INLINE I shift_right(I v, uint32_t count) {
  return as_i(hn::ShiftRightSame(as_u(v), static_cast<int>(count)));
}
HWY_INLINE I shift_right(I v, I count) { return as_i(as_u(v) >> as_u(count)); }
HWY_INLINE M below(I a, I b) { return as_m(as_u(a) < as_u(b)); }
HWY_INLINE bool any(M mask) { return !hn::AllFalse(kI, mask); }

/// Takes the lowest bits.
HWY_INLINE M to_mask(uint64_t lanes) {
  return hn::LoadMaskBits(kI, reinterpret_cast<const uint8_t*>(&lanes));
}
HWY_INLINE uint32_t to_bits(M mask) {
  std::array<uint8_t, 8> bytes{};
  hn::StoreMaskBits(kI, mask, bytes.data());
  return bytes[0] | bytes[1] << 8U;
}

/// Not a number becomes `low`.
HWY_INLINE F clamp(F v, F low, F high) { return hn::Min(select(as_m(v > low), v, low), high); }
HWY_INLINE I clamp(I v, I low, I high) { return hn::Min(hn::Max(v, low), high); }
HWY_INLINE F saturate(F v) { return clamp(v, real(0), real(1)); }

/// A quad's lanes are top left, top right, bottom left, bottom right.
HWY_INLINE F ddx(F v) { return hn::DupOdd(v) - hn::DupEven(v); }
HWY_INLINE F ddy(F v) {
  const hn::ScalableTag<uint64_t> pairs;
  return as_f(hn::DupOdd(hn::BitCast(pairs, v))) - as_f(hn::DupEven(hn::BitCast(pairs, v)));
}
HWY_INLINE F ddx_coarse(F v) { return hn::Broadcast<1>(v) - hn::Broadcast<0>(v); }
HWY_INLINE F ddy_coarse(F v) { return hn::Broadcast<2>(v) - hn::Broadcast<0>(v); }

/// Entries of a table of sixteen.
HWY_INLINE I look_up(const std::array<int32_t, 16>& table, I index) {
  if constexpr (kWidth == 16) {
    return hn::TableLookupLanes(load_i(table.data()), hn::IndicesFromVec(kI, index));
  } else if constexpr (kWidth == 8) {
    const auto lanes = hn::IndicesFromVec(kI, index & whole(7));
    return select(index < whole(8), hn::TableLookupLanes(load_i(table.data()), lanes),
                  hn::TableLookupLanes(load_i(&table[8]), lanes));
  } else {
    return hn::GatherIndex(kI, table.data(), index);
  }
}

/// Moves the lanes of `mask` to the front. Where there is no instruction for it, Highway 1.0 would
/// copy its table to the stack at every call.
template <uint32_t kLanes = kWidth>
HWY_INLINE I compress(I v, M mask) {
  if constexpr (kLanes == 16) {
    return hn::Compress(v, mask);
  } else {
    alignas(64) static constexpr auto kOrders = [] {
      std::array<std::array<int32_t, kLanes>, 1U << kLanes> orders{};
      for (uint32_t lanes = 0; lanes < orders.size(); ++lanes) {
        for (uint32_t lane = 0, kept = 0; lane < kLanes; ++lane) {
          if (((lanes >> lane) & 1U) != 0) orders[lanes][kept++] = static_cast<int32_t>(lane);
        }
      }
      return orders;
    }();
    return hn::TableLookupLanes(v, hn::SetTableIndices(kI, kOrders[to_bits(mask)].data()));
  }
}

/// The four words at each offset.
template <class D = decltype(kI)>
HWY_INLINE hn::Vec<D> load_quads(const uint32_t* words, const uint32_t* offsets) {
  constexpr D kTag;
  if constexpr (hn::MaxLanes(kTag) == kQuadLanes) {
    return hn::LoadU(kTag, reinterpret_cast<const int32_t*>(words + *offsets));
  } else {
    return hn::Combine(kTag, load_quads<hn::Half<D>>(words, offsets + hn::MaxLanes(kTag) / 8),
                       load_quads<hn::Half<D>>(words, offsets));
  }
}

/// Writes back the quads that have any of `lanes`.
HWY_INLINE void store_quads(I v, uint32_t lanes, uint32_t* words, const uint32_t* offsets) {
  alignas(64) std::array<uint32_t, kWidth> values;
  store(v, values.data());
  for (uint32_t quad = 0; quad < kVectorQuads; ++quad, lanes >>= kQuadLanes) {
    if ((lanes & 15U) != 0) std::memcpy(words + offsets[quad], &values[quad * kQuadLanes], 16);
  }
}

/// Vulkan numbers its comparisons so that bits 0, 1 and 2 stand for less, equal and greater.
template <class V>
HWY_INLINE M compare(uint32_t op, V a, V b) {
  // clang-format off
  switch (op) {
    case 1: return as_m(a < b);
    case 2: return as_m(a == b);
    case 3: return hn::Not(as_m(a > b));
    case 4: return as_m(a > b);
    case 5: return as_m(a != b);
    case 6: return hn::Not(as_m(a < b));
    default: return to_mask(op == 0 ? 0 : kVectorBits);
  }
  // clang-format on
}

}  // namespace tilesim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
