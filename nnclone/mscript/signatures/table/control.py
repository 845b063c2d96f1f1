"""The signatures of the builtins in `library.control`."""

from ..rules import (
    numerics,
)
from ..traits import Declarations, procedure, pure

DECLARATIONS: Declarations = {
    "control.models": {
        "c2d c2dm dcgain feedback pole series ss ss2tf ssdata tf tf2ss zpk": pure(),
        "tfdata": pure(numerics.infer_tfdata),
    },
    "control.responses": {"dlsim impulse lsim step": procedure()},
}
