// R2 = R0 * R1, by shifting and adding: at most 16 passes, whatever the values.
// R0 and R1 are left as they were.

    @R2
    M=0
    @R0
    D=M
    @addend         // R0, doubled in each pass
    M=D
    @bit            // the bit of R1 that this pass looks at
    M=1
    @R1
    D=M
    @rest           // the bits of R1 that are still to come
    M=D

(PASS)              // D is rest
    @END
    D;JEQ
    @bit
    D=D&M
    @DOUBLE
    D;JEQ
    @rest
    M=M-D
    @addend
    D=M
    @R2
    M=D+M

(DOUBLE)
    @addend
    D=M
    M=D+M
    @bit
    D=M
    M=D+M
    @rest
    D=M
    @PASS
    0;JMP

(END)
    @END
    0;JMP
