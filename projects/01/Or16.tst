// Any two bits differ in one of these patterns, so no wire can stand in for another.

load Or16.hdl, output-file Or16.out, compare-to Or16.cmp,
output-list a%B1.16.1 b%B1.16.1 out%B1.16.1;

set a %X0000, set b %X0000, eval, output;
set a %X0000, set b %XFFFF, eval, output;
set a %XFFFF, set b %X0000, eval, output;
set a %XFFFF, set b %XFFFF, eval, output;

// Each input alone decides
set a %X5555, set b %X0000, eval, output;
set a %X3333, set b %X0000, eval, output;
set a %X0F0F, set b %X0000, eval, output;
set a %X00FF, set b %X0000, eval, output;
set a %XAAAA, set b %X0000, eval, output;
set a %XCCCC, set b %X0000, eval, output;
set a %XF0F0, set b %X0000, eval, output;
set a %XFF00, set b %X0000, eval, output;
set a %X0000, set b %X5555, eval, output;
set a %X0000, set b %X3333, eval, output;
set a %X0000, set b %X0F0F, eval, output;
set a %X0000, set b %X00FF, eval, output;
set a %X0000, set b %XAAAA, eval, output;
set a %X0000, set b %XCCCC, eval, output;
set a %X0000, set b %XF0F0, eval, output;
set a %X0000, set b %XFF00, eval, output;
