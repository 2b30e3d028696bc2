#pragma once

#include <array>

#include "models/functional/samples.hpp"
#include "models/functional/tile/attachment.hpp"

namespace tilesim {

struct DrawContext;

/// A sample at (x, y), in subpixels, is inside when a * x + b * y + c is not negative.
struct Edge {
  int32_t a;
  int32_t b;
  int64_t c;
};

/// A value that is linear on screen, in pixels from the primitive's origin.
struct Plane {
  float origin;
  float dx;
  float dy;
};

/// A triangle, or the quadrilateral of a line or point, ready to rasterize. Clipping leaves the
/// vertices alone: a clipped piece has its own edges, and weights that refer to the whole.
struct Primitive {
  /// Left, top, right and bottom, in subpixels.
  using Samples = std::array<int64_t, 4>;

  /// False for a clear, and for what is binned only because its culling is switched off.
  [[nodiscard]] bool has_area() const { return edge_count >= 3; }

  /// Whether a box reaches the inner side of every edge.
  [[nodiscard]] bool reaches(const Samples& box) const {
    int64_t signs = 0;
    for (size_t i = 0; i < edge_count; ++i) {
      const auto [a, b, c] = edges[i];
      signs |=
          a * box[2 * static_cast<size_t>(a > 0)] + b * box[1 + 2 * static_cast<size_t>(b > 0)] + c;
    }
    return signs >= 0;
  }
  [[nodiscard]] bool reaches(const PixelBox& box, uint32_t samples) const {
    return reaches(samples_of(box, samples));
  }
  /// Whether all of the box lies inside the edges.
  [[nodiscard]] bool covers(const PixelBox& box, uint32_t samples) const {
    const auto [left, top, right, bottom] = samples_of(box, samples);
    return reaches({right, bottom, left, top});
  }
  static Samples samples_of(const PixelBox& box, uint32_t samples) {
    const int64_t inset = sample_inset(samples);
    return {box.left * int64_t{kSubpixels} + inset, box.top * int64_t{kSubpixels} + inset,
            (box.right + 1) * int64_t{kSubpixels} - inset,
            (box.bottom + 1) * int64_t{kSubpixels} - inset};
  }

  const DrawContext* draw;
  PixelBox bounds;
  uint8_t edge_count;
  bool front;
  uint8_t provoking;  ///< Which of the vertices.
  bool is_point;      ///< Its varyings are the first vertex's, and its weights are coordinates.
  uint32_t id;
  std::array<uint32_t, 3> vertices;  ///< Counted from the draw's first in the tiler's buffer.
  std::array<int16_t, 2> origin;
  Plane depth;
  Plane inverse_w;
  std::array<Plane, 2> weights;  ///< Of the second and third vertices, divided by w.
  std::array<Edge, 4> edges;
};

}  // namespace tilesim
