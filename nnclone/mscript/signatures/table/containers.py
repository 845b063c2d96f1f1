"""The signatures of the builtins in `library.containers`."""

from ..rules import (
    arrays,
    data,
    networks,
    text,
)
from ..traits import Declarations, Effect, impure, pure

DECLARATIONS: Declarations = {
    "containers.categorical": {
        "addcats categorical categories countcats iscategorical iscategory "
        "isundefined mergecats nominal onehotdecode onehotencode removecats "
        "renamecats reordercats setcats": pure(),
    },
    "containers.cells": {
        "arrayfun bsxfun cellfun": impure(effects=Effect.EXTERNAL | Effect.CALLS_FUNCTIONS),
        "cell": pure(arrays.infer_cell),
        "mat2cell": pure(),
        "celldisp": impure(),
        "cell2mat": pure(networks.infer_cell2mat),
        "num2cell": pure(data.infer_num2cell),
    },
    "containers.maps": {
        "containers isKey keys remove values": impure(),
    },
    "containers.structs": {
        "cell2struct fields getfield isprop orderfields properties rmfield struct2cell": pure(),
        "fieldnames": pure(text.FIELD_NAMES),
        "setfield": impure(),  # modifies a handle object in place
        "structfun": impure(effects=Effect.EXTERNAL | Effect.CALLS_FUNCTIONS),
        "isfield": pure(arrays.infer_isfield),
        "struct": pure(arrays.infer_struct),
    },
    "containers.table_functions": {
        "addvars": impure(effects=Effect.EXTERNAL | Effect.USES_WORKSPACE | Effect.CALLS_FUNCTIONS),
        "table": impure(effects=Effect.EXTERNAL | Effect.USES_WORKSPACE),
        "array2table cell2table istable struct2table table2cell table2struct vartype": pure(),
        "head summary tail": impure(),
        # A handle may select the variables.
        "convertvars groupsummary movevars removevars renamevars varfun": impure(
            effects=Effect.EXTERNAL | Effect.CALLS_FUNCTIONS
        ),
        "table2array": impure(data.infer_table2array),
        "height": pure(data.infer_table_size(0)),
        "width": pure(data.infer_table_size(1)),
    },
}
