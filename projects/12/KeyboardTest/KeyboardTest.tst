// The script types by writing the keyboard's word. RAM[24000 + i] is out[i] in Main.jack.

load, output-file KeyboardTest.out, compare-to KeyboardTest.cmp;
repeat 3000000 { vmstep; }

set RAM[24576] 131; repeat 200000 { vmstep; } set RAM[24576] 0; repeat 200000 { vmstep; }  // up
set RAM[24576] 81; repeat 200000 { vmstep; } set RAM[24576] 0; repeat 200000 { vmstep; }  // Q
set RAM[24576] 65; repeat 200000 { vmstep; } set RAM[24576] 0; repeat 200000 { vmstep; }  // A
set RAM[24576] 66; repeat 200000 { vmstep; } set RAM[24576] 0; repeat 200000 { vmstep; }  // B
set RAM[24576] 129; repeat 200000 { vmstep; } set RAM[24576] 0; repeat 200000 { vmstep; }  // backspace
set RAM[24576] 67; repeat 200000 { vmstep; } set RAM[24576] 0; repeat 200000 { vmstep; }  // C
set RAM[24576] 128; repeat 200000 { vmstep; } set RAM[24576] 0; repeat 200000 { vmstep; }  // enter
set RAM[24576] 45; repeat 200000 { vmstep; } set RAM[24576] 0; repeat 200000 { vmstep; }  // -
set RAM[24576] 52; repeat 200000 { vmstep; } set RAM[24576] 0; repeat 200000 { vmstep; }  // 4
set RAM[24576] 52; repeat 200000 { vmstep; } set RAM[24576] 0; repeat 200000 { vmstep; }  // 4
set RAM[24576] 128; repeat 200000 { vmstep; } set RAM[24576] 0; repeat 200000 { vmstep; }  // enter

output-list RAM[24000]%D4.6.1 RAM[24001]%D4.6.1 RAM[24002]%D4.6.1 RAM[24003]%D4.6.1
    RAM[24004]%D4.6.1 RAM[24005]%D4.6.1 RAM[24006]%D4.6.1;
output;
