// R2 = the greatest common divisor of R0 and R1, which are positive. It also shows on the screen, in binary.

    @R0
    D=M
    @R2
    M=D
    @R1
    D=M
    @other
    M=D

(SUBTRACT)          // the smaller from the larger, until they are equal
    @R2
    D=M
    @other
    D=D-M
    @SHOW
    D;JEQ
    @SMALLER
    D;JLT
    @R2
    M=D
    @SUBTRACT
    0;JMP

(SMALLER)
    @other
    M=-D
    @SUBTRACT
    0;JMP

(SHOW)
    @R2
    D=M
    @SCREEN
    M=D

(END)
    @END
    0;JMP
