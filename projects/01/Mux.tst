// Every input.

load Mux.hdl, output-file Mux.out, compare-to Mux.cmp,
output-list sel%B2.1.2 a%B1.1.1 b%B1.1.1 out%B2.1.2;

set sel 0, set a 0, set b 0, eval, output;
set sel 0, set a 0, set b 1, eval, output;
set sel 0, set a 1, set b 0, eval, output;
set sel 0, set a 1, set b 1, eval, output;
set sel 1, set a 0, set b 0, eval, output;
set sel 1, set a 0, set b 1, eval, output;
set sel 1, set a 1, set b 0, eval, output;
set sel 1, set a 1, set b 1, eval, output;
