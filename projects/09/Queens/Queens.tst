// Eight queens can stand on a chessboard in 92 ways. The count is also left in RAM[24000].

load, output-file Queens.out, compare-to Queens.cmp;
repeat 10000000 { vmstep; }

output-list RAM[24000]%D4.6.1;
output;
