// Any two bits differ in one of these patterns, so no wire can stand in for another.

load Not16.hdl, output-file Not16.out, compare-to Not16.cmp,
output-list in%B1.16.1 out%B1.16.1;

set in %X0000, eval, output;
set in %X5555, eval, output;
set in %X3333, eval, output;
set in %X0F0F, eval, output;
set in %X00FF, eval, output;
set in %XAAAA, eval, output;
set in %XCCCC, eval, output;
set in %XF0F0, eval, output;
set in %XFF00, eval, output;
set in %XFFFF, eval, output;
