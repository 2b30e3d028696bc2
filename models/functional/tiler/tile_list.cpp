#include "models/functional/tiler/tile_list.hpp"

namespace tilesim {
namespace {

constexpr uint64_t kSideSigns = 0x8000800080008000U;

/// With the last two negated, so that one subtraction compares all four.
uint64_t pack_sides(uint64_t left, uint64_t top, uint64_t right, uint64_t bottom) {
  return left | top << 16U | (INT16_MAX - right) << 32U | (INT16_MAX - bottom) << 48U;
}

}  // namespace

void TileList::move_to(TilePlace tile) {
  box_ = tiler_->framebuffer().box_of(tile);
  bool same = true;
  for (size_t i = 0; const BinLevel& level : tiler_->levels()) {
    const PixelBox span = level.span(box_);
    const uint32_t bin = level.bin(span.left, span.top, tile.layer);
    same &= std::exchange(bins_[i++], bin) == bin;
  }
  if (!same) merge();
}

void TileList::merge() {
  struct Cursor {
    const BinLists::Entry* at;
    const BinLists::Entry* end;
    Line line;
  };
  std::array<Cursor, kMaxBinLevels> cursors;
  size_t open = 0;
  size_t total = 0;
  for (const uint32_t bin : std::span(bins_).first(tiler_->levels().size())) {
    const auto list = tiler_->lists.list(bin);
    if (!list.empty()) cursors[open++] = {list.data(), list.data() + list.size(), 0};
    total += list.size();
  }
  entries_.clear();
  lines_.clear();
  Line* const lines = lines_.room(2 * total);
  uint32_t count = 0;
  const auto add_if_new = [&](Line line, Line& last) {
    lines[count] = line;
    count += std::exchange(last, line) != line ? 1 : 0;
  };
  for (Line descriptor = 0; open != 0;) {
    Cursor* cursor = cursors.data();
    for (size_t i = 1; i < open; ++i) {
      if (cursors[i].at->primitive < cursor->at->primitive) cursor = &cursors[i];
    }
    const auto [index, line] = *cursor->at++;
    add_if_new(line, cursor->line);
    add_if_new(tiler_->descriptor_line(index), descriptor);
    if (cursor->at == cursor->end) *cursor = cursors[--open];
    const PixelBox box = tiler_->primitives()[index].bounds & tiler_->framebuffer().area;
    const uint64_t sides = pack_sides(box.left, box.top, box.right, box.bottom);
    entries_.push({box.empty() ? ~kSideSigns : sides, index, count});
  }
  lines_.grow(count);
}

SetBits TileList::touching(size_t first) const {
  const uint64_t limits = pack_sides(box_.right, box_.bottom, box_.left, box_.top) | kSideSigns;
  uint64_t found = 0;
  for (size_t i = std::min(size(), first + kStretch); i-- > first;) {
    found = 2 * found + (((limits - entries_[i].sides) & kSideSigns) == kSideSigns ? 1 : 0);
  }
  return SetBits(found);
}

void TileList::add_first_lines(Scratch<Line>& lines) const {
  for (const uint32_t bin : std::span(bins_).first(tiler_->levels().size())) {
    lines.push(tiler_->lists.header_line(bin));
  }
  if (size() != 0) tiler_->coarse_depth.add_lines(box_, lines);
}

}  // namespace tilesim
