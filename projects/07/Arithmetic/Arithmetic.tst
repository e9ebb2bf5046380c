// Runs the translation of Arithmetic.vm. The results are on the stack.

load Arithmetic.asm, output-file Arithmetic.out, compare-to Arithmetic.cmp,
set RAM[0] 256,
repeat 3000 { ticktock; }

output-list RAM[0]%D1.6.1 RAM[256]%D2.6.1 RAM[257]%D2.6.1 RAM[258]%D2.6.1 RAM[259]%D2.6.1
    RAM[260]%D2.6.1 RAM[261]%D2.6.1 RAM[262]%D2.6.1;
output;
output-list RAM[263]%D2.6.1 RAM[264]%D2.6.1 RAM[265]%D2.6.1 RAM[266]%D2.6.1 RAM[267]%D2.6.1
    RAM[268]%D2.6.1 RAM[269]%D2.6.1 RAM[270]%D2.6.1;
output;
