// Reset comes before load, and load before inc.

load PC.hdl, output-file PC.out, compare-to PC.cmp,
output-list in%D1.6.1 reset%B3.1.3 load%B2.1.3 inc%B2.1.2 out%D1.6.1;

// From 1000, every choice of the three. The row after tick still shows 1000
set in 1000, set reset 0, set load 1, set inc 0, tick, tock,
set in -77, set reset 0, set load 0, set inc 0, tick, output, tock, output;
set in 1000, set reset 0, set load 1, set inc 0, tick, tock,
set in -77, set reset 0, set load 0, set inc 1, tick, output, tock, output;
set in 1000, set reset 0, set load 1, set inc 0, tick, tock,
set in -77, set reset 0, set load 1, set inc 0, tick, output, tock, output;
set in 1000, set reset 0, set load 1, set inc 0, tick, tock,
set in -77, set reset 0, set load 1, set inc 1, tick, output, tock, output;
set in 1000, set reset 0, set load 1, set inc 0, tick, tock,
set in -77, set reset 1, set load 0, set inc 0, tick, output, tock, output;
set in 1000, set reset 0, set load 1, set inc 0, tick, tock,
set in -77, set reset 1, set load 0, set inc 1, tick, output, tock, output;
set in 1000, set reset 0, set load 1, set inc 0, tick, tock,
set in -77, set reset 1, set load 1, set inc 0, tick, output, tock, output;
set in 1000, set reset 0, set load 1, set inc 0, tick, tock,
set in -77, set reset 1, set load 1, set inc 1, tick, output, tock, output;

// Counting carries through all 16 bits
set reset 0,
set in 254, set load 1, tick, tock, output;  set load 0, tick, tock, output;  tick, tock, output;
set in 32766, set load 1, tick, tock, output;  set load 0, tick, tock, output;  tick, tock, output;
set in -2, set load 1, tick, tock, output;  set load 0, tick, tock, output;  tick, tock, output;
