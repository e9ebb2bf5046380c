// Runs the VM code itself, to the results that its translation must give.

load Branches.vm, output-file Branches.out, compare-to Branches.cmp,
set RAM[0] 256, set RAM[1] 700, set RAM[2] 800, set RAM[800] -23130,
repeat 500 { vmstep; }

output-list RAM[0]%D1.6.1 RAM[256]%D2.6.1 RAM[257]%D2.6.1 RAM[700]%D2.6.1 RAM[800]%D2.6.1;
output;
