// Every computation, destination and jump, with no symbols. It is for assembling, not for running.

    @0
    @1
    @21845
    @10922
    @32767

    D=0
    D=1
    D=-1
    D=D
    D=A
    D=!D
    D=!A
    D=-D
    D=-A
    D=D+1
    D=A+1
    D=D-1
    D=A-1
    D=D+A
    D=D-A
    D=A-D
    D=D&A
    D=D|A
    D=M
    D=!M
    D=-M
    D=M+1
    D=M-1
    D=D+M
    D=D-M
    D=M-D
    D=D&M
    D=D|M

    M=1
    D=1
    MD=1
    A=1
    AM=1
    AD=1
    AMD=1

    D;JGT
    D;JEQ
    D;JGE
    D;JLT
    D;JNE
    D;JLE
    D;JMP

// All three fields at once
    MD=M-1;JNE
    M=D|A;JLE
