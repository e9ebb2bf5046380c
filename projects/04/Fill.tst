// The screen's first and last words must change, and the words on each side of it must not.

load Fill.asm, output-file Fill.out, compare-to Fill.cmp,
output-list RAM[16383]%D4.6.1 RAM[16384]%D4.6.1 RAM[16385]%D4.6.1 RAM[20480]%D4.6.1
    RAM[24574]%D4.6.1 RAM[24575]%D4.6.1 RAM[24576]%D4.6.1;

set RAM[16383] 1234,
set RAM[24576] 0;   repeat 500000 { ticktock; } output;
set RAM[24576] 32;  repeat 500000 { ticktock; } output;
set RAM[24576] 152; repeat 500000 { ticktock; } output;  // another key, with no gap
set RAM[24576] 0;   repeat 500000 { ticktock; } output;
set RAM[24576] 65;  repeat 500000 { ticktock; } output;  // it works more than once
