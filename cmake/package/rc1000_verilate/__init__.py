"""Translates a design's Verilog to the C++ sources of its design file.

Designs.cmake runs `python3 -m rc1000_verilate REQUEST.json`, which writes these files:

    Vdesign*        the Verilated model of the top module
    Vshell*         for a datapath, the model of the top module inside the RTL shell
    this_design.h   the models' headers, and the design's properties
    this_sources.h  the files for $readmem, and the locations of combinational loops
    this_verilog.h  the preprocessed Verilog, for synthesis
    sources.d       every file that was read, for the build tool
    messages.txt    the warnings and errors, which are also printed

build.py has the sequence of steps. The package uses only the standard library.
"""
