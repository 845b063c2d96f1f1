"""The signatures of the builtins in `library.text`."""

from ...typesystem.types import (
    CHAR_ARRAY,
    LOGICAL_SCALAR,
    MATRIX_SHAPE,
    TEXT,
)
from ..rules import (
    arrays,
    text,
)
from ..traits import Declarations, Effect, impure, pure

DECLARATIONS: Declarations = {
    "text.formatting": {
        "int2str num2str": pure(arrays.infer_num2str),
        "mat2str": pure(CHAR_ARRAY.with_shape(MATRIX_SHAPE)),
        "sprintf": pure(arrays.infer_sprintf),
    },
    "text.json_text": {
        "jsondecode jsonencode": pure(),
    },
    "text.regular_expressions": {
        "regexp regexpi regexptranslate": pure(),
        "regexprep": pure(text.infer_text),
    },
    "text.scanning": {
        "fscanf": impure(text.infer_scanned),
        "sscanf": pure(text.infer_scanned),
        "str2double": pure(text.infer_str2double),
        "str2num": impure(effects=Effect.EXTERNAL | Effect.CALLS_FUNCTIONS),
    },
    "text.string_search": {
        "contains endsWith startsWith": pure(text.infer_text_test),
        "count erase extractAfter extractBefore extractBetween findstr insertAfter "
        "insertBefore matches replace strmatch validatestring": pure(),
        "strfind": pure(text.infer_strfind),
        "strcmp": pure(arrays.infer_strcmp, unboxed=True),
        "strcmpi strncmp strncmpi": pure(arrays.infer_strcmp),
        "strrep": pure(text.infer_text),
    },
    "text.strings": {
        "append cellstr compose convertCharsToStrings convertStringsToChars isletter "
        "isspace isstrprop join pad reverse split splitlines str2mat string strings strip "
        "strjoin strjust strlength strtok": pure(),
        "blanks newline": pure(TEXT),
        "char": pure(text.infer_char),
        "strsplit": pure(text.infer_strsplit),
        "strvcat": pure(text.CHAR_MATRIX),
        "iscellstr": pure(LOGICAL_SCALAR),
        "deblank lower strcat strtrim upper": pure(text.infer_text),
    },
}
