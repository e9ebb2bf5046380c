// Each address bit alone, and both ends of each part, whether the high or the low bits choose it.
// All is written before anything is read, so two addresses that share a register show.

load RAM4K.hdl, output-file RAM4K.out, compare-to RAM4K.cmp,
output-list address%D2.5.2 in%D1.6.1 load%B2.1.3 out%D1.6.1;

// A different word for each address
set load 1,
set address 0, set in -25033, tick, tock;  set address 512, set in 15470, tick, tock;
set address 1024, set in -9563, tick, tock;  set address 1536, set in 30940, tick, tock;
set address 2048, set in 5907, tick, tock;  set address 2560, set in -19126, tick, tock;
set address 3072, set in 21377, tick, tock;  set address 3584, set in -3656, tick, tock;
set address 1, set in -28689, tick, tock;  set address 2, set in 11814, tick, tock;
set address 3, set in -13219, tick, tock;  set address 4, set in 27284, tick, tock;
set address 5, set in 2251, tick, tock;  set address 6, set in -22782, tick, tock;
set address 7, set in 17721, tick, tock;  set address 8, set in -7312, tick, tock;
set address 16, set in -32345, tick, tock;  set address 32, set in 8158, tick, tock;
set address 64, set in -16875, tick, tock;  set address 128, set in 23628, tick, tock;
set address 256, set in -1405, tick, tock;  set address 4095, set in -26438, tick, tock;
set address 3583, set in 14065, tick, tock;  set address 3071, set in -10968, tick, tock;
set address 2559, set in 29535, tick, tock;  set address 2047, set in 4502, tick, tock;
set address 1535, set in -20531, tick, tock;  set address 1023, set in 19972, tick, tock;
set address 511, set in -5061, tick, tock;  set address 4094, set in -30094, tick, tock;
set address 4093, set in 10409, tick, tock;  set address 4092, set in -14624, tick, tock;
set address 4091, set in 25879, tick, tock;  set address 4090, set in 846, tick, tock;
set address 4089, set in -24187, tick, tock;  set address 4088, set in 16316, tick, tock;

// Without load, the clock changes nothing
set load 0, set in -1,
set address 0, tick, tock, output;  set address 512, tick, tock, output;  set address 1024, tick, tock, output;
set address 1536, tick, tock, output;  set address 2048, tick, tock, output;  set address 2560, tick, tock, output;
set address 3072, tick, tock, output;  set address 3584, tick, tock, output;  set address 1, tick, tock, output;
set address 2, tick, tock, output;  set address 3, tick, tock, output;  set address 4, tick, tock, output;
set address 5, tick, tock, output;  set address 6, tick, tock, output;  set address 7, tick, tock, output;
set address 8, tick, tock, output;  set address 16, tick, tock, output;  set address 32, tick, tock, output;
set address 64, tick, tock, output;  set address 128, tick, tock, output;  set address 256, tick, tock, output;
set address 4095, tick, tock, output;  set address 3583, tick, tock, output;  set address 3071, tick, tock, output;
set address 2559, tick, tock, output;  set address 2047, tick, tock, output;  set address 1535, tick, tock, output;
set address 1023, tick, tock, output;  set address 511, tick, tock, output;  set address 4094, tick, tock, output;
set address 4093, tick, tock, output;  set address 4092, tick, tock, output;  set address 4091, tick, tock, output;
set address 4090, tick, tock, output;  set address 4089, tick, tock, output;  set address 4088, tick, tock, output;

// Reading needs no clock
set address 512, eval, output;  set address 4089, eval, output;  set address 0, eval, output;

// A new word shows only after tock
set address 4095, set in %X5555, set load 1, tick, output, tock, output;
set in %XAAAA, tick, output, tock, output;

// That write went nowhere else
set load 0, set address 0, eval, output;  set address 4088, eval, output;
