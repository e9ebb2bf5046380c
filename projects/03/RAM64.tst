// Each address bit alone, and each part, whether the high or the low bits choose it.
// All is written before anything is read, so two addresses that share a register show.

load RAM64.hdl, output-file RAM64.out, compare-to RAM64.cmp,
output-list address%D2.5.2 in%D1.6.1 load%B2.1.3 out%D1.6.1;

// A different word for each address
set load 1,
set address 0, set in -25033, tick, tock;  set address 1, set in 15470, tick, tock;
set address 2, set in -9563, tick, tock;  set address 4, set in 30940, tick, tock;
set address 8, set in 5907, tick, tock;  set address 9, set in -19126, tick, tock;
set address 16, set in 21377, tick, tock;  set address 18, set in -3656, tick, tock;
set address 27, set in -28689, tick, tock;  set address 32, set in 11814, tick, tock;
set address 36, set in -13219, tick, tock;  set address 45, set in 27284, tick, tock;
set address 54, set in 2251, tick, tock;  set address 63, set in -22782, tick, tock;

// Without load, the clock changes nothing
set load 0, set in -1,
set address 0, tick, tock, output;  set address 1, tick, tock, output;  set address 2, tick, tock, output;
set address 4, tick, tock, output;  set address 8, tick, tock, output;  set address 9, tick, tock, output;
set address 16, tick, tock, output;  set address 18, tick, tock, output;  set address 27, tick, tock, output;
set address 32, tick, tock, output;  set address 36, tick, tock, output;  set address 45, tick, tock, output;
set address 54, tick, tock, output;  set address 63, tick, tock, output;

// Reading needs no clock
set address 1, eval, output;  set address 54, eval, output;  set address 0, eval, output;

// A new word shows only after tock
set address 63, set in %X5555, set load 1, tick, output, tock, output;
set in %XAAAA, tick, output, tock, output;
