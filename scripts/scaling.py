"""The rest of the benchmark: sweeps, threads, options, sizes, and what else users wait for."""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path

import recordings
from measuring import Command, Usage, measure, measure_run, row, spread

ROOT = Path(__file__).resolve().parent.parent
DEAREST_OPTIONS = 8
OPTIONS = """
    mode=immediate tile.size=8 tile.size=64 tiler.levels=[] tiler.lists=packed clipper.split=16
    tiler.buffer=256KiB vertex.strategy=position-first vertex.strategy=per-bin mesh.lod_error=1
    mesh.cull_meshlets=true visibility=late-z visibility=forward-kill visibility=hsr
    depth.low_resolution=true tile.skip=rendering-elimination tile.order=hilbert
    framebuffer.compression=lossless framebuffer.skip_unchanged=true command.overlap=frames
    texture.layout=linear texture.layout=morton texture.format=bc1 texture.format=astc-6x6
    texture.analysis=true texture.l1.size=1KiB texture.l1.ways=64 l2.size=32KiB cores=1 cores=32
    tile.size=4 core.warp_width=4 core.warp_group=1 memory.line=16B queue.depth=1
""".split()


class Scaling:
    """`trace` holds all the frames of `recording`, a game."""

    def __init__(self, tilesim: Path, recording: Path, display: str, folder: Path, rounds: int):
        self.tilesim, self.recording, self.display = tilesim, recording, display
        self.folder, self.rounds = folder, rounds
        self.trace, self.results = folder / "game.tst", folder / "results"
        measure([tilesim, "import", recording, "-o", self.trace])

    def run(self, *options: str, trace: Path | None = None, threads: int = 1) -> Usage:
        command: Command = [self.tilesim, "run", trace or self.trace, *options]
        return measure_run([*command, "--threads", str(threads)], self.results)

    def frames(self) -> list[dict[str, dict[str, int]]]:
        frames: list[dict[str, dict[str, int]]]
        frames = json.loads((self.results / "stats.json").read_text())["frames"]
        return frames

    def report(self, what: str, sample: Callable[[], float], digits: int = 2,
               per_round: int = 1) -> None:
        row(what, spread([sample() for _ in range(self.rounds * per_round)], digits))

    def sweep_point_ms(self) -> float:
        experiment = self.folder / "sweep.yaml"
        sizes = [f"{1 << power}KiB" for power in range(8)]
        grid = {"tile.size": [16, 32], "texture.l1.size": sizes}
        experiment.write_text(json.dumps({"traces": [self.trace.name], "sweep": grid}))
        fresh = self.folder / f"sweep-{len(list(self.folder.glob('sweep-*')))}"
        usage = measure([self.tilesim, "sweep", experiment, "-o", fresh, "-j", "1"])
        return 1000 * usage.seconds / 16 / len(self.frames())

    def two_threads(self) -> float:
        one = self.run("--stats-only", "--warm-up", "10")
        frames = self.frames()
        two = self.run("--stats-only", "--warm-up", "10", threads=2)
        if self.frames() != frames:
            raise RuntimeError("two threads give other statistics than one")
        return two.wall_seconds / one.wall_seconds

    def capture_slowdown(self) -> float:
        """By the wall time of 12 more repeats of the recording's last frame."""
        last = len(self.frames()) - 1
        environment = recordings.mesa_environment("zink", self.display)

        def extra(prefix: Callable[[int], Command]) -> float:
            few, many = (
                measure([*prefix(n), "apitrace", "replay", "-b", f"--loop={n}", self.recording],
                        environment).wall_seconds
                for n in (2, 14)
            )
            return many - few

        capture: Command = [self.tilesim, "capture", "-o", self.folder / "captured.tst", "--frames"]
        return extra(lambda n: [*capture, f"{last}-{last + n}", "--"]) / extra(lambda _: [])

    def fragment_seconds(self, *options: str) -> float:
        seconds = self.run("--stats-only", *options).seconds
        return seconds / sum(frame["fragments"]["rasterized"] for frame in self.frames())

    def print_waits(self, softpipe_ms: float) -> None:
        triangle = ROOT / "traces/examples/triangle.yaml"
        self.run("--stats-only")
        row("Measure", "Result")
        row("---", "--:")
        self.report("A point of a 16-point sweep ÷ softpipe",
                    lambda: self.sweep_point_ms() / softpipe_ms, 3)
        self.report("Wall time on two threads ÷ on one", self.two_threads)
        self.report("With images and the report ÷ without",
                    lambda: self.run().seconds / self.run("--stats-only").seconds, per_round=5)
        self.report("Wall time of a captured frame ÷ the same on Zink alone", self.capture_slowdown)
        self.report("One triangle at 1920x1080 with its report, wall ms",
                    lambda: 1000 * self.run(trace=triangle, threads=2).wall_seconds, 0, per_round=7)

    def print_growth(self) -> None:
        row("`traces/default.yaml`", "Frames", "ms a frame", "ns a pixel", "Peak MiB")
        row("---", *["--:"] * 4)
        for width, height, count in [(960, 540, 4), (1920, 1080, 4), (3840, 2160, 4),
                                     (160, 90, 100), (160, 90, 1000)]:
            usage = self.run("--stats-only", "--size", f"{width}x{height}", "--frames",
                             f"0-{count - 1}", trace=ROOT / "traces/default.yaml")
            frame = usage.seconds / len(self.frames())
            row(f"{width}x{height}", str(len(self.frames())), f"{1e3 * frame:.1f}",
                f"{1e9 * frame / width / height:.0f}", f"{usage.peak_mib:.0f}")

    def print_options(self) -> None:
        """One sample of each finds the dearest, which are then timed afresh."""
        choices = [("--set", option) for option in OPTIONS]
        choices += [("-c", preset.stem) for preset in sorted(ROOT.glob("configs/gpus/*.yaml"))]
        for choice in choices:
            if "texture.format" in choice[1]:
                self.fragment_seconds(*choice)  # Fills the cache of encoded textures.

        def cost(choice: tuple[str, str]) -> float:
            return self.fragment_seconds(*choice) / self.fragment_seconds()

        row(f"The dearest of {len(choices)}", "Time for a fragment ÷ the default's")
        row("---", "--:")
        for choice in sorted(choices, key=cost, reverse=True)[:DEAREST_OPTIONS]:
            self.report(f"`{choice[1]}`", partial(cost, choice), per_round=3)

    def print_all(self, softpipe_ms: float) -> None:
        print()
        self.print_waits(softpipe_ms)
        print()
        self.print_growth()
        print()
        self.print_options()
