// Every input.

load DMux8Way.hdl, output-file DMux8Way.out, compare-to DMux8Way.cmp,
output-list in%B1.1.2 sel%B1.3.1 a%B1.1.1 b%B1.1.1 c%B1.1.1 d%B1.1.1 e%B1.1.1 f%B1.1.1 g%B1.1.1 h%B1.1.1;

set in 0, set sel 0, eval, output;
set in 0, set sel 1, eval, output;
set in 0, set sel 2, eval, output;
set in 0, set sel 3, eval, output;
set in 0, set sel 4, eval, output;
set in 0, set sel 5, eval, output;
set in 0, set sel 6, eval, output;
set in 0, set sel 7, eval, output;
set in 1, set sel 0, eval, output;
set in 1, set sel 1, eval, output;
set in 1, set sel 2, eval, output;
set in 1, set sel 3, eval, output;
set in 1, set sel 4, eval, output;
set in 1, set sel 5, eval, output;
set in 1, set sel 6, eval, output;
set in 1, set sel 7, eval, output;
