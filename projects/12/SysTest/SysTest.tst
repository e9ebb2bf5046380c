// Three runs. RAM[24000 + i] is out[i] in Main.jack.

load, output-file SysTest.out, compare-to SysTest.cmp,
output-list RAM[24000]%D4.6.1 RAM[24001]%D4.6.1 RAM[24002]%D4.6.1;

// halt does not return
set RAM[24002] 1;
repeat 2000000 { vmstep; } output;

// Nor does error
load, set RAM[24000] 0, set RAM[24001] 0, set RAM[24002] 2;
repeat 2000000 { vmstep; } output;

// A wait of half a minute is not over yet
load, set RAM[24000] 0, set RAM[24001] 0, set RAM[24002] 3;
repeat 2000000 { vmstep; } output;
