// Every input.

load HalfAdder.hdl, output-file HalfAdder.out, compare-to HalfAdder.cmp,
output-list a%B1.1.1 b%B1.1.1 carry%B3.1.3 sum%B2.1.2;

set a 0, set b 0, eval, output;
set a 0, set b 1, eval, output;
set a 1, set b 0, eval, output;
set a 1, set b 1, eval, output;
