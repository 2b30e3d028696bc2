# Arm Mali-G52 with one three-engine core, as in the MediaTek MT8365 with Mesa's Panfrost driver.
# Calibrated on glmark2 times from that chip (docs/validation.md).
# Every value that it does not set is assumed.
#
# Sources:
#   datasheet  Arm GPU Datasheet, document 102849
#   gpuinfo    github.com/ARM-software/libGPUInfo
#   counters   github.com/ARM-software/libGPUCounters, specification/database
#   bifrost    Arm's guide to the Bifrost shader core, document 102546
#   probe      The driver's probe log, in the Linux patch series that enables this chip's GPU
#   mesa       Mesa's driver for this GPU, 22.2 and 23.3
extends: default
clock: 800MHz               # sourced: probe
cores: 1                    # sourced: probe
command:
  job_cycles: 150000        # calibrated: the driver's time between jobs
  draw_cycles: 2000         # calibrated: 2.5 us, with the driver's time
  overlap: none             # assumed: the driver runs one job at a time
core:
  warp_width: 8             # sourced: datasheet
  threads: 768              # sourced: datasheet
  registers: 32             # sourced: datasheet
  pipes: two                # sourced: mesa, an FMA unit and an ADD unit that also has the special functions
  unpaired_percent: 50      # calibrated: on the tuples that mesa compiles, and on no time
  fma_rate: 24              # sourced: gpuinfo
  half_rate: 24             # sourced: datasheet, two wide
  simple_rate: 24           # sourced: mesa, one beside each multiply-add
  special_rate: 24          # sourced: mesa, one slot of a tuple
  branch_rate: 24           # sourced: mesa, likewise
  varying_rate: 8           # sourced: bifrost
  warp_group: 8             # assumed: 64 lanes, as in `default`
tile:
  size: 16                  # sourced: counters
  pixel_memory: 32B         # sourced: datasheet
  buffers: 8                # calibrated: tiles in flight
tiler:
  levels: [128, 512]        # sourced: mesa, for a tiler with two active levels (probe)
blend:
  rate: 2                   # sourced: datasheet
texture:
  rate: 2                   # sourced: datasheet
  l1:
    size: 16KiB             # sourced: datasheet
    rate: 2                 # assumed: one line for each sample
  layout: u-interleaved     # sourced: mesa
load_store:
  l1:
    size: 16KiB             # sourced: datasheet
    rate: 1                 # sourced: bifrost
l2:
  size: 128KiB              # sourced: probe, with the field order assumed
  ways: 4                   # sourced: probe, likewise
  slices: 1                 # assumed
  port_rate: 16B            # sourced: counters
bus:
  width: 8B                 # calibrated: half of the 128 bits in probe
dram:
  channels: 2               # assumed: 32 bits of LPDDR4-3200
visibility: forward-kill    # sourced: counters
vertex:
  strategy: position-first  # sourced: bifrost
framebuffer:
  compression: lossless     # sourced: mesa
  compress_window: false    # assumed
  skip_untouched: true      # assumed
memory:
  page: 4KiB                # assumed: Linux's pages
