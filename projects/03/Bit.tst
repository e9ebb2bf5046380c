// Every input in both states. Each cycle has two rows: out may change only in the second.

load Bit.hdl, output-file Bit.out, compare-to Bit.cmp,
output-list in%B1.1.2 load%B2.1.3 out%B2.1.2;

set in 0, set load 0, tick, output, tock, output;
set in 1, set load 0, tick, output, tock, output;
set in 0, set load 1, tick, output, tock, output;
set in 1, set load 1, tick, output, tock, output;
set in 1, set load 0, tick, output, tock, output;
set in 0, set load 0, tick, output, tock, output;
set in 1, set load 1, tick, output, tock, output;
set in 0, set load 1, tick, output, tock, output;
set in 1, set load 0, tick, output, tock, output;
