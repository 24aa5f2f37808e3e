"""Turns a design's sources into a design file.

Designs.cmake runs `python3 -m rc1000_verilate REQUEST.json`, and compiles the files that it writes:

    Vdesign*        the Verilated model of the top module, which for a bus design is rc1000_top
    Vshell*         for a datapath, the model of the top module inside the RTL shell
    this_design.h   the models' headers, and the design's properties
    this_sources.h  the files for $readmem, the combinational loops, and a bus design's interfaces
    this_verilog.h  the preprocessed Verilog, for synthesis
    sources.d       every file that was read, for the build tool

`rc1000 design build` adds "toolchain" to the request. The package then compiles design.so itself,
and caches it.

build.py has the sequence of steps. The package uses only the standard library.
"""
