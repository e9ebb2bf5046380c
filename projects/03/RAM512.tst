// Each address bit alone, and each part, whether the high or the low bits choose it.
// All is written before anything is read, so two addresses that share a register show.

load RAM512.hdl, output-file RAM512.out, compare-to RAM512.cmp,
output-list address%D2.5.2 in%D1.6.1 load%B2.1.3 out%D1.6.1;

// A different word for each address
set load 1,
set address 0, set in -25033, tick, tock;  set address 1, set in 15470, tick, tock;
set address 2, set in -9563, tick, tock;  set address 4, set in 30940, tick, tock;
set address 8, set in 5907, tick, tock;  set address 16, set in -19126, tick, tock;
set address 32, set in 21377, tick, tock;  set address 64, set in -3656, tick, tock;
set address 65, set in -28689, tick, tock;  set address 128, set in 11814, tick, tock;
set address 130, set in -13219, tick, tock;  set address 195, set in 27284, tick, tock;
set address 256, set in 2251, tick, tock;  set address 260, set in -22782, tick, tock;
set address 325, set in 17721, tick, tock;  set address 390, set in -7312, tick, tock;
set address 455, set in -32345, tick, tock;  set address 511, set in 8158, tick, tock;

// Without load, the clock changes nothing
set load 0, set in -1,
set address 0, tick, tock, output;  set address 1, tick, tock, output;  set address 2, tick, tock, output;
set address 4, tick, tock, output;  set address 8, tick, tock, output;  set address 16, tick, tock, output;
set address 32, tick, tock, output;  set address 64, tick, tock, output;  set address 65, tick, tock, output;
set address 128, tick, tock, output;  set address 130, tick, tock, output;  set address 195, tick, tock, output;
set address 256, tick, tock, output;  set address 260, tick, tock, output;  set address 325, tick, tock, output;
set address 390, tick, tock, output;  set address 455, tick, tock, output;  set address 511, tick, tock, output;

// Reading needs no clock
set address 1, eval, output;  set address 455, eval, output;  set address 0, eval, output;

// A new word shows only after tock
set address 511, set in %X5555, set load 1, tick, output, tock, output;
set in %XAAAA, tick, output, tock, output;
