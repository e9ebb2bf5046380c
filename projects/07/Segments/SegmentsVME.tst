// Runs the VM code itself, to the results that its translation must give.

load Segments.vm, output-file Segments.out, compare-to Segments.cmp,
set RAM[0] 300, set RAM[1] 700, set RAM[2] 800, set RAM[3] 2500, set RAM[4] 2600,
repeat 27 { vmstep; }

output-list RAM[0]%D1.6.1 RAM[1]%D1.6.1 RAM[2]%D1.6.1 RAM[3]%D1.6.1 RAM[4]%D1.6.1 RAM[5]%D1.6.1
    RAM[12]%D1.6.1 RAM[300]%D2.6.1;
output;
output-list RAM[700]%D2.6.1 RAM[702]%D2.6.1 RAM[809]%D2.6.1 RAM[2500]%D3.6.1 RAM[2501]%D3.6.1
    RAM[2900]%D3.6.1;
output;
