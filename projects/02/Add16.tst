// Every bit of each input, and every carry.

load Add16.hdl, output-file Add16.out, compare-to Add16.cmp,
output-list a%X1.4.1 b%X1.4.1 out%X1.4.1;

// No carry
set a %X5555, set b %X0000, eval, output;  set a %X0000, set b %X5555, eval, output;
set a %X3333, set b %X0000, eval, output;  set a %X0000, set b %X3333, eval, output;
set a %X0F0F, set b %X0000, eval, output;  set a %X0000, set b %X0F0F, eval, output;
set a %X00FF, set b %X0000, eval, output;  set a %X0000, set b %X00FF, eval, output;
set a %XAAAA, set b %X0000, eval, output;  set a %X0000, set b %XAAAA, eval, output;
set a %XCCCC, set b %X0000, eval, output;  set a %X0000, set b %XCCCC, eval, output;
set a %XF0F0, set b %X0000, eval, output;  set a %X0000, set b %XF0F0, eval, output;
set a %XFF00, set b %X0000, eval, output;  set a %X0000, set b %XFF00, eval, output;

// A carry from each bit that is 1
set a %X5555, set b %X5555, eval, output;  set a %X3333, set b %X3333, eval, output;
set a %X0F0F, set b %X0F0F, eval, output;  set a %X00FF, set b %X00FF, eval, output;
set a %XAAAA, set b %XAAAA, eval, output;  set a %XCCCC, set b %XCCCC, eval, output;
set a %XF0F0, set b %XF0F0, eval, output;  set a %XFF00, set b %XFF00, eval, output;

// A carry that runs through the word, or out of it
set a %XFFFF, set b %X0001, eval, output;
set a %X0001, set b %XFFFF, eval, output;
set a %X7FFF, set b %X0001, eval, output;
set a %XFFFF, set b %XFFFF, eval, output;
set a %X8000, set b %X8000, eval, output;
set a %X5555, set b %XAAAB, eval, output;
