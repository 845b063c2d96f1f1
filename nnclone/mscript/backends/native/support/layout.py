"""The memory layout that compiled code, the support library and Python share."""

from nnclone.jit.llvm.primitives import Pointer, Record

# Kinds of value. Up to TEXT the elements are doubles, and from CELL on they are values.
DOUBLE, LOGICAL, TEXT, INDICES, COLON, UNSET, OPAQUE, CELL, STRUCT, RECORD, HANDLE, OBJECT = range(
    12
)

# Requests to Python.
POLL, EXECUTE_STATEMENT, CALL_BUILTIN, LOAD_PROPERTY, MULTIPLY = range(5)
REFILL_UNIFORMS, REFILL_NORMALS = range(5, 7)

# How a statement ended.
COMPLETED, BREAK, CONTINUE, RETURN, ABANDONED = range(5)

# How normal numbers are made; UNDECIDED until the stream is first used.
UNDECIDED, ZIGGURAT, POLAR, PREFETCHED = range(4)

# Signalling NaNs, which no arithmetic produces, mark a scalar variable that holds no number.
UNSET_BITS, EMPTY_BITS = 0x7FF4_0000_0000_0000, 0x7FF4_0000_0000_0001

MAX_DEPTH = 32  # of nested containers, so that recursion over them is bounded
MAX_SAVED_VARIABLES = 64  # in the undo log, for each of globals, targets and properties
MAX_SAVED_ELEMENTS = 2**16  # of a property that a function changes in part, which copies it
MAX_OPERANDS = 256
MAX_TEMPORARIES = 8192
POOLED_CLASS_COUNT = 21
POLL_INTERVAL = 2**16  # statements, or the equivalent in array elements
ELEMENTS_PER_STATEMENT = 32


class Value(Record):
    """A reference-counted array of up to three dimensions, in column-major order.

    The elements of a STRUCT are RECORDs. The `count` field values of a RECORD, or the captures of a
    HANDLE, are followed by their name codes. INDICES are zero-based integers.

    An OBJECT of a value class has the layout of a RECORD. An OBJECT of a handle class has no rows,
    so it owns no items. Its `data` points to `columns` property slots, followed by their name
    codes. All references to the object share these slots, and each slot is null until it is loaded.
    """

    references: int
    owner: int  # the Python object that this equals, which makes it read-only; or 0
    kind: int
    rows: int
    columns: int
    pages: int
    count: int
    stride: int  # between columns; above `rows` only while a DOUBLE matrix gains rows
    linear_limit: int  # `count` for a DOUBLE without gaps, else 0: one test guards ``x(k)``
    data: Pointer[float]  # followed by padding, so that a vector may overrun the last element
    size_class: int  # the base-2 logarithm of the capacity
    tag: int  # the definition of a HANDLE; the class of an OBJECT; the required extent for INDICES
    depth: int  # an upper bound on the nesting of containers
    next: Value  # in a free list


class RandomBuffer(Record):
    """Draws prefetched from a generator. Positions count from the start of the activation."""

    position: int
    checkpoint: int  # the position at the start of the statement
    limit: int
    data: Pointer[float]  # indexed by position
    has_words: int  # each draw is two 32-bit words of the Mersenne Twister


class Context(Record):
    """The state of one activation of a compiled loop."""

    has_failed: int
    has_exception: int
    poll_budget: int
    temporaries: Pointer[Value]  # a stack of references, dropped after each statement
    temporary_base: int
    temporary_count: int
    undo_log: Pointer[int]  # pairs of a slot and its value at the start of the statement
    undo_count: int
    free_lists: Pointer[Value]
    operands: Pointer[Value]  # the arguments and results of variadic calls
    stored_depth: int  # the nesting depth that the current assignment may create
    empty: Value
    unset: Value
    colon: Value
    constants: Pointer[Value]
    numbers: Pointer[float]  # the loop's scalar variables
    slots: Pointer[Value]  # its other variables
    handler: int  # the Python callable that serves requests
    request: int
    argument: int
    reply: int
    uniforms: RandomBuffer
    normals: RandomBuffer
    normal_method: int
    layer_edges: Pointer[float]
    current_line: Pointer[int]  # where a profiled loop reports its progress
