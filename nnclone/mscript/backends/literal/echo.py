"""Code generation for ``echo on``, which prints a script's lines as they run."""

from ...analysis import ir
from .statements import StatementEmitter


class EchoingEmitter(StatementEmitter):
    """An emitter that inserts an echo call before the first statement of each script line."""

    _previous_line_start = -1

    def write_statement(self, node: ir.Statement) -> None:
        source = self.names.module.file.source
        start = source.get_line_start(node.offset)
        if not self.function and start != self._previous_line_start:
            self._previous_line_start = start
            self.write(self.call_runtime("echo_source", repr(source.get_rest_of_line(start))).text)
        super().write_statement(node)
