// Each bit is stored, and held against its opposite. Each cycle has two rows: out may change only in the second.

load Register.hdl, output-file Register.out, compare-to Register.cmp,
output-list in%B1.16.1 load%B2.1.3 out%B1.16.1;

set in %X5555, set load 1, tick, output, tock, output;  set in %XAAAA, set load 0, tick, output, tock, output;
set in %X3333, set load 1, tick, output, tock, output;  set in %XCCCC, set load 0, tick, output, tock, output;
set in %X0F0F, set load 1, tick, output, tock, output;  set in %XF0F0, set load 0, tick, output, tock, output;
set in %X00FF, set load 1, tick, output, tock, output;  set in %XFF00, set load 0, tick, output, tock, output;
set in %XAAAA, set load 1, tick, output, tock, output;  set in %X5555, set load 0, tick, output, tock, output;
set in %XFFFF, set load 1, tick, output, tock, output;  set in %X0000, set load 0, tick, output, tock, output;
