// Each address bit alone, in RAM and on the screen, and both ends of each.
// All is written before anything is read, so two addresses that share a register show.

load Memory.hdl, output-file Memory.out, compare-to Memory.cmp,
output-list address%D2.5.2 in%D1.6.1 load%B2.1.3 out%D1.6.1;

// A different word for each address
set load 1,
set address 0, set in -25033, tick, tock;  set address 1, set in 15470, tick, tock;
set address 2, set in -9563, tick, tock;  set address 4, set in 30940, tick, tock;
set address 8, set in 5907, tick, tock;  set address 16, set in -19126, tick, tock;
set address 32, set in 21377, tick, tock;  set address 64, set in -3656, tick, tock;
set address 128, set in -28689, tick, tock;  set address 256, set in 11814, tick, tock;
set address 512, set in -13219, tick, tock;  set address 1024, set in 27284, tick, tock;
set address 2048, set in 2251, tick, tock;  set address 4096, set in -22782, tick, tock;
set address 8192, set in 17721, tick, tock;  set address 16384, set in -7312, tick, tock;
set address 16385, set in -32345, tick, tock;  set address 16386, set in 8158, tick, tock;
set address 16388, set in -16875, tick, tock;  set address 16392, set in 23628, tick, tock;
set address 16400, set in -1405, tick, tock;  set address 16416, set in -26438, tick, tock;
set address 16448, set in 14065, tick, tock;  set address 16512, set in -10968, tick, tock;
set address 16640, set in 29535, tick, tock;  set address 16896, set in 4502, tick, tock;
set address 17408, set in -20531, tick, tock;  set address 18432, set in 19972, tick, tock;
set address 20480, set in -5061, tick, tock;  set address 24575, set in -30094, tick, tock;
set address 16383, set in 10409, tick, tock;  set address 8191, set in -14624, tick, tock;

// Without load, the clock changes nothing
set load 0, set in -1,
set address 0, tick, tock, output;  set address 1, tick, tock, output;  set address 2, tick, tock, output;
set address 4, tick, tock, output;  set address 8, tick, tock, output;  set address 16, tick, tock, output;
set address 32, tick, tock, output;  set address 64, tick, tock, output;  set address 128, tick, tock, output;
set address 256, tick, tock, output;  set address 512, tick, tock, output;  set address 1024, tick, tock, output;
set address 2048, tick, tock, output;  set address 4096, tick, tock, output;  set address 8192, tick, tock, output;
set address 16384, tick, tock, output;  set address 16385, tick, tock, output;  set address 16386, tick, tock, output;
set address 16388, tick, tock, output;  set address 16392, tick, tock, output;  set address 16400, tick, tock, output;
set address 16416, tick, tock, output;  set address 16448, tick, tock, output;  set address 16512, tick, tock, output;
set address 16640, tick, tock, output;  set address 16896, tick, tock, output;  set address 17408, tick, tock, output;
set address 18432, tick, tock, output;  set address 20480, tick, tock, output;  set address 24575, tick, tock, output;
set address 16383, tick, tock, output;  set address 8191, tick, tock, output;

// Reading needs no clock
set address 1, eval, output;  set address 16383, eval, output;  set address 0, eval, output;

// A new word shows only after tock
set address 16383, set in %X5555, set load 1, tick, output, tock, output;
set in %XAAAA, tick, output, tock, output;

// That write went nowhere else
set load 0, set address 0, eval, output;  set address 8191, eval, output;

// No key is down
set load 0, set address 24576, eval, output;
