// Each input carries patterns that tell all its bits apart, and no two inputs carry the same at once.

load Mux4Way16.hdl, output-file Mux4Way16.out, compare-to Mux4Way16.cmp,
output-list a%X1.4.1 b%X1.4.1 c%X1.4.1 d%X1.4.1 sel%B1.2.2 out%X1.4.1;

set a %X5555, set b %X3333, set c %X0F0F, set d %X00FF,
set sel 0, eval, output;  set sel 1, eval, output;  set sel 2, eval, output;  set sel 3, eval, output;

set a %X3333, set b %X0F0F, set c %X00FF, set d %X5555,
set sel 0, eval, output;  set sel 1, eval, output;  set sel 2, eval, output;  set sel 3, eval, output;

set a %X0F0F, set b %X00FF, set c %X5555, set d %X3333,
set sel 0, eval, output;  set sel 1, eval, output;  set sel 2, eval, output;  set sel 3, eval, output;

set a %X00FF, set b %X5555, set c %X3333, set d %X0F0F,
set sel 0, eval, output;  set sel 1, eval, output;  set sel 2, eval, output;  set sel 3, eval, output;

set a %XAAAA, set b %XCCCC, set c %XF0F0, set d %XFF00,
set sel 0, eval, output;  set sel 1, eval, output;  set sel 2, eval, output;  set sel 3, eval, output;
