// A program runs, is held by reset, and runs again.

load Computer.hdl, output-file Computer.out, compare-to Computer.cmp,
output-list RAM16K[0]%D3.6.1 RAM16K[1]%D3.6.1 RAM16K[2]%D3.6.1 Screen[0]%D3.6.1;
ROM32K load Gcd.asm,

set RAM16K[0] 1071, set RAM16K[1] 462;
repeat 200 { tick, tock; } output;

set RAM16K[0] 26, set RAM16K[1] 91, set reset 1;
repeat 200 { tick, tock; } output;

set reset 0;
repeat 200 { tick, tock; } output;
