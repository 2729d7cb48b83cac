"""The entry point of both bundled programs, which are told apart by their names."""

import sys
from pathlib import Path

sys.frozen = False  # or numba would tie its cache to one of the two programs

if sys.argv[1:] == ["--warm-up"]:  # the installer compiles the kernels for this processor
    from gui.tasks.warm_up import warm_up

    list(warm_up(thoroughly=True))
elif Path(sys.executable).stem == "thetascope-fit":
    from core.startup import fit_command

    sys.exit(fit_command())
else:
    from gui.app import main

    sys.exit(main())
