"""Usage: python3 -m rc1000_registers [--json --] FILE.rdl

Prints the header of a user's device, or with --json the register map of a bus design. The exit
status is 2 if the file cannot be used.
"""

import sys
from importlib.util import find_spec
from pathlib import Path


def main() -> int:
    if find_spec("systemrdl") is None:
        print(
            f"{sys.executable} lacks the SystemRDL compiler; in a virtual environment, run "
            "`pip install systemrdl-compiler`",
            file=sys.stderr,
        )
        return 1
    from systemrdl.messages import RDLCompileError

    from .description import DescriptionError, read_block
    from .macros import device_header, register_map_json

    source = Path(sys.argv[-1])
    try:
        write = register_map_json if "--json" in sys.argv[1:-1] else device_header
        sys.stdout.write(write(read_block(source)))
    except RDLCompileError:
        return 2
    except UnicodeDecodeError:
        print(f"{source} is not in UTF-8; save it as UTF-8", file=sys.stderr)
        return 2
    except DescriptionError as error:
        print(f"{source}: {error}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
