// Each address bit alone, and both ends of each part, whether the high or the low bits choose it.
// All is written before anything is read, so two addresses that share a register show.

load RAM64.hdl, output-file RAM64.out, compare-to RAM64.cmp,
output-list address%D2.5.2 in%D1.6.1 load%B2.1.3 out%D1.6.1;

// A different word for each address
set load 1,
set address 0, set in -25033, tick, tock;  set address 8, set in 15470, tick, tock;
set address 16, set in -9563, tick, tock;  set address 24, set in 30940, tick, tock;
set address 32, set in 5907, tick, tock;  set address 40, set in -19126, tick, tock;
set address 48, set in 21377, tick, tock;  set address 56, set in -3656, tick, tock;
set address 1, set in -28689, tick, tock;  set address 2, set in 11814, tick, tock;
set address 3, set in -13219, tick, tock;  set address 4, set in 27284, tick, tock;
set address 5, set in 2251, tick, tock;  set address 6, set in -22782, tick, tock;
set address 7, set in 17721, tick, tock;  set address 63, set in -7312, tick, tock;
set address 55, set in -32345, tick, tock;  set address 47, set in 8158, tick, tock;
set address 39, set in -16875, tick, tock;  set address 31, set in 23628, tick, tock;
set address 23, set in -1405, tick, tock;  set address 15, set in -26438, tick, tock;
set address 62, set in 14065, tick, tock;  set address 61, set in -10968, tick, tock;
set address 60, set in 29535, tick, tock;  set address 59, set in 4502, tick, tock;
set address 58, set in -20531, tick, tock;  set address 57, set in 19972, tick, tock;

// Without load, the clock changes nothing
set load 0, set in -1,
set address 0, tick, tock, output;  set address 8, tick, tock, output;  set address 16, tick, tock, output;
set address 24, tick, tock, output;  set address 32, tick, tock, output;  set address 40, tick, tock, output;
set address 48, tick, tock, output;  set address 56, tick, tock, output;  set address 1, tick, tock, output;
set address 2, tick, tock, output;  set address 3, tick, tock, output;  set address 4, tick, tock, output;
set address 5, tick, tock, output;  set address 6, tick, tock, output;  set address 7, tick, tock, output;
set address 63, tick, tock, output;  set address 55, tick, tock, output;  set address 47, tick, tock, output;
set address 39, tick, tock, output;  set address 31, tick, tock, output;  set address 23, tick, tock, output;
set address 15, tick, tock, output;  set address 62, tick, tock, output;  set address 61, tick, tock, output;
set address 60, tick, tock, output;  set address 59, tick, tock, output;  set address 58, tick, tock, output;
set address 57, tick, tock, output;

// Reading needs no clock
set address 8, eval, output;  set address 58, eval, output;  set address 0, eval, output;

// A new word shows only after tock
set address 63, set in %X5555, set load 1, tick, output, tock, output;
set in %XAAAA, tick, output, tock, output;

// That write went nowhere else
set load 0, set address 0, eval, output;  set address 57, eval, output;
