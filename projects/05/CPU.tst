// One row for each instruction, before the clock changes A, D and pc.
// It looks only at the pins, so any registers will do.

load CPU.hdl, output-file CPU.out, compare-to CPU.cmp,
output-list instruction%B1.16.1 reset%B3.1.3 outM%D1.6.1 writeM%B3.1.4 addressM%D2.5.3 pc%D1.5.1;

// Every computation, with D = 23100, A = 4325 and M = -26651
set inM -26651,
set instruction %B0101101000111100, tick, output, tock;  // @23100
set instruction %B1110110000010000, tick, output, tock;  // D=A
set instruction %B0001000011100101, tick, output, tock;  // @4325
set instruction %B1110101010001000, tick, output, tock;  // M=0
set instruction %B1110111111001000, tick, output, tock;  // M=1
set instruction %B1110111010001000, tick, output, tock;  // M=-1
set instruction %B1110001100001000, tick, output, tock;  // M=D
set instruction %B1110110000001000, tick, output, tock;  // M=A
set instruction %B1111110000001000, tick, output, tock;  // M=M
set instruction %B1110001101001000, tick, output, tock;  // M=!D
set instruction %B1110110001001000, tick, output, tock;  // M=!A
set instruction %B1111110001001000, tick, output, tock;  // M=!M
set instruction %B1110001111001000, tick, output, tock;  // M=-D
set instruction %B1110110011001000, tick, output, tock;  // M=-A
set instruction %B1111110011001000, tick, output, tock;  // M=-M
set instruction %B1110011111001000, tick, output, tock;  // M=D+1
set instruction %B1110110111001000, tick, output, tock;  // M=A+1
set instruction %B1111110111001000, tick, output, tock;  // M=M+1
set instruction %B1110001110001000, tick, output, tock;  // M=D-1
set instruction %B1110110010001000, tick, output, tock;  // M=A-1
set instruction %B1111110010001000, tick, output, tock;  // M=M-1
set instruction %B1110000010001000, tick, output, tock;  // M=D+A
set instruction %B1111000010001000, tick, output, tock;  // M=D+M
set instruction %B1110010011001000, tick, output, tock;  // M=D-A
set instruction %B1111010011001000, tick, output, tock;  // M=D-M
set instruction %B1110000111001000, tick, output, tock;  // M=A-D
set instruction %B1111000111001000, tick, output, tock;  // M=M-D
set instruction %B1110000000001000, tick, output, tock;  // M=D&A
set instruction %B1111000000001000, tick, output, tock;  // M=D&M
set instruction %B1110010101001000, tick, output, tock;  // M=D|A
set instruction %B1111010101001000, tick, output, tock;  // M=D|M

// Every destination. The row after each shows A and D
set instruction %B1110000010000000, tick, output, tock;  // D+A
set instruction %B1110001100001000, tick, output, tock;  // M=D
set instruction %B1110000010010000, tick, output, tock;  // D=D+A
set instruction %B1110001100001000, tick, output, tock;  // M=D
set instruction %B1110000010011000, tick, output, tock;  // MD=D+A
set instruction %B1110001100001000, tick, output, tock;  // M=D
set instruction %B1110000010100000, tick, output, tock;  // A=D+A
set instruction %B1110001100001000, tick, output, tock;  // M=D
set instruction %B1110000010101000, tick, output, tock;  // AM=D+A
set instruction %B1110001100001000, tick, output, tock;  // M=D
set instruction %B1110000010110000, tick, output, tock;  // AD=D+A
set instruction %B1110001100001000, tick, output, tock;  // M=D
set instruction %B1110000010111000, tick, output, tock;  // AMD=D+A
set instruction %B1110001100001000, tick, output, tock;  // M=D

// Every jump, on a result below, at and above zero, which is not the sign of D
set instruction %B0101010101010101, tick, output, tock;  // @21845
set instruction %B1110111010010000, tick, output, tock;  // D=-1
set instruction %B1110111010000001, tick, output, tock;  // -1;JGT
set instruction %B1110101010000001, tick, output, tock;  // 0;JGT
set instruction %B1110111111000001, tick, output, tock;  // 1;JGT
set instruction %B1110111010000010, tick, output, tock;  // -1;JEQ
set instruction %B1110101010000010, tick, output, tock;  // 0;JEQ
set instruction %B1110111111000010, tick, output, tock;  // 1;JEQ
set instruction %B1110111010000011, tick, output, tock;  // -1;JGE
set instruction %B1110101010000011, tick, output, tock;  // 0;JGE
set instruction %B1110111111000011, tick, output, tock;  // 1;JGE
set instruction %B1110111010000100, tick, output, tock;  // -1;JLT
set instruction %B1110101010000100, tick, output, tock;  // 0;JLT
set instruction %B1110111111000100, tick, output, tock;  // 1;JLT
set instruction %B1110111010000101, tick, output, tock;  // -1;JNE
set instruction %B1110101010000101, tick, output, tock;  // 0;JNE
set instruction %B1110111111000101, tick, output, tock;  // 1;JNE
set instruction %B1110111010000110, tick, output, tock;  // -1;JLE
set instruction %B1110101010000110, tick, output, tock;  // 0;JLE
set instruction %B1110111111000110, tick, output, tock;  // 1;JLE
set instruction %B1110111010000111, tick, output, tock;  // -1;JMP
set instruction %B1110101010000111, tick, output, tock;  // 0;JMP
set instruction %B1110111111000111, tick, output, tock;  // 1;JMP

// An A-instruction whose bits look like a destination and a jump
set instruction %B0111111111111111, tick, output, tock;  // @32767
set instruction %B0010101010101010, tick, output, tock;  // @10922
set instruction %B1110001100001000, tick, output, tock;  // M=D

// An instruction that changes A still writes and jumps to the old A
set instruction %B1110110111101111, tick, output, tock;  // AM=A+1;JMP
set instruction %B1110110000001000, tick, output, tock;  // M=A

// Reset comes before a jump, and leaves A and D alone
set reset 1,
set instruction %B1110101010000111, tick, output, tock;  // 0;JMP
set reset 0,
set instruction %B1110001100001000, tick, output, tock;  // M=D
set instruction %B1110110000001000, tick, output, tock;  // M=A
