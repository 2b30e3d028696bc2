#include <csignal>
#include <cstdio>

#include "models/base/error.hpp"
#include "models/timing/simulation.hpp"
#include "sim/cli/commands.hpp"
#include "sim/support/log.hpp"

namespace tilesim {
namespace {

ExitStatus run_and_report_errors(int argc, char** argv) {
  try {
    const ExitStatus status = run_command_line(argc, argv);
    if (std::fflush(stdout) != 0) fail_with_errno("standard output", "write");
    return status;
  } catch (const Error& error) {
    log_error(error.what());
  } catch (const std::system_error& error) {
    log_error(error.what());
  } catch (const std::bad_alloc&) {
    log_error("out of memory");
  } catch (const std::exception& error) {
    log_error(fmt::format("a fault in tilesim itself: {}", error.what()));
    return ExitStatus::kInternalError;
  }
  return ExitStatus::kBadInput;
}

}  // namespace
}  // namespace tilesim

int sc_main(int argc, char** argv) {
  return static_cast<int>(tilesim::run_and_report_errors(argc, argv));
}

int main(int argc, char** argv) {
  // Passing a limit on file size then fails the write, like a full disk, and is cleaned up after.
  std::signal(SIGXFSZ, [](int) {});
  return tilesim::enter_kernel(argc, argv, tilesim::log_warning);
}
