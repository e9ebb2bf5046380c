// Any two bits differ in one of these patterns, so no wire can stand in for another.

load Mux16.hdl, output-file Mux16.out, compare-to Mux16.cmp,
output-list a%B1.16.1 b%B1.16.1 sel%B2.1.2 out%B1.16.1;

set a %X0000, set b %X0000, set sel 0, eval, output;  set sel 1, eval, output;
set a %X0000, set b %XFFFF, set sel 0, eval, output;  set sel 1, eval, output;
set a %XFFFF, set b %X0000, set sel 0, eval, output;  set sel 1, eval, output;
set a %XFFFF, set b %XFFFF, set sel 0, eval, output;  set sel 1, eval, output;
set a %X5555, set b %XAAAA, set sel 0, eval, output;  set sel 1, eval, output;
set a %X3333, set b %XCCCC, set sel 0, eval, output;  set sel 1, eval, output;
set a %X0F0F, set b %XF0F0, set sel 0, eval, output;  set sel 1, eval, output;
set a %X00FF, set b %XFF00, set sel 0, eval, output;  set sel 1, eval, output;
set a %XAAAA, set b %X5555, set sel 0, eval, output;  set sel 1, eval, output;
set a %XCCCC, set b %X3333, set sel 0, eval, output;  set sel 1, eval, output;
set a %XF0F0, set b %X0F0F, set sel 0, eval, output;  set sel 1, eval, output;
set a %XFF00, set b %X00FF, set sel 0, eval, output;  set sel 1, eval, output;
