# Arm Mali-G610 with four cores, as in the Rockchip RK3588.
# Calibrated on two glmark2 logs whose clocks are unknown (docs/validation.md).
# Every value that it does not set is assumed.
#
# Sources:
#   datasheet  Arm GPU Datasheet, document 102849
#   gpuinfo    github.com/ARM-software/libGPUInfo
#   counters   github.com/ARM-software/libGPUCounters, specification/database
#   probe      The RK3588's probe log, which many posts to the Linux lists quote
extends: mali-g57
clock: 1GHz                 # assumed
cores: 4                    # sourced: probe
command:
  job_cycles: 60000         # calibrated: 0.06 ms
core:
  threads: 2048             # sourced: datasheet
  pipes: one                # sourced: counters
  fma_rate: 64              # sourced: gpuinfo
  half_rate: 64             # sourced: datasheet, two wide
  simple_rate: 64           # sourced: counters
  special_rate: 16          # sourced: counters
  branch_rate: 64           # assumed: the simple rate, as on mali-g57
  varying_rate: 32          # sourced: counters, twice that of earlier cores
tile:
  size: 32                  # sourced: counters
  rate: 32B                 # assumed: twice that of mali-g57
  buffers: 4                # calibrated: tiles in flight
raster:
  quad_rate: 2              # assumed: likewise
depth:
  rate: 8                   # assumed: likewise
blend:
  rate: 4                   # sourced: datasheet
  read_rate: 4              # assumed: as for writing
tiler:
  levels: [32, 64, 128, 256, 512, 1024, 2048, 4096] # assumed: eight levels from the tile up
texture:
  rate: 8                   # sourced: datasheet
  l1:
    rate: 8                 # assumed: one line for each sample
load_store:
  l1:
    size: 32KiB             # sourced: datasheet
framebuffer:
  compress_window: true     # calibrated: otherwise DRAM hides what longer shaders cost
l2:
  size: 1MiB                # sourced: probe, with the field order assumed
  ways: 8                   # sourced: probe, likewise
  slices: 4                 # sourced: probe, likewise
  port_rate: 64B            # assumed
bus:
  width: 32B                # assumed: half of the 4 x 128 bits in probe, as for mali-g52
dram:
  channels: 4               # assumed: 64 bits
