"""The signatures of the builtins in `library.time`."""

from ...typesystem.types import (
    REAL_SCALAR,
    TEXT,
)
from ..rules import (
    data,
    factories,
    text,
)
from ..traits import Declarations, Effect, impure, procedure, pure

DECLARATIONS: Declarations = {
    "time.clock": {
        "date": impure(TEXT),
        "today": impure(),
        "datenum datevec weekday": pure(),
        "datestr": pure(text.CHAR_MATRIX),
        "etime": pure(factories.return_for_doubles(REAL_SCALAR)),
        "cputime now toc": impure(REAL_SCALAR),
        "tic": procedure(),
        "timeit": impure(effects=Effect.EXTERNAL | Effect.CALLS_FUNCTIONS),
        "clock": impure(data.CLOCK_VECTOR),
    },
    "time.datetime_functions": {
        "NaT caldays calmonths calquarters calweeks calyears dateshift "
        "day days duration eomday exceltime hms hour hours isbetween isdatetime "
        "isduration isnat milliseconds minute minutes month posixtime quarter "
        "second seconds timeofday week year years ymd": pure(),
        "datetime": impure(),
    },
}
