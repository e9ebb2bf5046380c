// Runs the translation of this folder. RAM holds rubbish, as a real one would.

load Recursion.asm, output-file Recursion.out, compare-to Recursion.cmp,
set RAM[0] -1, set RAM[1] -2, set RAM[2] -3, set RAM[3] -4, set RAM[4] -5,
repeat 50000 { ticktock; }

output-list RAM[0]%D1.6.1 RAM[3000]%D3.6.1 RAM[3001]%D3.6.1 RAM[3002]%D3.6.1;
output;
