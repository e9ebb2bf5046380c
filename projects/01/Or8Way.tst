// Each bit alone, then several: an Xor in place of an Or shows only then.

load Or8Way.hdl, output-file Or8Way.out, compare-to Or8Way.cmp,
output-list in%B1.8.1 out%B2.1.2;

set in %B00000000, eval, output;
set in %B00000001, eval, output;
set in %B00000010, eval, output;
set in %B00000100, eval, output;
set in %B00001000, eval, output;
set in %B00010000, eval, output;
set in %B00100000, eval, output;
set in %B01000000, eval, output;
set in %B10000000, eval, output;
set in %B00000011, eval, output;
set in %B00001100, eval, output;
set in %B00110000, eval, output;
set in %B11000000, eval, output;
set in %B00000101, eval, output;
set in %B01010000, eval, output;
set in %B00010001, eval, output;
set in %B11111111, eval, output;
