// Runs the VM code itself, to the results that its translation must give.

load FarApart.vm, output-file FarApart.out, compare-to FarApart.cmp,
set RAM[0] 256,
repeat 24 { vmstep; }

output-list RAM[0]%D1.6.1 RAM[256]%D2.6.1 RAM[257]%D2.6.1 RAM[258]%D2.6.1 RAM[259]%D2.6.1
    RAM[260]%D2.6.1 RAM[261]%D2.6.1;
output;
