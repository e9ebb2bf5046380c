// Each input carries patterns that tell all its bits apart, and no two inputs carry the same at once.

load Mux8Way16.hdl, output-file Mux8Way16.out, compare-to Mux8Way16.cmp,
output-list a%X1.4.1 b%X1.4.1 c%X1.4.1 d%X1.4.1 e%X1.4.1 f%X1.4.1 g%X1.4.1 h%X1.4.1 sel%B1.3.1 out%X1.4.1;

set a %X5555, set b %X3333, set c %X0F0F, set d %X00FF,
set e %XAAAA, set f %XCCCC, set g %XF0F0, set h %XFF00,
set sel 0, eval, output;  set sel 1, eval, output;  set sel 2, eval, output;  set sel 3, eval, output;
set sel 4, eval, output;  set sel 5, eval, output;  set sel 6, eval, output;  set sel 7, eval, output;

set a %X3333, set b %X0F0F, set c %X00FF, set d %X5555,
set e %XCCCC, set f %XF0F0, set g %XFF00, set h %XAAAA,
set sel 0, eval, output;  set sel 1, eval, output;  set sel 2, eval, output;  set sel 3, eval, output;
set sel 4, eval, output;  set sel 5, eval, output;  set sel 6, eval, output;  set sel 7, eval, output;

set a %X0F0F, set b %X00FF, set c %X5555, set d %X3333,
set e %XF0F0, set f %XFF00, set g %XAAAA, set h %XCCCC,
set sel 0, eval, output;  set sel 1, eval, output;  set sel 2, eval, output;  set sel 3, eval, output;
set sel 4, eval, output;  set sel 5, eval, output;  set sel 6, eval, output;  set sel 7, eval, output;

set a %X00FF, set b %X5555, set c %X3333, set d %X0F0F,
set e %XFF00, set f %XAAAA, set g %XCCCC, set h %XF0F0,
set sel 0, eval, output;  set sel 1, eval, output;  set sel 2, eval, output;  set sel 3, eval, output;
set sel 4, eval, output;  set sel 5, eval, output;  set sel 6, eval, output;  set sel 7, eval, output;

set a %XAAAA, set b %XCCCC, set c %XF0F0, set d %XFF00,
set e %X5555, set f %X3333, set g %X0F0F, set h %X00FF,
set sel 0, eval, output;  set sel 1, eval, output;  set sel 2, eval, output;  set sel 3, eval, output;
set sel 4, eval, output;  set sel 5, eval, output;  set sel 6, eval, output;  set sel 7, eval, output;
