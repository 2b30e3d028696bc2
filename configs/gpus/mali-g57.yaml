# Arm Mali-G57 with two cores, as in the MediaTek MT8370 with Mesa's Panfrost driver.
# Checked against microbenchmarks of another two-core G57, and against no frame time
# (docs/validation.md).
# Every value that it does not set is assumed.
#
# Sources:
#   datasheet  Arm GPU Datasheet, document 102849
#   gpuinfo    github.com/ARM-software/libGPUInfo
#   counters   github.com/ARM-software/libGPUCounters, specification/database
#   bifrost    Arm's guide to the Bifrost shader core, document 102546
#   valhall    Arm's guide to the Valhall shader core, document 102203
#   probe      The driver's probe log, in the Linux patch series that enables this chip's GPU
#   linux      Linux: device trees and GPU catalogues
#   mesa       Mesa's driver for this GPU, 22.2 and 23.3
#   bench      github.com/azhirnov/as-en, microbenchmarks
extends: [default, lpddr4x-4266]
clock: 950MHz               # sourced: linux
cores: 2                    # sourced: probe
command:
  job_cycles: 150000        # assumed: as calibrated for mali-g52
  draw_cycles: 2400         # assumed: the time calibrated for mali-g52
  overlap: none             # assumed: the driver runs one job at a time
core:
  warp_width: 16            # sourced: datasheet
  threads: 1024             # sourced: datasheet
  registers: 32             # sourced: datasheet
  pipes: three              # sourced: counters
  fma_rate: 32              # sourced: gpuinfo
  half_rate: 32             # sourced: datasheet, two wide
  simple_rate: 32           # sourced: counters
  special_rate: 8           # sourced: valhall
  branch_rate: 32           # sourced: mesa, an instruction of the simple pipe
  varying_rate: 16          # assumed: one word for each lane, as in bifrost
tile:
  size: 16                  # sourced: counters
  pixel_memory: 32B         # sourced: datasheet
  buffers: 8                # assumed: as calibrated for mali-g52
tiler:
  levels: [16, 32, 64, 128, 256, 512, 1024, 2048] # sourced: eight levels in probe and mesa
blend:
  rate: 2                   # sourced: datasheet
texture:
  rate: 4                   # sourced: datasheet
  compare_passes: 1         # sourced: datasheet
  l1:
    size: 32KiB             # sourced: datasheet
    misses: 128             # calibrated: bench keeps its rate while some lines come from DRAM
  layout: u-interleaved     # sourced: mesa
load_store:
  l1:
    size: 16KiB             # sourced: datasheet
    rate: 1                 # sourced: valhall
l2:
  size: 512KiB              # sourced: probe, with the field order assumed
  ways: 4                   # sourced: probe, likewise
  slices: 1                 # assumed
  port_rate: 25B            # calibrated: bench reaches this on each core
bus:
  width: 16B                # assumed: half of the 256 bits in probe, as for mali-g52; bench reaches 15
dram:
  channels: 2               # assumed: bench's device peaks at 17.07 GB/s
visibility: forward-kill    # sourced: counters
vertex:
  strategy: position-first  # sourced: bifrost
framebuffer:
  compression: lossless     # sourced: mesa
  compress_window: false    # assumed
  skip_untouched: true      # assumed
memory:
  page: 4KiB                # assumed: Linux's pages
