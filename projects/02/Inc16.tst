// The carry stops at each bit in turn.

load Inc16.hdl, output-file Inc16.out, compare-to Inc16.cmp,
output-list in%B1.16.1 out%B1.16.1;

set in %X0000, eval, output;  set in %X0001, eval, output;  set in %X0003, eval, output;
set in %X0007, eval, output;  set in %X000F, eval, output;  set in %X001F, eval, output;
set in %X003F, eval, output;  set in %X007F, eval, output;  set in %X00FF, eval, output;
set in %X01FF, eval, output;  set in %X03FF, eval, output;  set in %X07FF, eval, output;
set in %X0FFF, eval, output;  set in %X1FFF, eval, output;  set in %X3FFF, eval, output;
set in %X7FFF, eval, output;  set in %XFFFF, eval, output;

// No carry: every bit passes through
set in %X5554, eval, output;  set in %X3332, eval, output;  set in %X0F0E, eval, output;
set in %X00FE, eval, output;  set in %XAAAA, eval, output;  set in %XCCCC, eval, output;
set in %XF0F0, eval, output;  set in %XFF00, eval, output;  set in %XFFFE, eval, output;
