// Runs the VM code itself, to the results that its translation must give.

load, output-file Recursion.out, compare-to Recursion.cmp,
set RAM[0] 261, set RAM[1] 261, set RAM[2] 256, set RAM[3] -4, set RAM[4] -5,
repeat 2000 { vmstep; }

output-list RAM[0]%D1.6.1 RAM[3000]%D3.6.1 RAM[3001]%D3.6.1 RAM[3002]%D3.6.1;
output;
