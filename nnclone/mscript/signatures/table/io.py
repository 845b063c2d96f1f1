"""The signatures of the builtins in `library.io`."""

from ...typesystem.types import (
    DOUBLE,
    LOGICAL_SCALAR,
    MATRIX_SHAPE,
    TEXT,
    Type,
)
from ..rules import (
    data,
    text,
)
from ..traits import Declarations, Effect, impure, procedure

DECLARATIONS: Declarations = {
    "io.audio": {
        "audioread audiowrite sound soundsc wavread": impure(),
    },
    "io.directories": {
        "cd": procedure(Effect.CHANGES_PATH),
        "computer copyfile dbstop fileparts getenv isdeployed isdir isfile isfolder ismac "
        "ispc isunix license ls mkdir mlock movefile munlock pack pathsep profile rehash "
        "rmdir tempdir tempname type usejava ver verLessThan version which": impure(),
        "dir": impure(text.DIRECTORY_LISTING),
        "filesep pwd": impure(TEXT),
        "delete": procedure(Effect.CALLS_FUNCTIONS),
        "fullfile": impure(text.infer_text),
    },
    "io.import_options": {
        "delimitedTextImportOptions setvaropts setvartype spreadsheetImportOptions": impure(),
    },
    "io.spreadsheets": {
        "importdata": impure(effects=Effect.EXTERNAL | Effect.CALLS_FUNCTIONS),
        "readlines sheetnames xlsfinfo": impure(),
        "xlsread": impure(data.REAL_MATRIX),
    },
    "io.streams": {
        "fclose fprintf": procedure(),
        "feof": impure(LOGICAL_SCALAR),
        "ferror fgetl fgets frewind fseek ftell fwrite": impure(),
        "fileread": impure(TEXT),
        "fopen": impure(data.infer_fopen),
        "fread": impure(data.infer_fread),
    },
    "io.table_reading": {
        "detectImportOptions readmatrix readtable": impure(),
        "readcell": impure(effects=Effect.EXTERNAL | Effect.CALLS_FUNCTIONS),
    },
    "io.table_writing": {
        "writecell writematrix writetable": procedure(),
        "xlswrite": procedure(),
    },
    "io.text_matrices": {
        "csvread dlmread": impure(Type(DOUBLE, MATRIX_SHAPE)),
    },
    "io.text_scanning": {
        "strread textread textscan": impure(),
    },
    "io.text_writing": {
        "csvwrite dlmwrite": procedure(),
    },
}
