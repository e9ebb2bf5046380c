// Runs the translation of this folder. RAM holds rubbish, as a real one would.

load Frames.asm, output-file Frames.out, compare-to Frames.cmp,
set RAM[0] -1, set RAM[1] -2, set RAM[2] -3, set RAM[3] -4, set RAM[4] -5,
repeat 5000 { ticktock; }

output-list RAM[0]%D1.6.1 RAM[1]%D1.6.1 RAM[2]%D1.6.1 RAM[3]%D1.6.1 RAM[4]%D1.6.1 RAM[3000]%D3.6.1
    RAM[3001]%D3.6.1 RAM[3002]%D3.6.1;
output;
output-list RAM[3003]%D3.6.1;
output;
