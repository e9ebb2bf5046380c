// Runs the translation of FarApart.vm. The results are on the stack.

load FarApart.asm, output-file FarApart.out, compare-to FarApart.cmp,
set RAM[0] 256,
repeat 3000 { ticktock; }

output-list RAM[0]%D1.6.1 RAM[256]%D2.6.1 RAM[257]%D2.6.1 RAM[258]%D2.6.1 RAM[259]%D2.6.1
    RAM[260]%D2.6.1 RAM[261]%D2.6.1;
output;
