"""The profiler of ``nnclone run --profile``: time per line, and each loop's compilation status."""

import ctypes
import sys
import threading
import time
from collections import Counter
from collections.abc import Iterator, Mapping
from types import FrameType

from nnclone.jit.llvm.primitives import WORD_SIZE

from ...analysis import ir
from ...syntax.lexer import Source
from ..literal.translator import Translation
from .machine import create_words, get_machine
from .monitor import LoopMonitor
from .state import NativeState
from .support import profiling
from .support.profiling import CURRENT_LINE, FIRST_COUNT, IS_RUNNING

MAX_STATEMENTS = 2**16
MAX_REPORTED_LINES, MAX_SOURCE_WIDTH = 20, 70
type Location = tuple[str, int]  # a file name and a line number


def _locate(source: Source, offset: int) -> Location:
    return source.name, source.get_line_number(offset)


def _format_location(location: Location) -> str:
    name = location[0].replace("\\", "/").rpartition("/")[2]
    return f"{name}:{location[1]}"


class Profiler:
    """A sampling profiler for the calling thread, active from `start` to `stop`.

    One thread counts ticks per compiled line, where index 0 represents Python. A second thread
    samples the script's current line, and distributes Python's ticks among the sampled lines.
    """

    def __init__(self, state: NativeState, translations: Mapping[str, Translation]) -> None:
        self._state, self._translations = state, translations
        self._words = create_words(FIRST_COUNT + MAX_STATEMENTS)
        self.line_address = ctypes.addressof(self._words) + CURRENT_LINE * WORD_SIZE
        self._statements: dict[ir.Statement, int] = {}
        self._owners: dict[ir.Statement, LoopMonitor] = {}
        self._ticks: Counter[Location] = Counter()
        self._threads = [
            threading.Thread(target=self._count_ticks, daemon=True),
            threading.Thread(target=self._sample_python, args=[threading.get_ident()], daemon=True),
        ]
        self._machine, self._seconds = get_machine(), 0.0

    def get_line_index(self, owner: LoopMonitor, statement: ir.Statement) -> int:
        """Return the profiler's index for `statement` in the compiled loop of `owner`."""
        self._owners[statement] = owner
        return self._statements.setdefault(statement, len(self._statements) + 1) % MAX_STATEMENTS

    def _count_ticks(self) -> None:
        lock = ctypes.PYFUNCTYPE(ctypes.c_void_p)(("PyThread_allocate_lock", ctypes.pythonapi))()
        symbol = vars(profiling.sample_lines)["symbol"]
        sample = self._machine.library.get_function(symbol, 2, holds_gil=False)
        sample(ctypes.addressof(self._words), lock)
        ctypes.PYFUNCTYPE(None, ctypes.c_void_p)(("PyThread_free_lock", ctypes.pythonapi))(lock)

    def _sample_python(self, thread_id: int) -> None:
        previous_tick_count = 0
        while self._words[IS_RUNNING]:
            time.sleep(profiling.SAMPLE_MICROSECONDS / 1e6)
            frame: FrameType | None = sys._current_frames().get(thread_id)
            while frame and frame.f_code.co_filename not in self._translations:
                frame = frame.f_back
            if not self._words[CURRENT_LINE]:
                tick_count = self._words[FIRST_COUNT]
                if frame:
                    translation = self._translations[frame.f_code.co_filename]
                    offset = translation.get_offset(frame.f_lineno or 1)
                    self._ticks[_locate(translation.source, offset)] += (
                        tick_count - previous_tick_count
                    )
                previous_tick_count = tick_count
            del frame  # it would keep a function's variables alive

    def start(self) -> None:
        self._state.profiler, self._words[IS_RUNNING] = self, 1
        self._seconds = -time.perf_counter()
        for thread in self._threads:
            thread.start()

    def stop(self) -> None:
        self._words[IS_RUNNING] = 0
        self._seconds += time.perf_counter()
        for thread in self._threads:
            thread.join()

    def _find_sources(self) -> dict[ir.Node, Source]:
        sources: dict[ir.Node, Source] = {}
        for module in {id(x.module): x.module for x in self._translations.values()}.values():
            blocks = [module.script, *(function.block for function in module.functions)]
            nodes = ir.walk([block.statements for block in blocks])
            sources |= dict.fromkeys(nodes, module.file.source)
        for monitor in self._state.monitors:
            sources |= dict.fromkeys(ir.walk(monitor.loop), _get_source(monitor))
        return sources

    def _format_lines(self) -> Iterator[str]:
        sources, compiled = self._find_sources(), Counter[Location]()
        for statement, index in self._statements.items():
            if statement in sources and index < MAX_STATEMENTS:
                location = _locate(sources[statement], statement.offset)
                compiled[location] += self._words[FIRST_COUNT + index]
        total = max(sum(self._words[FIRST_COUNT:]), 1)
        texts = {x.source.name: x.source.text.split("\n") for x in self._translations.values()}
        yield f"Time by line, of {self._seconds:.2f} s:"
        yield f"{'Seconds':>9} {'Share':>6} {'Compiled':>9}  Line"
        for location, count in (self._ticks + compiled).most_common(MAX_REPORTED_LINES):
            text = texts[location[0]][location[1] - 1].strip()[:MAX_SOURCE_WIDTH]
            yield (
                f"{self._seconds * count / total:9.3f} {count / total:6.0%} "
                f"{compiled[location] / count:9.0%}  {_format_location(location)}  {text}"
            )

    def _describe_loop(self, monitor: LoopMonitor) -> Iterator[str]:
        runner, owner = monitor.runner, self._owners.get(monitor.loop)
        if monitor.reason:
            yield f"left to Python, because {monitor.reason}"
        elif runner and runner.code:
            times = f" {runner.compilation_count} times," if runner.compilation_count > 1 else ""
            yield f"compiled{times} in {runner.compile_seconds:.2f} s"
            notes = {x.statement: x.reason for x in runner.code.sites if x.reason}
            for statement, count in runner.failure_counts.items():
                notes.setdefault(statement, f"values that compiled code does not cover ({count}x)")
            for statement in sorted(notes, key=lambda x: x.offset):
                line = _locate(_get_source(monitor), statement.offset)[1]
                yield f"    line {line} runs in Python: {notes[statement]}"
            for site in runner.code.builtin_sites:
                if site.call_count and site.statement:
                    line = _locate(_get_source(monitor), site.statement.offset)[1]
                    yield f"    line {line} calls {site.name} in Python ({site.call_count}x)"
        elif owner and owner.runner and owner.runner.is_compiled(monitor.loop):
            yield f"compiled as part of {_format_location(_locate_loop(owner))}"
        elif monitor.has_run:
            yield "not compiled, because Python's overhead in it is less than the compile time"

    def format_report(self) -> str:
        lines = [*self._format_lines(), "", "Loops:"]
        for monitor in sorted(self._state.monitors, key=_locate_loop):
            first, *notes = [*self._describe_loop(monitor)] or [""]
            if first:
                lines += [f"  {_format_location(_locate_loop(monitor))}  {first}", *notes]
        return "\n".join(lines if lines[-1] != "Loops:" else lines[:-2])


def _get_source(monitor: LoopMonitor) -> Source:
    return monitor.scope.emitter.names.module.file.source


def _locate_loop(monitor: LoopMonitor) -> Location:
    return _locate(_get_source(monitor), monitor.loop.offset)
