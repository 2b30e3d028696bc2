add_subdirectory(codec)

find_path(HIGHWAY_HEADERS hwy/highway.h REQUIRED)
find_library(SPIRV_TOOLS SPIRV-Tools REQUIRED)

add_library(tilesim_functional STATIC
  compute.cpp params.cpp picture.cpp renderer.cpp
  geometry/geometry_stage.cpp geometry/linked_pipeline.cpp
  geometry/projection.cpp geometry/setup.cpp geometry/vertex_shading.cpp
  layout/layouts.cpp layout/pattern.cpp
  memory/device_memory.cpp memory/reencoder.cpp memory/storage.cpp memory/surface.cpp memory/texel_batch.cpp
  immediate/immediate_core.cpp immediate/pixel_log.cpp
  mesh/mesh.cpp mesh/mesh_stage.cpp mesh/mesh_view.cpp
  pass/compressor.cpp pass/pass_renderer.cpp pass/separate_passes.cpp pass/sweeper.cpp
  policy/tables.cpp
  memory/texel_codec.cpp memory/texel_grid.cpp memory/texture.cpp memory/texture_settings.cpp
  shader/binder.cpp shader/builder.cpp shader/cost.cpp shader/lower_arithmetic.cpp
  shader/lower_composite.cpp shader/lower_control.cpp shader/lower_glsl.cpp shader/lower_image.cpp
  shader/lower_interface.cpp shader/lower_memory.cpp shader/lowering.cpp shader/machine.cpp
  shader/optimise.cpp shader/program.cpp shader/registers.cpp shader/spirv.cpp
  shader/unrolling.cpp shader/warp_recorder.cpp
  simd/kernels.cpp
  tile/attachment.cpp tile/draw_context.cpp tile/tile_memory.cpp tile/tile_renderer.cpp
  tile/hidden_surfaces.cpp tile/repeated_vertices.cpp tile/tile_inputs.cpp
  tile/tile_signatures.cpp tile/tile_state.cpp
  tiler/bin_levels.cpp tiler/bin_lists.cpp tiler/coarse_depth.cpp tiler/tile_list.cpp
  tiler/tiler.cpp
  transfer/blit.cpp transfer/transfer.cpp)
target_include_directories(tilesim_functional SYSTEM PRIVATE ${SPIRV_HEADERS})
target_link_libraries(tilesim_functional PUBLIC tilesim_workload 
  PRIVATE tilesim_codec meshoptimizer::meshoptimizer ${SPIRV_TOOLS})
target_compile_options(tilesim_functional PRIVATE -fno-math-errno)
# Only Highway's assertions need its library.
target_link_libraries(tilesim_functional PRIVATE $<$<NOT:$<CONFIG:Release>>:hwy>)

# The kernels are compiled once for each instruction set. Highway's pragmas enable it, and not a
# compiler flag, so that shared inline functions stay fit for every processor.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(instruction_sets AVX3 AVX2 SSSE3)
else()
  set(instruction_sets NEON)
endif()
foreach(set IN LISTS instruction_sets)
  string(TOLOWER ${set} name)
  string(REPLACE avx3 avx512 name ${name})
  add_library(tilesim_simd_${name} OBJECT
    simd/buffer_access.cpp simd/entry_points.cpp simd/execute.cpp simd/filter.cpp
    simd/footprints.cpp simd/fragments.cpp simd/interpolate.cpp simd/merge_outputs.cpp
    simd/rasterize.cpp simd/texel.cpp simd/texel_access.cpp)
  target_include_directories(tilesim_simd_${name} SYSTEM PRIVATE ${HIGHWAY_HEADERS})
  target_link_libraries(tilesim_simd_${name} PRIVATE tilesim_workload)
  target_compile_definitions(tilesim_simd_${name} PRIVATE
    HWY_COMPILE_ONLY_STATIC HWY_BASELINE_TARGETS=HWY_${set} TILESIM_SIMD_NAME="${name}")
  set_target_properties(tilesim_simd_${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  target_sources(tilesim_functional PRIVATE $<TARGET_OBJECTS:tilesim_simd_${name}>)
endforeach()
# Kept apart, so that the tutorial's test can link its own table instead.
set_source_files_properties(layout/layouts.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
