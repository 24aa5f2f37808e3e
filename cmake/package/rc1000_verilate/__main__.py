"""Usage: python3 -m rc1000_verilate REQUEST.json

What a bus design's ports are connected to goes to standard output, and messages to standard error.
The exit status is 2 if the design is at fault.
"""

import signal
import sys
from pathlib import Path

from .cache import Cache
from .file_lists import expand_file_lists
from .request import Request
from .toolchain import Toolchain, ToolError
from .workspace import DesignError, Workspace, encode


def make_design_file(request: Request, workspace: Workspace) -> None:
    toolchain = Toolchain(request)
    cache = Cache(request, toolchain)
    if request.training_command or not cache.restore(workspace):
        # A cached build does not wait for these imports.
        from .build import build
        from .compilation import compile_design

        request.verilator = toolchain.verilator
        build(request, workspace)
        compile_design(request, toolchain, cache, workspace)
        if not request.training_command:
            cache.store(workspace)
    for source in workspace.inputs:
        if (
            request.design_file.exists()
            and source.exists()
            and source.samefile(request.design_file)
        ):
            raise DesignError(f"%Error: --out names the source {request.design_file}\n")


def main() -> int:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    request = Request.load(Path(sys.argv[1]))
    workspace = Workspace(request.out)
    try:
        expand_file_lists(request, workspace)
        request.apply_defaults()
        if request.toolchain:
            make_design_file(request, workspace)
        else:
            from .build import build

            build(request, workspace)
    except (DesignError, ToolError) as error:
        sys.stderr.buffer.write(encode(workspace.with_real_paths(str(error))))
        return 2 if isinstance(error, DesignError) else 1
    sys.stderr.buffer.write(encode(workspace.messages))
    sys.stdout.buffer.write(encode(workspace.summary))
    return 0


if __name__ == "__main__":
    sys.exit(main())
