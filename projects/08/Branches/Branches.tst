// Runs the translation of Branches.vm. It needs no bootstrap code.

load Branches.asm, output-file Branches.out, compare-to Branches.cmp,
set RAM[0] 256, set RAM[1] 700, set RAM[2] 800, set RAM[800] -23130,
repeat 5000 { ticktock; }

output-list RAM[0]%D1.6.1 RAM[256]%D2.6.1 RAM[257]%D2.6.1 RAM[700]%D2.6.1 RAM[800]%D2.6.1;
output;
