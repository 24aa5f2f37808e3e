"""Usage: python3 -m rc1000_verilate REQUEST.json"""

import signal
import sys
from pathlib import Path

from .build import build
from .request import Request
from .workspace import DesignError, Workspace


def main() -> int:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    request = Request.load(Path(sys.argv[1]))
    workspace = Workspace(request.out)
    try:
        build(request, workspace)
    except DesignError as error:
        workspace.report(str(error))
        print(f"The design {request.name} cannot be built", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
