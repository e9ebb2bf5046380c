// Zeros, ones, and products up to the largest. There is time for repeated addition.
// R2 starts with rubbish, and the program is not loaded again, so it must set its own variables.

load Mult.asm, output-file Mult.out, compare-to Mult.cmp,
output-list RAM[2]%D1.6.1;

set PC 0, set RAM[0] 0, set RAM[1] 0, set RAM[2] -7; repeat 10000 { ticktock; } output;
set PC 0, set RAM[0] 0, set RAM[1] 9, set RAM[2] -7; repeat 10000 { ticktock; } output;
set PC 0, set RAM[0] 9, set RAM[1] 0, set RAM[2] -7; repeat 10000 { ticktock; } output;
set PC 0, set RAM[0] 1, set RAM[1] 1, set RAM[2] -7; repeat 10000 { ticktock; } output;
set PC 0, set RAM[0] 1, set RAM[1] 300, set RAM[2] -7; repeat 10000 { ticktock; } output;
set PC 0, set RAM[0] 300, set RAM[1] 1, set RAM[2] -7; repeat 10000 { ticktock; } output;
set PC 0, set RAM[0] 13, set RAM[1] 11, set RAM[2] -7; repeat 10000 { ticktock; } output;
set PC 0, set RAM[0] 181, set RAM[1] 181, set RAM[2] -7; repeat 10000 { ticktock; } output;
set PC 0, set RAM[0] 128, set RAM[1] 255, set RAM[2] -7; repeat 10000 { ticktock; } output;
set PC 0, set RAM[0] 1, set RAM[1] 32767, set RAM[2] -7; repeat 1000000 { ticktock; } output;
set PC 0, set RAM[0] 32767, set RAM[1] 1, set RAM[2] -7; repeat 1000000 { ticktock; } output;
