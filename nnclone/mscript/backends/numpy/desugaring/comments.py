"""Moves the comments above a function, which the parser gives to the preceding code."""

from ....analysis import ir


def attach_function_comments(module: ir.Module) -> None:
    """Move the comment lines directly above each local function to the start of its body."""
    source = module.file.source
    previous_blocks = [module.script, *(x.block for x in module.functions)]
    for block, function in zip(previous_blocks, module.functions, strict=False):
        statements = block.statements
        end = len(statements)
        while end and isinstance(last := statements[end - 1], ir.Comment) and last.text is None:
            end -= 1
        start, line_start = end, source.get_line_start(function.offset)
        while start and line_start and isinstance(comment := statements[start - 1], ir.Comment):
            line_start = source.get_line_start(line_start - 1)
            is_adjacent = source.get_line_start(comment.offset) == line_start
            if comment.text is None or comment.is_trailing or not is_adjacent:
                break
            start -= 1
        has_code = not all(isinstance(x, ir.Comment | ir.Section) for x in statements)
        if start < end and has_code and not source.live_script:
            function.block.statements[:0] = statements[start:end]
            del statements[start:]
