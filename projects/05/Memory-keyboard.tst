// It waits for keys: run it with --keys K,Y.

load Memory.hdl, output-file Memory-keyboard.out, compare-to Memory-keyboard.cmp,
output-list address%D1.6.1 out%D1.6.1;

set address 24576, eval;
echo "Hold down K";
while out <> 75 { eval; }
output;

// The key does not show at the address that lacks only the screen's bit
echo "Hold down Y";
while out <> 89 { eval; }
set address 8192, eval, output;
