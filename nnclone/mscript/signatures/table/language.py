"""The signatures of the builtins in `library.language`."""

import math

from ...typesystem.bounds import ANY_SIZE
from ...typesystem.types import (
    DOUBLE,
    LOGICAL_SCALAR,
    TEXT,
    Type,
    create_count_type,
    create_logical_type,
    create_number_type,
)
from ..rules import (
    arrays,
    elementwise,
    rearranging,
)
from ..traits import Declarations, Effect, impure, procedure, pure

DECLARATIONS: Declarations = {
    "language.classes": {
        "Inf inf": pure(arrays.fill_with(create_number_type(math.inf))),
        "NaN nan": pure(arrays.fill_with(create_number_type(math.nan))),
        "cast": pure(arrays.infer_cast),
        "class": pure(TEXT),
        "double": pure(arrays.convert_to("double")),
        "false": pure(arrays.fill_with(create_logical_type(False))),
        "i j": pure(arrays.fill_with(Type(DOUBLE))),
        "int16": pure(arrays.convert_to("int16")),
        "int32": pure(arrays.convert_to("int32")),
        "int64": pure(arrays.convert_to("int64")),
        "int8": pure(arrays.convert_to("int8")),
        "isa iscell ischar iscolumn isequaln isfloat isinteger "
        "islogical ismatrix isnumeric isobject isreal isrow "
        "isscalar isstr isstring isstruct isvector": pure(LOGICAL_SCALAR),
        "isempty": pure(arrays.infer_isempty, unboxed=True),
        "isequal": pure(LOGICAL_SCALAR, unboxed=True),
        "length": pure(arrays.infer_length, unboxed=True),
        "logical": pure(arrays.convert_to("logical")),
        "ndims": pure(create_count_type(ANY_SIZE), unboxed=True),
        "numel": pure(arrays.infer_numel, unboxed=True),
        "pi": pure(arrays.fill_with(create_number_type(math.pi))),
        "single": pure(arrays.convert_to("single")),
        "size": pure(arrays.infer_size, unboxed=True),
        "true": pure(arrays.fill_with(create_logical_type(True))),
        "uint16": pure(arrays.convert_to("uint16")),
        "uint32": pure(arrays.convert_to("uint32")),
        "uint64": pure(arrays.convert_to("uint64")),
        "uint8": pure(arrays.convert_to("uint8")),
    },
    "language.console": {
        "beep clc diary disp doc format help more pause": procedure(),
        "commandwindow dbclear dos exit home menu quit system unix waitforbuttonpress": impure(),
        "dbcont dbquit lookfor": procedure(),
        "keyboard": procedure(
            Effect.USES_WORKSPACE | Effect.EXECUTES_CODE | Effect.CALLS_FUNCTIONS
        ),
        "display": procedure(Effect.READS_ARGUMENT_NAME),
        "echo": procedure(Effect.ECHOES_SOURCE),
        "input": impure(effects=Effect.EXTERNAL | Effect.USES_WORKSPACE | Effect.CALLS_FUNCTIONS),
    },
    "language.dialogs": {
        "inputdlg listdlg questdlg uigetdir uigetfile uiputfile": impure(),
    },
    "language.errors": {
        "MException getReport lastwarn message throwAsCaller": impure(),
        "assert error rethrow throw warning": procedure(),
        "lasterr lasterror": impure(effects=Effect.EXTERNAL | Effect.READS_LAST_ERROR),
    },
    "language.input_parser": {
        "addOptional addParamValue addParameter addRequired": procedure(),
        "parse": procedure(Effect.CALLS_FUNCTIONS),
        "inputParser": impure(),
    },
    "language.objects": {
        "ismethod": impure(LOGICAL_SCALAR),
        "methods": impure(),
        "onCleanup": impure(effects=Effect.EXTERNAL | Effect.CALLS_FUNCTIONS),
    },
    "language.operators": {
        "and": pure(elementwise.apply_operator("&")),
        "cat": pure(rearranging.infer_cat),
        "colon": pure(elementwise.infer_colon),
        "or": pure(elementwise.apply_operator("|")),
        "uminus": pure(elementwise.apply_operator("-", 1)),
        "uplus": pure(elementwise.apply_operator("+", 1)),
        "ctranspose transpose": pure(elementwise.apply_operator("'", 1)),
        "eq": pure(elementwise.apply_operator("==")),
        "ge": pure(elementwise.apply_operator(">=")),
        "gt": pure(elementwise.apply_operator(">")),
        "horzcat": pure(arrays.concatenate_along(1)),
        "ldivide": pure(elementwise.apply_operator(".\\")),
        "le": pure(elementwise.apply_operator("<=")),
        "lt": pure(elementwise.apply_operator("<")),
        "minus": pure(elementwise.apply_operator("-")),
        "mldivide": pure(elementwise.apply_operator("\\")),
        "mpower": pure(elementwise.apply_operator("^")),
        "mrdivide": pure(elementwise.apply_operator("/")),
        "mtimes": pure(elementwise.apply_operator("*")),
        "ne": pure(elementwise.apply_operator("~=")),
        "not": pure(elementwise.apply_operator("~", 1)),
        "plus": pure(elementwise.apply_operator("+")),
        "power": pure(elementwise.apply_operator(".^")),
        "rdivide": pure(elementwise.apply_operator("./")),
        "times": pure(elementwise.apply_operator(".*")),
        "vertcat": pure(arrays.concatenate_along(0)),
    },
    "language.validation": {
        "mustBeA mustBeColumn mustBeFinite mustBeFloat mustBeGreaterThan "
        "mustBeGreaterThanOrEqual mustBeInRange mustBeInteger mustBeLessThan "
        "mustBeLessThanOrEqual mustBeMatrix mustBeMember mustBeNegative "
        "mustBeNonNan mustBeNonempty mustBeNonnegative mustBeNonpositive "
        "mustBeNonzero mustBeNumeric mustBeNumericOrLogical mustBePositive "
        "mustBeReal mustBeRow mustBeScalarOrEmpty mustBeText mustBeTextScalar "
        "mustBeVector validateattributes": procedure(),
    },
    "language.workspace": {
        "addpath restoredefaultpath": procedure(Effect.CHANGES_PATH),
        "path rmpath": impure(effects=Effect.EXTERNAL | Effect.CHANGES_PATH),
        "assignin": procedure(Effect.WRITES_BASE_WORKSPACE),
        "clear clearvars": procedure(Effect.USES_WORKSPACE | Effect.CLEARS_VARIABLES),
        "deal": pure(rearranging.infer_deal),
        "func2str nargchk": pure(),
        "fcnchk feval inline str2func vectorize": impure(
            effects=Effect.EXTERNAL | Effect.CALLS_FUNCTIONS
        ),
        "eval run": procedure(
            Effect.USES_WORKSPACE | Effect.EXECUTES_CODE | Effect.CALLS_FUNCTIONS
        ),
        "evalc": impure(
            effects=Effect.EXTERNAL
            | Effect.USES_WORKSPACE
            | Effect.EXECUTES_CODE
            | Effect.CALLS_FUNCTIONS
        ),
        "evalin": impure(
            effects=Effect.EXTERNAL | Effect.WRITES_BASE_WORKSPACE | Effect.CALLS_FUNCTIONS
        ),
        "exist": impure(create_count_type(ANY_SIZE), Effect.USES_WORKSPACE),
        "genpath matlab mfilename": impure(),
        "iskeyword isvarname": pure(LOGICAL_SCALAR),
        "nargin": impure(effects=Effect.EXTERNAL | Effect.READS_NARGIN),
        "narginchk": procedure(Effect.USES_WORKSPACE | Effect.READS_NARGIN),
        "nargout": impure(effects=Effect.EXTERNAL | Effect.READS_NARGOUT),
        "nargoutchk": impure(
            effects=Effect.EXTERNAL | Effect.USES_WORKSPACE | Effect.READS_NARGOUT
        ),
        "who whos": procedure(Effect.USES_WORKSPACE),
    },
}
