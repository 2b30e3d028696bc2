#pragma once

#include "models/functional/tiler/tiler.hpp"

namespace tilesim {

/// The lists of the bins around one tile, merged into submission order. Tiles that lie in the same
/// bins share one merge.
class TileList {
 public:
  /// How many entries `touching` answers for.
  static constexpr size_t kStretch = 64;

  /// To be called whenever the tiler's lists have changed.
  void begin(const Tiler& tiler) {
    tiler_ = &tiler;
    bins_.fill(UINT32_MAX);
  }
  void move_to(TilePlace tile);

  [[nodiscard]] size_t size() const { return entries_.size(); }
  const Primitive& operator[](size_t index) const {
    return tiler_->primitives()[entries_[index].primitive];
  }
  /// Of the entries from `first` on, those whose bounds overlap the tile.
  [[nodiscard]] SetBits touching(size_t first) const;
  /// The first of all those for which the primitive `holds`, or else size().
  template <class Predicate>
  [[nodiscard]] size_t find_touching(const Predicate& holds) const {
    for (size_t first = 0; first < size(); first += kStretch) {
      for (const uint32_t offset : touching(first)) {
        if (holds((*this)[first + offset])) return first + offset;
      }
    }
    return size();
  }

  /// Appends the lines that the tile reads before its first entry.
  void add_first_lines(Scratch<Line>& lines) const;
  /// Those of the entries and their descriptors, in turn.
  [[nodiscard]] std::span<const Line> lines() const { return lines_.view(); }
  /// How many of them have been read once an entry has.
  [[nodiscard]] uint32_t lines_through(size_t index) const { return entries_[index].lines; }

 private:
  struct Entry {
    uint64_t sides;
    uint32_t primitive;
    uint32_t lines;
  };

  void merge();

  const Tiler* tiler_ = nullptr;
  PixelBox box_;
  std::array<uint32_t, kMaxBinLevels> bins_{};
  Scratch<Entry> entries_;
  Scratch<Line> lines_;
};

}  // namespace tilesim
