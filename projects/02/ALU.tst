// The control bits define 64 functions, not just the 18 with names.

load ALU.hdl, output-file ALU.out, compare-to ALU.cmp,
output-list x%X1.4.1 y%X1.4.1 zx%B1.1.2 nx%B1.1.2 zy%B1.1.2
    ny%B1.1.2 f%B1.1.1 no%B1.1.2 out%X1.4.1 zr%B1.1.2 ng%B1.1.2;

// All 64, changing one bit at a time
set x %X5A3C, set y %X96E5,
set no 0, eval, output;  set no 1, eval, output;  set f 1, eval, output;  set no 0, eval, output;
set ny 1, eval, output;  set no 1, eval, output;  set f 0, eval, output;  set no 0, eval, output;
set zy 1, eval, output;  set no 1, eval, output;  set f 1, eval, output;  set no 0, eval, output;
set ny 0, eval, output;  set no 1, eval, output;  set f 0, eval, output;  set no 0, eval, output;
set nx 1, eval, output;  set no 1, eval, output;  set f 1, eval, output;  set no 0, eval, output;
set ny 1, eval, output;  set no 1, eval, output;  set f 0, eval, output;  set no 0, eval, output;
set zy 0, eval, output;  set no 1, eval, output;  set f 1, eval, output;  set no 0, eval, output;
set ny 0, eval, output;  set no 1, eval, output;  set f 0, eval, output;  set no 0, eval, output;
set zx 1, eval, output;  set no 1, eval, output;  set f 1, eval, output;  set no 0, eval, output;
set ny 1, eval, output;  set no 1, eval, output;  set f 0, eval, output;  set no 0, eval, output;
set zy 1, eval, output;  set no 1, eval, output;  set f 1, eval, output;  set no 0, eval, output;
set ny 0, eval, output;  set no 1, eval, output;  set f 0, eval, output;  set no 0, eval, output;
set nx 0, eval, output;  set no 1, eval, output;  set f 1, eval, output;  set no 0, eval, output;
set ny 1, eval, output;  set no 1, eval, output;  set f 0, eval, output;  set no 0, eval, output;
set zy 0, eval, output;  set no 1, eval, output;  set f 1, eval, output;  set no 0, eval, output;
set ny 0, eval, output;  set no 1, eval, output;  set f 0, eval, output;  set no 0, eval, output;

// x + y, where only one bit keeps zr at 0, and only the last sets ng
set zx 0, set f 1, set y 0,
set x %X0001, eval, output;  set x %X0002, eval, output;  set x %X0004, eval, output;
set x %X0008, eval, output;  set x %X0010, eval, output;  set x %X0020, eval, output;
set x %X0040, eval, output;  set x %X0080, eval, output;  set x %X0100, eval, output;
set x %X0200, eval, output;  set x %X0400, eval, output;  set x %X0800, eval, output;
set x %X1000, eval, output;  set x %X2000, eval, output;  set x %X4000, eval, output;
set x %X8000, eval, output;

// Sums that wrap
set x %X7FFF, set y %X0001, eval, output;
set x %X8000, set y %X8000, eval, output;
set x %XFFFF, set y %X0001, eval, output;
set x %XFFFF, set y %XFFFF, eval, output;
