// RAM[24000 + i] is out[i] in Main.jack. That is on the screen, where no heap can reach it.

load, output-file ScreenTest.out, compare-to ScreenTest.cmp;
repeat 3000000 { vmstep; }

output-list RAM[24000]%D4.6.1 RAM[24001]%D4.6.1 RAM[24002]%D4.6.1 RAM[24003]%D4.6.1
    RAM[24004]%D4.6.1 RAM[24005]%D4.6.1 RAM[24006]%D4.6.1 RAM[24007]%D4.6.1;
output;
output-list RAM[24008]%D4.6.1 RAM[24009]%D4.6.1 RAM[24010]%D4.6.1 RAM[24011]%D4.6.1
    RAM[24012]%D4.6.1 RAM[24013]%D4.6.1 RAM[24014]%D4.6.1;
output;
