// Each address bit alone, and both ends of each part, whether the high or the low bits choose it.
// All is written before anything is read, so two addresses that share a register show.

load RAM512.hdl, output-file RAM512.out, compare-to RAM512.cmp,
output-list address%D2.5.2 in%D1.6.1 load%B2.1.3 out%D1.6.1;

// A different word for each address
set load 1,
set address 0, set in -25033, tick, tock;  set address 64, set in 15470, tick, tock;
set address 128, set in -9563, tick, tock;  set address 192, set in 30940, tick, tock;
set address 256, set in 5907, tick, tock;  set address 320, set in -19126, tick, tock;
set address 384, set in 21377, tick, tock;  set address 448, set in -3656, tick, tock;
set address 1, set in -28689, tick, tock;  set address 2, set in 11814, tick, tock;
set address 3, set in -13219, tick, tock;  set address 4, set in 27284, tick, tock;
set address 5, set in 2251, tick, tock;  set address 6, set in -22782, tick, tock;
set address 7, set in 17721, tick, tock;  set address 8, set in -7312, tick, tock;
set address 16, set in -32345, tick, tock;  set address 32, set in 8158, tick, tock;
set address 511, set in -16875, tick, tock;  set address 447, set in 23628, tick, tock;
set address 383, set in -1405, tick, tock;  set address 319, set in -26438, tick, tock;
set address 255, set in 14065, tick, tock;  set address 191, set in -10968, tick, tock;
set address 127, set in 29535, tick, tock;  set address 63, set in 4502, tick, tock;
set address 510, set in -20531, tick, tock;  set address 509, set in 19972, tick, tock;
set address 508, set in -5061, tick, tock;  set address 507, set in -30094, tick, tock;
set address 506, set in 10409, tick, tock;  set address 505, set in -14624, tick, tock;
set address 504, set in 25879, tick, tock;

// Without load, the clock changes nothing
set load 0, set in -1,
set address 0, tick, tock, output;  set address 64, tick, tock, output;  set address 128, tick, tock, output;
set address 192, tick, tock, output;  set address 256, tick, tock, output;  set address 320, tick, tock, output;
set address 384, tick, tock, output;  set address 448, tick, tock, output;  set address 1, tick, tock, output;
set address 2, tick, tock, output;  set address 3, tick, tock, output;  set address 4, tick, tock, output;
set address 5, tick, tock, output;  set address 6, tick, tock, output;  set address 7, tick, tock, output;
set address 8, tick, tock, output;  set address 16, tick, tock, output;  set address 32, tick, tock, output;
set address 511, tick, tock, output;  set address 447, tick, tock, output;  set address 383, tick, tock, output;
set address 319, tick, tock, output;  set address 255, tick, tock, output;  set address 191, tick, tock, output;
set address 127, tick, tock, output;  set address 63, tick, tock, output;  set address 510, tick, tock, output;
set address 509, tick, tock, output;  set address 508, tick, tock, output;  set address 507, tick, tock, output;
set address 506, tick, tock, output;  set address 505, tick, tock, output;  set address 504, tick, tock, output;

// Reading needs no clock
set address 64, eval, output;  set address 505, eval, output;  set address 0, eval, output;

// A new word shows only after tock
set address 511, set in %X5555, set load 1, tick, output, tock, output;
set in %XAAAA, tick, output, tock, output;

// That write went nowhere else
set load 0, set address 0, eval, output;  set address 504, eval, output;
