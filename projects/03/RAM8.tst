// Every register.

load RAM8.hdl, output-file RAM8.out, compare-to RAM8.cmp,
output-list address%D2.5.2 in%D1.6.1 load%B2.1.3 out%D1.6.1;

// A different word for each address
set load 1,
set address 0, set in -25033, tick, tock;  set address 1, set in 15470, tick, tock;
set address 2, set in -9563, tick, tock;  set address 3, set in 30940, tick, tock;
set address 4, set in 5907, tick, tock;  set address 5, set in -19126, tick, tock;
set address 6, set in 21377, tick, tock;  set address 7, set in -3656, tick, tock;

// Without load, the clock changes nothing
set load 0, set in -1,
set address 0, tick, tock, output;  set address 1, tick, tock, output;  set address 2, tick, tock, output;
set address 3, tick, tock, output;  set address 4, tick, tock, output;  set address 5, tick, tock, output;
set address 6, tick, tock, output;  set address 7, tick, tock, output;

// Reading needs no clock
set address 1, eval, output;  set address 6, eval, output;  set address 0, eval, output;

// A new word shows only after tock
set address 3, set in %X5555, set load 1, tick, output, tock, output;
set in %XAAAA, tick, output, tock, output;

// That write went nowhere else
set load 0, set address 0, eval, output;  set address 7, eval, output;
